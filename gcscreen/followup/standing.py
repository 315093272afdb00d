"""One screening's position, and what may be done from there."""

from datetime import date

from django.utils.translation import gettext as _

from gcscreen.clinics.models import recall_months
from gcscreen.screening.chart import Case, Chart
from gcscreen.screening.pathway import Months, Status, play, statuses
from scoring.problems import Problem
from scoring.rules.assessment import FOR_GASTROSCOPY


class Standing:
    def __init__(self, chart: Chart, case: Case, months: Months | None = None) -> None:
        self.chart, self.case = chart, case
        played = play(chart)
        all_statuses = dict(
            zip(chart.cases, statuses(chart, played, months or recall_months()), strict=True)
        )
        self.course = dict(played)[case]
        self.status = all_statuses.pop(case)
        self.others: list[tuple[Case, Status]] = list(all_statuses.items())
        self.today: date = chart.clinic.today()

    @property
    def advice(self) -> bool | None:
        """Whether the rule advises a gastroscopy. None where it leaves that to a clinician."""
        recommendation = self.case.assessment.recommendation
        return recommendation in FOR_GASTROSCOPY or (
            False if recommendation == "no_referral" else None
        )

    @property
    def basis(self) -> int:
        """The latest entry that a form should have shown. It sends this back with its answers."""
        return max(event.id or 0 for event in self.case.events if event.kind != "call")

    @property
    def is_closed(self) -> bool:
        return self.status.step == "closed"

    @property
    def may_contact(self) -> bool:
        return not self.chart.has_withdrawn and self.status.reason != "died"

    @property
    def may_book(self) -> bool:
        """An alarm symptom or a surveillance recall need not wait for a decision."""
        is_urgent = (
            self.status.step == "decision" and self.case.assessment.recommendation == "urgent"
        )
        is_due = (
            is_urgent or self.status.step == "recall_gastroscopy" or self.course.has_open_referral
        )
        return is_due and self.may_contact

    @property
    def is_routine(self) -> bool:
        is_undecided = self.status.step == "decision" and not self.course.is_changed
        return is_undecided and self.case.assessment.is_routine

    @property
    def may_plan(self) -> bool:
        return self.status.step in ("plan", "recall_gastroscopy", "recall_screening")

    def require(self, is_allowed: object) -> None:
        if not is_allowed:
            raise Problem(
                _("This does not apply to the screening as it now stands. Open it again.")
            )

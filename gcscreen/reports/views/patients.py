"""The people behind a count."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.lists.columns import Cell, Column
from gcscreen.lists.filters import Filter
from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import Group
from gcscreen.reports.queries.lists import ScreeningIds
from gcscreen.reports.views.downloads import filter_words
from gcscreen.reports.views.filters import filters_of, scope
from gcscreen.screening.counts.profile import reason_of, referral_date
from gcscreen.screening.domain.labels import REASONS
from gcscreen.screening.models import Screening
from gcscreen.screening.presenters import columns as show
from gcscreen.screening.presenters.rows import Row
from gcscreen.screening.queries.selection import Selection
from gcscreen.screening.views.lists import ScreeningList

_OF_THE_PAGE = ("back", "page", "size", "sort", "as")


def _days_since_referral(row: Row) -> int | None:
    referred = referral_date(row.screening, row.state)
    return (row.patient.clinic.today() - referred).days if referred else None


def _status(row: Row) -> Cell:
    cell = Cell.of(show.STATUS.show(row))
    return cell._replace(notes=[*cell.notes, REASONS.get(reason_of(row.state, row.step))])


def _scoped_on(row: Row) -> date | None:
    return next((exam.date for exam in row.state.exams if not exam.is_undated), None)


_STATUS = show.STATUS._replace(show=_status)
# fmt: off
_DAYS_WAITED = Column(_("Days since referral"), _days_since_referral, ["-referred_on"], "num",
                      is_anonymous=True)
_SCOPED_ON = Column(_("Gastroscopy date"), _scoped_on, style="brief", is_anonymous=True)
# A list is named after the first of these that holds all its people.
_TITLES = (
    figures.URGENT, figures.WITHOUT_APPOINTMENT, figures.NOT_SCOPED, figures.OVERDUE_PATHOLOGY,
    figures.AWAITING_TREATMENT, figures.EARLY, figures.CANCERS, figures.INTERVAL_CANCERS,
    figures.TREATED, figures.DIAGNOSED, figures.WITH_FINDING, figures.SCOPED, figures.REFERRED,
    figures.SCREENINGS,
)
# fmt: on
_WAITING = (show.PHONE, show.RECOMMENDATION, _DAYS_WAITED, _STATUS, show.LAST_CALL)
_OTHERS = (show.SCREENED, show.RECOMMENDATION, _SCOPED_ON, show.FINDING, _STATUS)


class Patients(ScreeningList):
    """It has no filters of its own, so it always matches the count that led to it."""

    template_name = "reports/patients.html"
    needs = Can.REPORT
    when_empty = _("Nobody is in this group now")
    order = ("clinic__name", "-date")
    offers_clinics = False

    @cached_property
    def selection(self) -> Selection:
        return Selection.from_query(self.request.actor, Can.REPORT, self.request.GET)

    @cached_property
    def clinics(self) -> list[Clinic]:
        return self.selection.clinics

    @property
    def title(self) -> Any:
        if "selection" not in vars(self):  # The address could not be read.
            return _("Check the filters")
        return next(each for each in _TITLES if self._is_within(each.numerator))

    @property
    def file_name(self) -> str:
        return " ".join([str(self.title), *filter_words(filters_of(self.request), self.selection)])

    @property
    def scope(self) -> list[tuple[str, str]]:
        return scope(self.selection, self.chosen("region"))

    def queryset(self) -> QuerySet[Screening]:
        return self.selection.screenings()

    def ids(self) -> Any:
        return super().ids() if self.chosen("sort") else ScreeningIds(self.selection)

    def get_columns(self) -> Sequence[Column]:
        is_waiting = self._is_within(who.NOT_SCOPED) or self._is_within(who.URGENT)
        return [show.PATIENT, show.place(self.clinics), *(_WAITING if is_waiting else _OTHERS)]

    def get_filters(self) -> Sequence[Filter]:
        return ()

    def extra_context(self) -> dict[str, Any]:
        back = self.chosen("back")
        if not back.startswith(reverse("dashboard")):
            back = f"{reverse('dashboard')}?{urlencode(filters_of(self.request), doseq=True)}"
        limits = {name: each for name, each in self.request.GET.lists() if name not in _OF_THE_PAGE}
        return {"back": back, "list_query": urlencode(limits, doseq=True)}

    def _is_within(self, group: Group) -> bool:
        where = self.selection.where
        if group.waiting_days and not self.selection.waiting_since:
            return False
        return all(name in where and {*where[name]} <= {*values} for name, values in group.limits)

"""A village's or an employer's list, read and checked against the register."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from django.utils import timezone
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.core.parallel import rare_collection
from gcscreen.exchange.imports.changes import ChangeMaker, Clinics
from gcscreen.register.domain.details import LISTED
from gcscreen.register.models import RegisterList
from gcscreen.register.services import lists
from gcscreen.register.services.placing import Placing
from gcscreen.screening.services.bulk import Progress
from scoring.fields import Values
from scoring.problems import Problem
from scoring.reading import flags
from scoring.reading.columns import is_free_text
from scoring.reading.files import Reading
from scoring.reading.headers import UNREAD
from scoring.reading.questions import Answers
from scoring.reading.rows import Row
from scoring.reading.text import key
from scoring.records import age_of, with_resident_id
from scoring.rules.assessment import is_alarming

READ = {*LISTED, "clinic"}
# In a list of people 单位 is the employer. Beside a result it is the unit.
_EMPLOYER = ("单位", "单位名称", "所在单位")
_MOST_NAMED = 20
_PROGRESS_EVERY = 2000


class ListFile:
    """Raises Problem for a fault of the whole file."""

    def __init__(
        self, source: Path | bytes, answers: Answers, clinics: Clinics, chosen: Clinic | None
    ) -> None:
        self._today = chosen.today() if chosen else timezone.localdate()
        self._maker = ChangeMaker(clinics, chosen)
        # The reader needs a day to make an age of a birth year.
        self.reading = _of_people(source, {**answers, "screening_date": str(self._today)})
        self.placing = Placing(self._today)
        # Each bad row's number, and what is wrong with it.
        self.problems: dict[int, str] = {}
        self._alarming: list[int] = []
        self._remarked: list[int] = []

    def check(self, progress: Progress = lambda *_: None) -> None:
        self.reading.require("name", "national_id")
        if not (self._maker.chosen or "clinic" in self.reading.targets.values()):
            message = _(
                "The file has no column for the clinic. Send it again, and name its clinic."
            )
            raise Problem(message, "clinic")
        with rare_collection():
            for done, row in enumerate(self.reading):
                if not done % _PROGRESS_EVERY:
                    progress(done, 0)
                self._add(row)
        self.placing.settle()
        for each in self.placing.rows:
            if each.problem:
                self.problems[each.number] = self.reading.describe(each.problem)
        if not (self.placing.rows or self.problems):
            raise Problem(_("The file has a header, but no people."))

    def _add(self, row: Row) -> None:
        if is_alarming(row.record):
            self._alarming.append(row.number)
        elif "remark" in row.record:
            self._remarked.append(row.number)
        try:
            # A remark holds back a screening, which it might make unsafe. Here nothing is scored.
            if row.problems and not row.is_held:
                raise Problem(" ".join(row.problems))
            clinic_id = self._maker.clinic_id(row.record)
            self.placing.add(row.number, clinic_id, _person_in(row.record, self._today))
        except Problem as problem:
            self.problems[row.number] = self.reading.describe(problem)

    @property
    def has_people(self) -> bool:
        return any(not row.problem for row in self.placing.rows)

    def foresee(self) -> Counter[str]:
        return lists.foresee(self.placing, len(self.problems))

    def store(
        self, actor: Actor, source: str, progress: Progress = lambda *_: None
    ) -> RegisterList:
        """Its sound rows."""
        return lists.store(actor, self.placing, source, len(self.problems), progress)

    @property
    def bad_rows(self) -> list[str]:
        return [flags.about_row(number, [why]) for number, why in sorted(self.problems.items())]

    @property
    def warnings(self) -> Iterator[str]:
        if self._alarming:
            message = _(
                "An alarm symptom is named in row %(rows)s. The register does not keep it: tell a "
                "clinician now."
            )
            yield message % {"rows": ", ".join(map(str, self._alarming))}
        if self._remarked:
            message = _(
                "The register does not keep the other words in row %(rows)s. If they say that "
                "someone has died, moved or declined, mark that person."
            )
            shown = [*map(str, self._remarked[:_MOST_NAMED]), "…"][: len(self._remarked)]
            yield message % {"rows": ", ".join(shown)}


def _of_people(source: Path | bytes, answers: Answers) -> Reading:
    """Columns that do not say who someone is are left out, so that none can spoil a row."""
    reading = Reading(source, answers)
    targets, own = reading.targets, {}
    for title, target in targets.items():
        if key(title) in _EMPLOYER and "locality" not in targets.values():
            own[f"column:{title}"] = "locality"
        elif target.startswith("symptoms"):
            own[f"column:{title}"] = UNREAD
        elif target and target not in READ and not is_free_text(target):
            own[f"column:{title}"] = ""
    return Reading(source, {**own, **answers}) if own.keys() - answers.keys() else reading


def _person_in(record: Values, today: date) -> Values:
    """Raises Problem."""
    values = {name: value for name, value in record.items() if name in LISTED}
    for name in ("national_id", "phone"):
        # A published list hides some digits, and many people share the rest.
        if "*" in values.get(name, ""):
            del values[name]
    values = with_resident_id(values)
    if born := values.get("birth_date"):
        values.pop("age", None)  # The list does not say on which day this was true.
        age_of({"birth_date": born, "screening_date": str(today)})
    return values

"""A file's rows as changes for the write service."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property

from django.utils.translation import gettext as _
from more_itertools import chunked

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.exchange import history_column
from gcscreen.exchange.exports.columns import BESIDES_FIELDS
from gcscreen.exchange.exports.rows import finding_of
from gcscreen.patients.models import Patient
from gcscreen.screening.domain.field_groups import FINDINGS, answers_in
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.patient_record import Entry, ScreeningRecord
from gcscreen.screening.queries.tubes import outstanding
from gcscreen.screening.services.changes import Change, Noted
from gcscreen.screening.services.matching.which_clinic import placed
from gcscreen.screening.services.spool import CHUNK
from scoring.fields import KIT, Values
from scoring.problems import Problem
from scoring.rules.registry import VERSIONS


class Clinics:
    """Those that the actor may import for, by code or name."""

    def __init__(self, actor: Actor, may_create: bool = False) -> None:
        allowed = actor.clinics(Can.IMPORT)
        names = [clinic.name for clinic in allowed]
        self._known = {clinic.name: clinic for clinic in allowed if names.count(clinic.name) == 1}
        self._known |= {clinic.code: clinic for clinic in allowed}
        self.ids = tuple(sorted(clinic.pk for clinic in allowed))
        self._may_create = may_create
        self.created: list[Clinic] = []

    def named(self, code: str) -> Clinic:
        if code not in self._known:
            if not self._may_create:
                message = _("“%(code)s” is not a clinic that you can import for.")
                raise Problem(message % {"code": code}, "clinic")
            self._known[code], is_new = Clinic.objects.get_or_create(
                code=code, defaults={"name": code}
            )
            self.created += [self._known[code]] * is_new
        return self._known[code]

    def unit_id(self, code: str) -> int:
        """An endoscopy unit may be any clinic of the site."""
        return (
            self._known.get(code) or Clinic.objects.filter(code=code).first() or self.named(code)
        ).pk

    def remove_created(self) -> None:
        Clinic.objects.filter(pk__in=[clinic.pk for clinic in self.created], patient=None).delete()


class ChangeMaker:
    def __init__(self, clinics: Clinics, chosen: Clinic | None) -> None:
        self.clinics = clinics
        self.chosen = chosen
        self.clinic_ids = {chosen.pk} if chosen else set()

    def clinic_id(self, record: Values) -> int:
        clinic = self.clinics.named(record["clinic"]) if "clinic" in record else self.chosen
        if clinic is None:
            raise Problem(_("Name the clinic, in a column or for the whole file."), "clinic")
        if self.chosen and clinic.pk != self.chosen.pk:
            raise Problem(_("This is not the clinic that was chosen for the file."), "clinic")
        self.clinic_ids.add(clinic.pk)
        return clinic.pk

    def change(self, number: int, record: Values) -> Change:
        """Raises Problem."""
        if self._is_for_its_tube(record):
            values = {name: record[name] for name in record if name not in BESIDES_FIELDS}
            return Change(0, values, number, among=self.clinics.ids)
        clinic_id = self.clinic_id(record)
        self._check_zeros(clinic_id, record)
        if BESIDES_FIELDS.isdisjoint(record):
            return Change(clinic_id, record, number)
        values = {name: value for name, value in record.items() if name not in BESIDES_FIELDS}
        for name, field in KIT.items():
            if value := field.parse(record.get(name, "")):
                values[name] = value
        entries = history_column.in_row(record, self.clinics.unit_id)
        values = _without_summary(values, entries) if entries else values
        # An export names the rule that scored each screening, and the screening keeps it.
        rule = record["rule"] if record.get("rule") in VERSIONS else ""
        return Change(
            clinic_id, values, number, entries=entries, is_whole="rule" in record, rule=rule
        )

    def at_their_clinics(self, changes: Iterable[Change]) -> Iterator[Change]:
        """A row with no clinic takes its tube's clinic, or else waits at the last row's."""
        home = 0
        for some in chunked(changes, CHUNK):
            if not (lone := [each for each in some if each.among]):
                yield from some
                continue
            found = placed(lone)
            known = (each.clinic_id for each in found if not each.among)
            home = home or next(known, 0) or self._likeliest_clinic()
            in_order = iter(found)
            for change in some:
                if change.among:
                    change = next(in_order).but(register_new=False)
                    home = change.clinic_id or home
                    self.clinic_ids.add(home)
                yield change if change.clinic_id else change.but(clinic_id=home)

    def _is_for_its_tube(self, record: Values) -> bool:
        is_named = self.chosen or "clinic" in record or not self.clinics.ids
        return not is_named and "specimen_id" in record and not answers_in(record)

    def _likeliest_clinic(self) -> int:
        """The clinic that drew the newest outstanding tube."""
        latest = outstanding(self.clinics.ids).order_by("-drawn_on").first()
        return latest.clinic_id if latest else self.clinics.ids[0]

    def _check_zeros(self, clinic_id: int, record: Values) -> None:
        """A spreadsheet turns 00123 into 123, which would register the person a second time."""
        code = record.get("patient_id", "0")
        if code[0] == "0" or not code.isdecimal() or (clinic_id, code) not in self._padded:
            return
        patients = Patient.objects.filter(clinic_id=clinic_id)
        padded = patients.get(pk=self._padded[clinic_id, code])
        born = record.get("birth_date")
        is_another = born and padded.birth_date and born != padded.birth_date.isoformat()
        if not is_another and not patients.filter(code=code).exists():
            message = _("This looks like %(id)s without its zeros. Format the column as text.")
            raise Problem(message % {"id": padded.code}, "patient_id")

    @cached_property
    def _padded(self) -> dict[tuple[int, str], int]:
        patients = Patient.objects.filter(code__gte="0", code__lt="1")
        if self.chosen:
            patients = patients.filter(clinic=self.chosen)
        found = patients.values_list("clinic_id", "code", "id").iterator()
        return {(clinic_id, code.lstrip("0")): id for clinic_id, code, id in found}


def _without_summary(values: Values, entries: tuple[Noted, ...]) -> Values:
    """Finding columns that only sum up the history are not a report of their own."""
    screening = ScreeningRecord(date.min)
    screening.entries += [Entry(each.content) for each in entries]
    summary = {name: value for name, value in finding_of(FollowupState(screening)).items() if value}
    if summary != {name: values[name] for name in FINDINGS.intersection(values)}:
        return values
    return {name: value for name, value in values.items() if name not in FINDINGS}

"""Which patient a row belongs to: by patient ID, resident ID or specimen, and never by name."""

from collections.abc import Iterable, Sequence

from django.utils.translation import gettext as _

from gcscreen.core.rows import one_of
from gcscreen.patients.domain.keys import national_id_key
from gcscreen.patients.models import Patient
from gcscreen.screening.domain.field_groups import answers_in
from gcscreen.screening.domain.holds import Hold, Unmatched
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.models import FurtherId, Screening, Tube
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.which_screening import is_near, is_result, joinable
from gcscreen.screening.services.matching.which_tube import likeliest
from scoring.fields import Values
from scoring.problems import Problem
from scoring.resident_id import has_its_shape, long_form
from scoring.rules.blood import has_blood

# A clinic's ID, and an identifier in upper case.
Key = tuple[int, str]


def resident_id_in(values: Values) -> str:
    """Only an ID with a check digit is trusted to be one person's."""
    number = long_form(values["national_id"]) if "national_id" in values else ""
    return number if has_its_shape(number) else ""


class PatientIndex:
    def __init__(self, patients: Iterable[PatientRecord] = ()) -> None:
        self.by_screening: dict[int | None, PatientRecord] = {}
        self._by_code: dict[Key, dict[PatientRecord, None]] = {}
        self._by_resident_id: dict[Key, dict[PatientRecord, None]] = {}
        self._by_specimen: dict[Key, dict[ScreeningRecord, PatientRecord]] = {}
        for patient in patients:
            if not patient.merged_into:
                self.add(patient)

    def add(self, patient: PatientRecord) -> None:
        """Call it again after a change to the patient."""
        clinic_id = patient.clinic.pk
        for code in patient.ids:
            self._by_code.setdefault((clinic_id, code.upper()), {})[patient] = None
        if number := resident_id_in(patient.details):
            self._by_resident_id.setdefault((clinic_id, number), {})[patient] = None
        for screening in patient.screenings:
            self.by_screening[screening.id] = patient
            for specimen in screening.specimen_ids:
                self._by_specimen.setdefault((clinic_id, specimen.upper()), {})[screening] = patient

    def with_id(self, clinic_id: int, code: str) -> list[PatientRecord]:
        found = list(self._by_code.get((clinic_id, code.upper()), ()))
        if len(found) < 2:
            return found
        return [each for each in found if each.ids[0] == code] or found

    def find(self, change: Change) -> PatientRecord | None:
        """None for someone new. Raises Unmatched or Problem."""
        values = change.values
        code, number = values.get("patient_id"), resident_id_in(values)
        holders = self._specimen_holders(change) if "specimen_id" in values else {}
        found = self.with_id(change.clinic_id, code) if code else []
        if change.is_whole and code and len(found) < 2:
            return found[0] if found else None
        residents = self._by_resident_id.get((change.clinic_id, number), {}) if number else {}
        if found and residents and residents.keys().isdisjoint(found):
            raise Unmatched(Hold.TWO_PATIENTS, "national_id")
        found = found or list(residents)
        if len(found) > 1:
            raise Unmatched(Hold.TWO_PATIENTS, "patient_id")
        # A resident ID may be one that the clinic has not recorded yet. A person who is
        # registered by hand needs none: the site gives them a patient ID.
        may_be_new = number or (change.by_hand and "name" in values and not is_result(change))
        if not (found or code) and (not may_be_new or (holders and is_result(change))):
            return _by_specimen_alone(change, holders)
        patient = found[0] if found else None
        is_elsewhere = holders and patient not in holders.values() and not answers_in(values)
        if is_elsewhere and not all(has_blood(screening.inputs) for screening in holders):
            raise Unmatched(Hold.OTHERS_SPECIMEN, "specimen_id")
        return patient

    def _specimen_holders(self, change: Change) -> dict[ScreeningRecord, PatientRecord]:
        key = change.clinic_id, change.values["specimen_id"].upper()
        dated = change.values.get("screening_date")
        return {
            screening: patient
            for screening, patient in self._by_specimen.get(key, {}).items()
            if is_near(screening, dated) and screening in joinable(patient)
        }


def _by_specimen_alone(
    change: Change, holders: dict[ScreeningRecord, PatientRecord]
) -> PatientRecord:
    # A laboratory's file may list a tube that has no result yet.
    is_about_tube = holders and not (answers_in(change.values) or change.is_whole)
    if not (is_result(change) or is_about_tube):
        raise Problem(_("Give the patient ID or a resident ID."), "patient_id")
    patients = {holders[screening] for screening in likeliest(holders, change)}
    if len(patients) != 1:
        raise Unmatched(Hold.UNKNOWN_SPECIMEN)
    return patients.pop()


def concerned(changes: Sequence[Change]) -> set[int]:
    """The patients that these changes could touch."""

    def named(field: str) -> set[Key]:
        return {
            (change.clinic_id, text.upper())
            for change in changes
            if (text := change.values.get(field))
        }

    numbers = {(clinic_id, national_id_key(text)) for clinic_id, text in named("national_id")}
    found = patients_with_ids(named("patient_id"))
    found |= _holders(Patient, "national_id_key", numbers, "id", "merged_into")
    specimens = named("specimen_id")
    found |= _holders(Screening, "specimen_id", specimens, "patient_id")
    found |= _holders(Tube, "number", specimens, "patient_id")
    further = {(clinic_id, FurtherId.of_specimen(text)) for clinic_id, text in specimens}
    found |= _holders(FurtherId, "key", further, "patient_id")
    if outright := {change.screening_id for change in changes if change.screening_id}:
        found.update(Screening.objects.filter(id__in=outright).values_list("patient_id", flat=True))
    return found


def patients_with_ids(keys: set[Key]) -> set[int]:
    """A merged record's ID leads to the record that it was merged into."""
    by_first_id = _holders(Patient, "code_key", keys, "id", "merged_into")
    return by_first_id | _holders(FurtherId, "key", keys, "patient_id")


def ids_in_use(keys: set[Key]) -> set[Key]:
    codes = {code for _clinic, code in keys}
    first = Patient.objects.filter(one_of("code_key", codes)).values_list("clinic_id", "code_key")
    further = FurtherId.objects.filter(one_of("key", codes)).values_list("clinic_id", "key")
    return keys.intersection([*first, *further])


def _holders(
    model: type[Patient | Screening | FurtherId | Tube], column: str, keys: set[Key], *owners: str
) -> set[int]:
    # Asked for the clinic too, SQLite may walk through all of that clinic's rows.
    rows = model.objects.filter(one_of(column, {text for _clinic, text in keys}))
    return {
        ids[-1] or ids[0]
        for clinic_id, text, *ids in rows.values_list("clinic_id", column, *owners)
        if (clinic_id, text) in keys
    }

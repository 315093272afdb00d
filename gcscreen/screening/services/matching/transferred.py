"""Whose result it is, when it comes for a clinic that the patient has left."""

from collections.abc import Sequence
from datetime import date

from django.db.models import Q

from gcscreen.patients.domain.keys import national_id_key
from gcscreen.patients.models import Patient
from gcscreen.screening.domain.entries.moves import Transferred
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.models import Entry
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.patient_index import resident_id_in
from gcscreen.screening.services.matching.same_person import contradictions
from gcscreen.screening.services.matching.which_clinic import holders_of
from gcscreen.screening.services.matching.which_screening import is_near, joinable
from gcscreen.screening.services.storage import store


def transferred_among(changes: Sequence[Change]) -> list[PatientRecord]:
    """Patients at any clinic who came by a transfer, and have an ID that these rows give."""

    def given(name: str) -> set[str]:
        return {each.values[name].upper() for each in changes if name in each.values}

    with_tubes = (id for found in holders_of(given("specimen_id")).values() for _at, id in found)
    named = Patient.objects.filter(
        Q(code_key__in=given("patient_id"))
        | Q(national_id_key__in=set(map(national_id_key, given("national_id"))))
        | Q(id__in=set(with_tubes))
    )
    moves = Entry.objects.filter(patient__in=named, kind=Transferred.__struct_config__.tag)
    return store.load(set(moves.values_list("patient_id", flat=True)))


def who_left(patients: list[PatientRecord], change: Change, arrived: date) -> PatientRecord | None:
    """The one of them whose screening at the row's clinic it fits."""
    dated = change.values.get("screening_date", arrived.isoformat())
    found = {
        patient
        for patient in patients
        for screening in joinable(patient)
        if _names(change, patient, screening)
        and change.clinic_id in {each.left for each in screening.entries.of_kind(Transferred)}
        and is_near(screening, dated)
        and not contradictions(patient, change.values)
    }
    return found.pop() if len(found) == 1 else None


def _names(change: Change, patient: PatientRecord, screening: ScreeningRecord) -> bool:
    values = change.values
    if "specimen_id" in values and screening.specimen_ids:
        return values["specimen_id"].upper() in map(str.upper, screening.specimen_ids)
    if (number := resident_id_in(values)) and number == resident_id_in(patient.details):
        return True
    return values.get("patient_id", "").upper() in map(str.upper, patient.ids)

"""Which clinic a laboratory's row is for, when only its tube can say."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date

from more_itertools import map_reduce

from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.models import Screening, Tube
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.same_person import contradictions
from gcscreen.screening.services.matching.which_screening import is_near, joinable
from gcscreen.screening.services.matching.which_tube import likeliest
from gcscreen.screening.services.storage import store

# By specimen ID in upper case: the IDs of a clinic and a patient.
Holders = Mapping[str, set[tuple[int, int]]]


def holders_of(numbers: Collection[str]) -> Holders:
    """At any clinic. Asked for the clinic too, SQLite may walk through all of its rows."""
    keys = {number.upper() for number in numbers}
    found = [
        *Screening.objects.filter(specimen_id__in=keys).values_list(
            "specimen_id", "clinic", "patient"
        ),
        *Tube.objects.filter(number__in=keys).values_list("number", "clinic", "patient"),
    ]
    return map_reduce(found, lambda row: row[0] or "", lambda row: row[1:], set)


def placed(changes: Sequence[Change], arrived: Sequence[date] = ()) -> list[Change]:
    """Each at its tube's clinic. One that fits no tube, or two clinics', keeps its `among`.

    Rows that have waited pass the days on which they came, since no later tube can be theirs.
    """
    numbers = [each.values["specimen_id"].upper() for each in changes]
    holders = holders_of(numbers)
    possible = [
        {each for each in holders.get(number, ()) if each[0] in change.among}
        for number, change in zip(numbers, changes, strict=True)
    ]
    in_doubt = (found for found in possible if arrived or len(found) > 1)
    records = {each.id: each for each in store.load({id for all in in_doubt for _at, id in all})}
    settled = []
    for place, (change, found) in enumerate(zip(changes, possible, strict=True)):
        clinic_ids = {clinic_id for clinic_id, _patient_id in found}
        if arrived or len(clinic_ids) > 1:
            patients = [records[id] for _clinic_id, id in found if id in records]
            clinic_ids = _likeliest(patients, change, arrived[place] if arrived else date.max)
        if len(clinic_ids) == 1:
            change = change.but(clinic_id=clinic_ids.pop(), among=())
        settled.append(change)
    return settled


def _likeliest(patients: list[PatientRecord], change: Change, arrived: date) -> set[int]:
    values = change.values
    code = values.get("patient_id", "").upper()
    screenings: dict[ScreeningRecord, int] = {
        screening: patient.clinic.pk
        for patient in patients
        if not contradictions(patient, values) and code in ("", *map(str.upper, patient.ids))
        for screening in joinable(patient)
        if values["specimen_id"].upper() in map(str.upper, screening.specimen_ids)
        and is_near(screening, values.get("screening_date"))
        and screening.date <= arrived
    }
    return {screenings[each] for each in likeliest(screenings, change)}

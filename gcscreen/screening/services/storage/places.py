"""One patient in each place of a unit's diary.

A place is four columns of the `Screening` row, under a unique index. So whatever ends a booking
frees its place. Only a booking that comes back, as when a screening is reopened, needs care.
"""

from collections.abc import Collection, Iterator
from datetime import date, time
from typing import NamedTuple

from django.db import connection
from django.db.models import QuerySet

from gcscreen.clinics.models import Clinic, recall_months
from gcscreen.screening.domain.codes import WhyUnbooked
from gcscreen.screening.domain.entries.decisions import Referral, Unbooking
from gcscreen.screening.domain.pathway import play, steps
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.domain.promises import standing_booking
from gcscreen.screening.models import AT_UNIT, Screening


class Place(NamedTuple):
    unit_id: int
    day: date
    time: time
    room: int


class Claim(NamedTuple):
    patient: PatientRecord
    screening: ScreeningRecord
    place: Place


def lock_units(unit_ids: Collection[int]) -> None:
    """Until the transaction ends, nobody else takes a place there. Lock the patients first."""
    list(Clinic.objects.filter(pk__in=unit_ids).order_by("pk").select_for_update(no_key=True))


def give_up_taken(patients: list[PatientRecord], replacing: Collection[int] = ()) -> None:
    """Cancel each booking that has come back to find someone else in its place.

    `replacing` are the IDs of patients whose rows are about to be deleted.
    """
    claims = list(_claims([patient for patient in patients if _has_used_a_diary(patient)]))
    if not claims:
        return
    ids = [each.screening.id for each in claims if each.screening.id]
    stored = set(_held(Screening.objects.filter(id__in=ids)))
    new = [each for each in claims if (each.screening.id, each.place) not in stored]
    if not new:
        return
    units = {each.place.unit_id for each in new}
    if is_locked := connection.in_atomic_block:
        lock_units(units)
    days = Screening.objects.alias(at=AT_UNIT).filter(
        at__in=units, appointment__in={each.place.day for each in new}
    )
    taken = {place for _, place in _held(days.exclude(patient__in=replacing))}
    taken |= {each.place for each in claims if (each.screening.id, each.place) in stored}
    for patient, screening, place in new:
        # A large import is worked out with no lock, so a free place may be gone when it is stored.
        if place in taken or (patient.is_changed and not is_locked):
            screening.entries.add(Unbooking(on=patient.clinic.today(), why=WhyUnbooked.PLACE_LOST))
        taken.add(place)


def _has_used_a_diary(patient: PatientRecord) -> bool:
    for screening in patient.screenings:
        for entry in screening.entries:
            if type(entry.content) is Referral and entry.content.room:
                return True
    return False


def _claims(patients: list[PatientRecord]) -> Iterator[Claim]:
    months = recall_months() if patients else {}
    for patient in patients:
        played = play(patient)
        for (screening, state), step in zip(played, steps(patient, played, months), strict=True):
            held = standing_booking(patient, state, step)
            if held and held.appointment and held.time and held.room:
                unit_id = state.unit_id or patient.clinic.pk
                place = Place(unit_id, held.appointment, held.time, held.room)
                yield Claim(patient, screening, place)


def _held(screenings: QuerySet[Screening]) -> Iterator[tuple[int, Place]]:
    columns = ("id", AT_UNIT, "appointment", "appointment_time", "room")
    for id, *place in screenings.filter(room__isnull=False).values_list(*columns):
        yield id, Place(*place)

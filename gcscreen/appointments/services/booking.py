"""Booking one patient, and noting that they have come."""

from datetime import date, time

from django.utils.translation import gettext as _
from more_itertools import first, one

from gcscreen.appointments.domain import Slot
from gcscreen.appointments.queries import Diary
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.followup import services
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.together import editing_each
from gcscreen.screening.domain.codes import ReferralStatus, WhyUnbooked
from gcscreen.screening.domain.entries.assessments import Retraction
from gcscreen.screening.domain.entries.decisions import Unbooking
from gcscreen.screening.domain.patient_record import Origin
from gcscreen.screening.services.storage.places import lock_units
from scoring.problems import Problem

ATTENDANCE = (ReferralStatus.ATTENDED, ReferralStatus.MISSED)


def book_place(
    followup: FollowUp, note: str, *, unit: Clinic, place: tuple[date, time], must_be_told: bool
) -> None:
    lock_units([unit.pk])
    diary, (day, at) = Diary.of(unit), place
    free = (slot for slot in diary.free_on(day, followup.step.is_urgent) if slot.time == at)
    if not (slot := first(free, None)):
        raise Problem(_("That place is no longer free. Choose another."), "place")
    take(followup, note, diary, slot, must_be_told)


def take(followup: FollowUp, note: str, diary: Diary, slot: Slot, must_be_told: bool) -> None:
    """The caller has locked the unit, and found the slot free."""
    followup.today = diary.today
    services.book(
        followup,
        note,
        appointment=slot.day.isoformat(),
        unit=diary.unit.pk,
        time=slot.time,
        room=slot.room,
        must_be_told=must_be_told,
    )


def book_typed(
    followup: FollowUp,
    note: str,
    *,
    actor: Actor,
    appointment: str,
    time: time | None,
    unit: int | None,
) -> None:
    """At a unit with a diary, only its own staff type one: an extra, outside the sessions."""
    clinic = Clinic.objects.get(pk=unit or followup.unit_id)
    diary = Diary.of(clinic)
    if diary.is_kept:
        day = diary.day(date.fromisoformat(appointment))
        if not actor.can(Can.CONTACT, clinic.pk):
            raise Problem(_("This unit keeps a diary. Choose one of its free places."))
        if time is None:
            raise Problem(_("Give the time."), "time")
        if day.is_closed_at(time):
            raise Problem(_("The unit is closed at that time."), "appointment")
        if day.is_in_session(time):
            raise Problem(_("This time is in a session. Choose one of its free places."), "time")
    services.book(followup, note, appointment=appointment, unit=unit, time=time)


def unbook(followup: FollowUp, note: str, why: WhyUnbooked = WhyUnbooked.ASKED) -> None:
    followup.require(followup.booking)
    followup.screening.entries.add(Unbooking(on=followup.today, why=why), Origin(note))


def note_attendance(actor: Actor, unit: Clinic, day: date, screening_id: int, status: str) -> None:
    """A status of "booked" takes back what was noted. Saying the same again changes nothing."""
    with editing_each(actor, [screening_id], Can.CONTACT) as found:
        moved = Problem(_("That appointment has changed. The list is now up to date."))
        followup = one(found, too_short=moved)
        booking, referral = followup.state.booking, followup.state.referral
        is_here = booking and (booking.appointment, followup.unit_id) == (day, unit.pk)
        if not (is_here and referral) or followup.is_closed:
            raise moved
        followup.today = unit.today()
        if status == ReferralStatus.BOOKED:
            _take_back_attendance(followup)
        elif status != referral.status:
            services.update_referral(followup, "", status=status)


def _take_back_attendance(followup: FollowUp) -> None:
    entries = followup.screening.entries
    for entry in reversed(list(entries.in_force())):
        if entry.content is followup.state.booking:
            return
        if entry.id and getattr(entry.content, "status", None) in ATTENDANCE:
            entries.add(Retraction(entry=entry.id))

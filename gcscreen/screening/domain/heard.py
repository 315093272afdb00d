"""The appointment that a patient last heard of, which the record may no longer hold."""

from datetime import date

from django.utils import timezone

from gcscreen.screening.domain.codes import CallOutcome, ClosureReason, ReferralStatus
from gcscreen.screening.domain.entries.assessments import Retraction
from gcscreen.screening.domain.entries.base import Content
from gcscreen.screening.domain.entries.decisions import Call, Closure, Referral, Told
from gcscreen.screening.domain.entries.notices import Letter, LetterSent, TextSent, Topic
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.patient_record import Entries, PatientRecord, ScreeningRecord

_TOOK_PART = (ReferralStatus.ATTENDED, ReferralStatus.MISSED, ReferralStatus.DECLINED)


def is_misinformed(
    patient: PatientRecord, screening: ScreeningRecord, state: FollowupState
) -> bool:
    """Whether they expect an appointment that has ended, or not the one that has come back."""
    if held := _held(state):
        has_come_back = held.time and screening.entries.with_origins(Retraction)
        return bool(has_come_back) and _where_and_when(_heard(screening)) != _where_and_when(held)
    heard = _heard(screening)
    if heard is None or any(exam.date >= heard.on for exam in state.exams):
        return False
    # One that ended only after its day sent nobody on a wasted journey.
    by_its_day = Entries(
        each
        for each in screening.entries
        if patient.clinic.date_at(each.origin.at or timezone.now())
        <= (heard.appointment or date.min)
    )
    was_booked = any(each.content is heard for each in by_its_day)
    return was_booked and _held(FollowupState(screening, by_its_day.in_force())) is None


def _held(state: FollowupState) -> Referral | None:
    return state.booking if state.is_booked and not state.closure else None


def _where_and_when(booking: Referral | None) -> object:
    return booking and (booking.appointment, booking.time, booking.unit)


def _heard(screening: ScreeningRecord) -> Referral | None:
    """Retracting a booking does not take back what the patient heard of it."""
    entries, latest, heard = screening.entries, None, None
    for count, entry in enumerate(entries, 1):
        content = entry.content
        if isinstance(content, Referral) and content.status is ReferralStatus.BOOKED:
            latest = content
            if not content.must_be_told:
                # A bare date may be from a file, or from before anyone recorded who was told.
                heard = content if content.time else None
        elif latest is None:
            continue
        elif _gives_the_time(content):
            heard = latest
        elif _brings_up_to_date(content) and entry in entries.in_force():
            heard = _held(FollowupState(screening, Entries(entries[:count]).in_force()))
    return heard


def _gives_the_time(content: Content) -> bool:
    match content:
        case TextSent(about=Topic.APPOINTMENT | Topic.REMINDER):
            return True
        case LetterSent(letter=Letter.APPOINTMENT):
            return True
    return False


def _brings_up_to_date(content: Content) -> bool:
    match content:
        case Told() | Call(outcome=CallOutcome.INFORMED) | Closure(reason=ClosureReason.REFUSED):
            return True
    return isinstance(content, Referral) and content.status in _TOOK_PART

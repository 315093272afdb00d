"""How a referred person was contacted, and what came of their first appointment.

Contact after that appointment is left out. A miss brings a call, so calls would seem to do harm.
"""

from datetime import date

from django.utils.translation import gettext_lazy as _

from gcscreen.screening.domain.codes import CallOutcome, ReferralStatus, Telling
from gcscreen.screening.domain.contact import NOBODY_SPOKE
from gcscreen.screening.domain.entries.base import Content, Dated
from gcscreen.screening.domain.entries.decisions import Call, Referral, Told
from gcscreen.screening.domain.entries.notices import LetterSent, TextSent
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.patient_record import ScreeningRecord

CONTACTS = {
    "none": _("No call, letter or text"),
    "text": _("Text only"),
    "letter": _("Letter only"),
    "call": _("Call only"),
    "letter_text": _("Letter and text"),
    "call_text": _("Call and text"),
    "call_letter": _("Call and letter"),
    "call_letter_text": _("Call, letter and text"),
}
ATTENDANCE = {"came": ReferralStatus.ATTENDED.label, "missed": ReferralStatus.MISSED.label}


def contact_and_attendance(screening: ScreeningRecord, state: FollowupState) -> tuple[str, str]:
    scoped_on = state.exams[0].date if state.exams else date.max
    ways, day, attendance = set[str](), None, ""
    for entry in screening.entries.in_force():
        content = entry.content
        if not isinstance(content, Dated):
            continue
        if not isinstance(content, Referral):
            if not attendance and content.on <= scoped_on and (way := _way(content)):
                ways.add(way)
        elif content.status is ReferralStatus.BOOKED:
            if attendance or content.on > scoped_on:
                break
            day = content.appointment
        elif content.status is ReferralStatus.ATTENDED:
            attendance = "came"
        elif content.status is ReferralStatus.MISSED and (day or content.on) <= scoped_on:
            attendance = "missed"
    # Somebody who was marked as missed, and was scoped that day, only came late.
    if day and state.exams and (not attendance or day == scoped_on):
        attendance = "came"
    return "_".join(sorted(ways)) or "none", attendance


def _way(content: Content) -> str:
    if isinstance(content, Call):
        return "" if content.outcome in (*NOBODY_SPOKE, CallOutcome.WRONG_NUMBER) else "call"
    if isinstance(content, Told):
        return "call" if content.how is Telling.PHONE else ""
    return {TextSent: "text", LetterSent: "letter"}.get(type(content), "")

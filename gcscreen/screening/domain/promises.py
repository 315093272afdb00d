"""What a patient is owed besides the next step: an appointment, and news."""

from gcscreen.screening.domain.codes import News
from gcscreen.screening.domain.entries.decisions import Referral
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.heard import is_misinformed
from gcscreen.screening.domain.pathway import Step, may_contact
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.domain.surveillance import Played

# These endings are themselves the result.
_NOTHING_MORE_DUE = ("tested_once", "aged_out", "discharged")


def standing_booking(patient: PatientRecord, state: FollowupState, step: Step) -> Referral | None:
    """The booking that is still to come, or that was kept or missed."""
    if state.booking is None or state.is_in_error:
        return None
    has_ended = state.is_booked and (step.name == "closed" or patient.has_withdrawn)
    return None if has_ended else state.booking


def news_for(
    patient: PatientRecord, played: Played, state: FollowupState, step: Step
) -> str | None:
    """What the patient has still to be told. A result that has changed waits for a clinician."""
    screening = next(screening for screening, each in played if each is state)
    has_ended = step.name == "closed" and step.reason not in _NOTHING_MORE_DUE
    is_appointment_untold = state.is_appointment_untold and not has_ended
    is_appointment_untold = is_appointment_untold or is_misinformed(patient, screening, state)
    if not ((state.is_result_untold or is_appointment_untold) and may_contact(patient, played)):
        return None
    is_overtaken = state.is_changed or (state.cancer_date and not state.has_open_referral)
    if state.is_result_untold and not (is_overtaken or has_ended):
        return (News.BOTH if is_appointment_untold else News.RESULT).value
    return News.APPOINTMENT.value if is_appointment_untold else None

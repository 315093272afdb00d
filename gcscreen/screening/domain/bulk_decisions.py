"""Which recommendations a clinician may accept together, without opening each."""

from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.pathway import Step
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.domain.tubes import tubes_of
from scoring.rules.assessment import IN_DOUBT, NOT_ROUTINE
from scoring.wording import CAUTIONS

PLAIN_REFERRALS = ("refer_priority", "refer")
WHY_LOOK = CAUTIONS | {
    "urgent": _("An alarm symptom."),
    "clinician_review": _("The rule was not validated for this person."),
    "incomplete": _("The referral is not settled yet."),
    "changed": _("Something has changed since a clinician last acted."),
    "other_screening": _("Another screening of this patient is still open."),
    "other_clinic": _("Another clinic is following this person up."),
    "tube_awaited": _("A tube has no result yet."),
    "tube_failed": _("The tube was lost, rejected or not tested."),
    "unmatched": _("A row that names this patient waits under Unmatched results."),
    "phone_alarm": _("Unconfirmed answers from this person's phone hold an alarm symptom."),
    "no_unit": _("The clinic has no usual endoscopy unit. Choose where to refer."),
}


def why_look(
    patient: PatientRecord, screening: ScreeningRecord, state: FollowupState, steps: Iterable[Step]
) -> list[str]:
    """What in the record needs a clinician's look. `steps` are those of all its screenings."""
    result, open_steps = screening.assessment, [step for step in steps if step.name != "closed"]
    is_referral = result.recommendation in PLAIN_REFERRALS
    reasons = []
    if result.recommendation == "urgent" or any(step.is_urgent for step in open_steps):
        reasons.append("urgent")
    if result.recommendation in ("clinician_review", "incomplete"):
        reasons.append(result.recommendation)
    if state.is_changed or state.unit_id:
        reasons.append("changed")
    if is_referral and len(open_steps) > 1:
        reasons.append("other_screening")
    if is_referral and any(each.care for each in patient.elsewhere.records):
        reasons.append("other_clinic")
    if result.recommendation == "no_referral" and (tube := tubes_of(screening).unsettled):
        reasons.append("tube_awaited" if tube.is_outstanding else "tube_failed")
    wanted = IN_DOUBT if is_referral else NOT_ROUTINE
    return reasons + [caution for caution in result.cautions if caution in wanted]

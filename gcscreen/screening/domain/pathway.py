"""Each screening's step: on a worklist, scheduled for recall, or closed with a reason."""

from datetime import date, timedelta
from typing import NamedTuple

from gcscreen.screening.domain.entries.decisions import Plan
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.domain.surveillance import Months, Played, outlook
from gcscreen.screening.domain.tubes import FAILED, TubeRecord, TubeStatus, tubes_of
from scoring.rules import blood
from scoring.rules.assessment import RECOMMENDATIONS
from scoring.rules.findings import NEOPLASIA

_BY_REFERRAL = {"referred": "to_book", "booked": "booked", "missed": "missed", "attended": "report"}
# A later screening takes over the first kind of step; only a later gastroscopy, the second.
_SCREENING_STEPS = {"answers", "blood", "repeat_blood", "recall_screening"}
_GASTROSCOPY_STEPS = {"decision", "plan", "recall_gastroscopy", *_BY_REFERRAL.values()}
# Duties that remain when a patient withdraws, for as long as anyone can tell who they are.
CLINICAL_STEPS = {"report", "pathology", "treatment", "closing"}


class Step(NamedTuple):
    """What is due next."""

    name: str
    since: date
    due: date | None = None
    # Why it is closed, or which recall applies.
    reason: str = ""
    # An alarm symptom still awaits its gastroscopy.
    is_urgent: bool = False
    next_call: date | None = None

    @property
    def is_serious(self) -> bool:
        """Whether only a clinician may end it."""
        return self.is_urgent or self.name in CLINICAL_STEPS


def play(patient: PatientRecord) -> Played:
    return [(screening, FollowupState(screening)) for screening in patient.screenings]


def steps(patient: PatientRecord, played: Played, months: Months) -> list[Step]:
    """One for each of a patient's screenings, which must be in date order."""
    sound = [each for each in played if not each[1].is_in_error]
    found = {}
    for index, (screening, state) in enumerate(sound):
        step = _own_step(patient, sound[: index + 1], months)
        if state.open_alarm and step.name not in ("closed", "report"):
            step = step._replace(is_urgent=True)
        if patient.elsewhere.has_died and step.is_serious and not state.closure:
            # Whoever recorded that at the other clinic could not see what is open here.
            step = Step("closing", step.since, reason="died")
        if step.name != "closed" and (reason := _ended(patient, sound, index, step)):
            since = state.closure.on if state.closure else screening.date
            step = Step("closed", since, reason=reason)
        elif step.is_urgent and state.alarm:
            # The wait is for a gastroscopy, whatever steps have been taken towards it.
            step = step._replace(since=min(step.since, state.alarm.told_on))
        if state.next_call and may_contact(patient, sound):
            step = step._replace(next_call=state.next_call)
        found[screening] = step
    return [
        found.get(screening) or Step("closed", screening.date, reason="in_error")
        for screening, _ in played
    ]


def may_contact(patient: PatientRecord, played: Played) -> bool:
    has_died = patient.elsewhere.has_died or any(state.is_said_to_have_died for _, state in played)
    return not (patient.has_withdrawn or has_died)


def priority(screening: ScreeningRecord, state: FollowupState, step: Step) -> int:
    """Its place in a queue. Only an alarm symptom that awaits its gastroscopy has 0."""
    if step.is_urgent:
        return 0
    if state.finding in NEOPLASIA:
        return RECOMMENDATIONS.index("refer_priority")
    return RECOMMENDATIONS.index(screening.assessment.recommendation) or RECOMMENDATIONS.index(
        "refer"
    )


def status_at(step: Step, tube: TubeRecord) -> TubeStatus:
    """Nobody awaits a result after an error, a withdrawal or a death."""
    has_ended = step.name == "closed" and step.reason in ("in_error", "withdrawn", "died")
    return TubeStatus.CANCELLED if has_ended and tube.is_outstanding else tube.status


def _ended(patient: PatientRecord, played: Played, index: int, step: Step) -> str:
    screening, state = played[index]
    if state.closure and step.name != "closing":
        return state.closure.reason
    if any(other.closure and other.closure.reason == "died" for _, other in played):
        return "died"
    if patient.elsewhere.has_died and step.name != "closing":
        return "died"
    if patient.is_erased:
        return "withdrawn"
    if step.name in CLINICAL_STEPS:
        return ""
    if patient.has_withdrawn and not (step.is_urgent and step.name == "decision"):
        return "withdrawn"
    if len(played) == 1:
        return ""
    # Nothing that was found before an alarm symptom was told can answer it.
    told_on = state.alarm.told_on if step.is_urgent and state.alarm else date.min
    others = [other for _, other in played if other is not state]
    cancers = [each.cancer_date or date.min for each in others if each.has_left_with_cancer]
    if any(found >= max(screening.date, told_on) for found in cancers):
        return "cancer"
    later = played[index + 1 :]
    is_routine = step.name == "decision" and screening.assessment.recommendation == "no_referral"
    if later and (step.name in _SCREENING_STEPS or (is_routine and not _was_scoping(screening))):
        return "superseded"
    scoped_since = any(
        exam.is_complete and exam.date >= max(step.since, told_on)
        for _, other in later
        for exam in other.exams
    )
    return "superseded" if scoped_since and step.name in _GASTROSCOPY_STEPS else ""


def _was_scoping(screening: ScreeningRecord) -> bool:
    """Whether a clinician's last plan, which news may have overtaken, was a gastroscopy."""
    return [plan.action for plan in screening.entries.of_kind(Plan)[-1:]] == ["gastroscopy"]


def _own_step(patient: PatientRecord, played: Played, months: Months) -> Step:
    screening, state = played[-1]
    if proposed := state.proposed_closure:
        return Step("closing", proposed.on, reason=proposed.reason)
    if diagnosed := state.untreated_since:
        return Step("treatment", diagnosed)
    for exam in state.exams:
        if exam.awaits_pathology:
            return Step("pathology", exam.date)
    referral, alarm = state.referral, state.open_alarm
    if referral and state.has_open_referral:
        return Step(_BY_REFERRAL[referral.status], state.referral_since, referral.appointment)
    if alarm and alarm.earlier_exams and not alarm.is_seen:
        return Step("decision", alarm.told_on)
    if state.cancer_date and state.has_left_with_cancer:
        return Step("closed", state.cancer_date, reason="cancer")
    if state.is_changed and not state.exams:
        return Step("decision", screening.date)
    if plan := state.plan:
        if plan.action == "discharge":
            return Step("closed", plan.on, reason="discharged")
        return Step(f"recall_{plan.action}", plan.on, plan.due, "clinician")
    if state.plan_lapsed:
        return Step("plan", screening.date, reason="lapsed")
    if referral:
        return Step("plan", state.referral_since, reason=referral.status)
    if alarm and (state.exams or state.decision):
        return Step("plan", alarm.told_on, reason="alarm")
    if state.exams or state.decision or state.resected_on:
        return Step(*outlook(patient, played, months))
    if screening.assessment.recommendation != "incomplete":
        return Step("decision", screening.date)
    return _incomplete(screening)


def _incomplete(screening: ScreeningRecord) -> Step:
    if screening.assessment.awaits_answers and screening.has_whole_panel:
        return Step("answers", screening.date)
    spoilers = screening.rule.spoilers(screening.inputs)
    wait = timedelta(blood.ACID_SUPPRESSANT_DAYS)
    due = screening.date + wait if "acid_suppressant" in spoilers else None
    is_repeat = blood.has_blood(screening.inputs) and (spoilers or screening.has_whole_panel)
    if tube := tubes_of(screening).unsettled:
        is_repeat = tube.status in FAILED or (is_repeat and not tube.is_outstanding)
    return Step("repeat_blood" if is_repeat else "blood", screening.date, due)

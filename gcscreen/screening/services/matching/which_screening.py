"""Which of a patient's screenings a row belongs to."""

from datetime import date

from gcscreen.screening.domain.entries.person import MovedAway
from gcscreen.screening.domain.field_groups import FINDINGS, H_PYLORI, REPORTS, RESULTS, answers_in
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.holds import Hold, Unmatched
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.past_values import has_had
from gcscreen.screening.services.matching.stale_values import was_reported
from scoring.fields import Values
from scoring.rules import blood
from scoring.rules.assessment import FOR_GASTROSCOPY

Screenings = list[ScreeningRecord]


def is_near(screening: ScreeningRecord, dated: str | None) -> bool:
    if not dated:
        return True
    return abs((date.fromisoformat(dated) - screening.date).days) <= blood.BLOOD_JOINS_WITHIN_DAYS


def is_result(change: Change) -> bool:
    """Blood or a report with no questionnaire answers. It joins a screening, or waits."""
    values = change.values
    has_result = change.withdrawn or not (RESULTS.isdisjoint(values) and REPORTS.isdisjoint(values))
    return bool(has_result or change.rejects) and not change.is_whole and not answers_in(values)


def joinable(patient: PatientRecord) -> Screenings:
    """Nothing joins a screening that was entered in error."""
    return [
        screening
        for screening in patient.screenings
        if len(screening.entries) == 1 or not FollowupState(screening).is_in_error
    ]


def match(patient: PatientRecord, change: Change) -> ScreeningRecord | None:
    """None means a new screening. Raises Unmatched where a person must choose."""
    screenings = joinable(patient)
    if found := _among(screenings, change) if screenings else None:
        return found
    if change.withdrawn:
        raise Unmatched(Hold.NOTHING_TO_WITHDRAW)
    if is_result(change) and not change.register_new:
        raise Unmatched(Hold.NO_SCREENING if patient.details else Hold.UNKNOWN_PATIENT)
    dated = change.values.get("screening_date", "")
    moved = (str(each.screened) for each in patient.entries.of_kind(MovedAway))
    if not change.by_hand and dated in moved:
        raise Unmatched(Hold.MOVED, "screening_date")
    if not change.by_hand and any(has_had(each, "screening_date", dated) for each in screenings):
        raise Unmatched(Hold.OLD_DATE, "screening_date")
    return None


def _among(screenings: Screenings, change: Change) -> ScreeningRecord | None:
    values = change.values
    dated, specimen = values.get("screening_date"), values.get("specimen_id")
    near = [screening for screening in screenings if is_near(screening, dated)]
    same_day = next((each for each in near if each.inputs["screening_date"] == dated), None)
    if change.is_whole:
        return same_day
    if answers_in(values):
        return same_day or _started_by_results(near, values)
    if specimen and (holders := [each for each in near if has_had(each, "specimen_id", specimen)]):
        return same_day if same_day in holders else _only(holders)
    if same_day:
        return same_day
    if change.withdrawn:
        holders = [each for each in near if not change.withdrawn.keys().isdisjoint(each.inputs)]
        return _only(holders or near) if near else None
    if not RESULTS.isdisjoint(values):
        return _for_blood(near, change) if near else None
    if not FINDINGS.isdisjoint(values):
        return _for_finding(screenings, near, change)
    if not H_PYLORI.isdisjoint(values):
        days = filter(None, map(values.get, ("hp_active_date", "hp_treatment_start")))
        return latest_by(screenings, min(days, default=str(date.max))) or screenings[0]
    return None if dated else _only(screenings)


def latest_by(screenings: Screenings, day: str) -> ScreeningRecord | None:
    earlier = (each for each in screenings if str(each.date) <= day)
    return max(earlier, key=lambda each: each.date, default=None)


def _started_by_results(near: Screenings, values: Values) -> ScreeningRecord | None:
    """A questionnaire that arrives after its blood joins the screening that the blood began."""
    if "screening_date" not in values:
        return _only(near)
    begun = [screening for screening in near if not answers_in(screening.inputs)]
    return _only(begun) if begun and RESULTS.isdisjoint(values) else None


def _for_blood(near: Screenings, change: Change) -> ScreeningRecord:
    results = {name: change.values[name] for name in RESULTS.intersection(change.values)}
    results.pop("placeholders", None)
    unseen = {
        each: {name for name, value in results.items() if not has_had(each, name, value)}
        for each in near
    }
    if holders := [screening for screening in near if not unseen[screening]]:
        return holders[-1]
    if awaiting := [each for each in near if _awaits(each, unseen[each] & each.inputs.keys())]:
        return _only(awaiting)
    if change.is_deliberate:
        return _only(near)
    raise Unmatched(Hold.OTHER_RESULTS)


def _awaits(screening: ScreeningRecord, replaced: set[str]) -> bool:
    """Whether results fill a gap, or repeat ones that were spoiled or did not settle it."""
    inputs = screening.inputs
    is_repeat = screening.has_whole_panel and screening.assessment.recommendation == "incomplete"
    return not replaced or is_repeat or bool(replaced & blood.set_aside(inputs))


def _for_finding(
    screenings: Screenings, near: Screenings, change: Change
) -> ScreeningRecord | None:
    scoped = date.fromisoformat(change.values.get("gastroscopy_date", date.max.isoformat()))
    before = [(each, FollowupState(each)) for each in screenings if each.date <= scoped]
    for screening, state in before:
        if state.exam_on(scoped) or (scoped != date.max and was_reported(screening, change)):
            return screening
    if awaiting := [screening for screening, state in before if _awaits_finding(screening, state)]:
        return _only(awaiting)
    if not near:
        return None
    if not before:
        raise Unmatched(Hold.EARLY_GASTROSCOPY)
    return before[-1][0]


def _awaits_finding(screening: ScreeningRecord, state: FollowupState) -> bool:
    if state.has_open_referral or any(exam.awaits_pathology for exam in state.exams):
        return True
    is_recommended = screening.assessment.recommendation in FOR_GASTROSCOPY
    return is_recommended and not (state.exams or state.decision or state.closure)


def _only(screenings: Screenings) -> ScreeningRecord:
    if len(screenings) > 1:
        raise Unmatched(Hold.TWO_SCREENINGS)
    return screenings[0]

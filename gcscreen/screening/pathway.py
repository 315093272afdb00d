"""Where each screening stands: on a worklist, scheduled for recall, or closed with a reason."""

from collections.abc import Mapping
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from gcscreen.screening.chart import Case, Chart
from gcscreen.screening.course import Course, day
from scoring.rules import blood, recall
from scoring.rules.findings import NEEDS_TREATMENT, NEOPLASIA

Months = Mapping[str, int]
Played = list[tuple[Case, Course]]

_BY_REFERRAL = {"referred": "to_book", "booked": "booked", "missed": "missed", "attended": "report"}
# A later screening takes over the first kind of step; only a later gastroscopy, the second.
_SCREENING_STEPS = {"answers", "blood", "repeat_blood", "recall_screening"}
_GASTROSCOPY_STEPS = {"decision", "plan", "recall_gastroscopy", *_BY_REFERRAL.values()}
# Duties that remain when a patient withdraws, for as long as anyone can tell who they are.
CLINICAL_STEPS = {"report", "pathology", "treatment"}


class Status(NamedTuple):
    step: str
    since: date
    due: date | None = None
    # Why it is closed, or which recall applies.
    reason: str = ""


def play(chart: Chart) -> Played:
    return [(case, Course(case)) for case in chart.cases]


def statuses(chart: Chart, played: Played, months: Months) -> list[Status]:
    """One for each of a patient's screenings, which must be in date order."""
    sound = [each for each in played if not each[1].is_in_error]
    found = {}
    for index, (case, course) in enumerate(sound):
        found[case] = status = _own_status(sound[: index + 1], months)
        if status.step != "closed" and (reason := _ended(chart, sound, index, status)):
            since = day(course.closure) if course.closure else case.date
            found[case] = Status("closed", since, reason=reason)
    return [found.get(case) or Status("closed", case.date, reason="in_error") for case, _ in played]


def _ended(chart: Chart, played: Played, index: int, status: Status) -> str:
    case, course = played[index]
    if course.closure:
        return course.closure["reason"]
    if any(other.closure and other.closure["reason"] == "died" for _, other in played):
        return "died"
    if chart.is_erased:
        return "withdrawn"
    if status.step in CLINICAL_STEPS:
        return ""
    is_alarm_unseen = status.step == "decision" and case.assessment.recommendation == "urgent"
    if chart.has_withdrawn and not is_alarm_unseen:
        return "withdrawn"
    if len(played) == 1:
        return ""
    if any(other.cancer_date and other.cancer_date >= case.date for _, other in played):
        return "cancer"
    later = played[index + 1 :]
    is_routine = status.step == "decision" and case.assessment.recommendation == "no_referral"
    if later and (status.step in _SCREENING_STEPS or is_routine):
        return "superseded"
    scoped_since = any(exam.date >= status.since for _, other in later for exam in other.exams)
    return "superseded" if scoped_since and status.step in _GASTROSCOPY_STEPS else ""


def _own_status(played: Played, months: Months) -> Status:
    case, course = played[-1]
    diagnosed = _diagnosis_date(course)
    if diagnosed and not (course.treatment and day(course.treatment) >= diagnosed):
        return Status("treatment", diagnosed)
    for exam in course.exams:
        if exam.awaits_pathology:
            return Status("pathology", exam.date)
    referral = course.referral
    if referral and course.has_open_referral:
        return Status(_BY_REFERRAL[referral.status], referral.since, referral.appointment)
    if course.cancer_date:
        return Status("closed", course.cancer_date, reason="cancer")
    if course.is_changed and not course.exams:
        return Status("decision", case.date)
    if plan := course.plan:
        if plan["action"] == "discharge":
            return Status("closed", day(plan), reason="discharged")
        return Status(f"recall_{plan['action']}", day(plan), day(plan, "due"), "clinician")
    if course.plan_lapsed:
        return Status("plan", case.date, reason="lapsed")
    if referral:
        return Status("plan", referral.since, reason=referral.status)
    if course.exams or course.decision:
        return _recall(played, months)
    if case.assessment.recommendation != "incomplete":
        return Status("decision", case.date)
    return _incomplete(case)


def _diagnosis_date(course: Course) -> date | None:
    """From when a treatment counts. A new high-grade lesion needs one of its own."""
    if course.cancer_date or course.finding not in NEEDS_TREATMENT:
        return course.cancer_date
    dates = course.dates_of(course.finding)
    return dates[-1] if course.finding == "high_grade_neoplasia" else dates[0]


def _incomplete(case: Case) -> Status:
    unsettled = set(case.assessment.unsettled)
    if unsettled.difference(blood.MARKERS) and blood.is_whole_panel(case.inputs):
        return Status("answers", case.date)
    spoilers = blood.spoilers(case.inputs)
    wait = timedelta(blood.ACID_SUPPRESSANT_DAYS)
    due = case.date + wait if "acid_suppressant" in spoilers else None
    is_repeat = blood.has_blood(case.inputs) and (spoilers or blood.is_whole_panel(case.inputs))
    return Status("repeat_blood" if is_repeat else "blood", case.date, due)


def _recall(played: Played, months: Months) -> Status:
    case, course = played[-1]
    tier = case.assessment.tier
    if not course.exams:
        assert course.decision is not None
        since, due = day(course.decision), recall.earliest(tier, "", (), months)
        if "earlier_concern" in case.inputs:
            return Status("plan", since, reason="earlier")
    else:
        last = course.exams[-1]
        since, due = last.date, recall.earliest(tier, course.findings[-1], _lasting(played), months)
        had_neoplasia = any(other.finding in NEOPLASIA for _, other in played)
        if (
            last.is_suspicious
            or recall.needs_clinician(last.findings, last.olga, last.olgim)
            or (had_neoplasia and course.findings[-1] not in NEOPLASIA)
        ):
            return Status("plan", since, due and _after(since, due.months), "finding")
    if due is None:
        return Status("plan", since, reason="no_rule")
    start = case.date if due.action == "screening" else since
    return Status(f"recall_{due.action}", since, _after(start, due.months), due.situation)


def _lasting(played: Played) -> set[str]:
    family_history = any(case.inputs.get("family_history") == "yes" for case, _ in played)
    situations: set[str] = set()
    for case, course in played:
        situations |= recall.lasting_situations(
            case.assessment.tier, course.worst_stage, family_history
        )
    return situations


@lru_cache(maxsize=16384)
def _after(start: date, months: int) -> date:
    return start + relativedelta(months=months)

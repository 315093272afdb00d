"""A gastroscopy as Endoscopy quality and the return see it."""

from datetime import date
from enum import IntFlag, auto
from typing import NamedTuple

from gcscreen.screening.counts.dimensions import value_in
from gcscreen.screening.domain.codes import Complication, TreatmentKind
from gcscreen.screening.domain.exams import Exam
from gcscreen.screening.domain.followup_state import FollowupState
from scoring.rules.findings import LEAST_MINUTES

# By the outcome in a screening's profile.
_FINDINGS = {"cancer": "gastric_cancer", "high_grade": "high_grade_neoplasia"}
_DETECTED = set(_FINDINGS.values())
BY_SCORE = ("refer_priority", "refer")
FOUND = ("high_grade", "early_cancer", "other_cancer")


class Mark(IntFlag):
    """Most are in pairs: that a thing was recorded, and that it was so."""

    REPORTED = auto()
    BIOPSIED = auto()
    TIMED = auto()
    LONG_ENOUGH = auto()
    EXTENT_RECORDED = auto()
    COMPLETE = auto()
    FINAL = auto()
    DETECTED = auto()
    COMPLICATIONS_RECORDED = auto()
    COMPLICATED = auto()
    BY_SCORE = auto()  # The first gastroscopy of someone whom the score referred.
    REFERRED_IN = auto()  # Of another clinic's patient.


def marks_of(exam: Exam, by_score: bool, referred_in: bool) -> int:
    findings = exam.findings
    holds = {Mark.FINAL: bool(findings), Mark.DETECTED: not findings.isdisjoint(_DETECTED)}
    holds |= {Mark.BY_SCORE: by_score, Mark.REFERRED_IN: referred_in}
    if report := exam.endoscopy:
        holds |= {
            Mark.REPORTED: True,
            Mark.BIOPSIED: bool(report.biopsies),
            Mark.TIMED: report.minutes is not None,
            Mark.LONG_ENOUGH: (report.minutes or 0) >= LEAST_MINUTES,
            Mark.EXTENT_RECORDED: report.complete is not None,
            Mark.COMPLETE: bool(report.complete),
            Mark.COMPLICATIONS_RECORDED: bool(report.complications),
            Mark.COMPLICATED: any(each is not Complication.NONE for each in report.complications),
        }
    return sum(mark.value for mark, is_so in holds.items() if is_so)


class Case(NamedTuple):
    """A cancer or high-grade neoplasia, under the gastroscopy that first found it."""

    exam: Exam
    found: str
    treated_on: date | None


def case_of(state: FollowupState, profile: str) -> Case | None:
    """It follows the profile, so that totals by gastroscopy and by screening agree."""
    if not (profile and (finding := _FINDINGS.get(value_in(profile, "outcome")))):
        return None
    found = "high_grade"
    if finding == "gastric_cancer":
        found = "early_cancer" if value_in(profile, "cancer_stage") == "early" else "other_cancer"
    treated = (each.on for each in state.treatments if each.treatment is not TreatmentKind.NONE)
    return Case(state.exams[state.findings.index(finding)], found, min(treated, default=None))

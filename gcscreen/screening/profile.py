"""A screening as the dashboards see it: one character for each dimension that they count by.

A screening entered in error has a blank profile, which no figure, list or export includes.
Changing a dimension or a topic needs a migration that calls `rebuild.rebuild`.
"""

from bisect import bisect_left
from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from operator import getitem
from typing import NamedTuple

from gcscreen.screening import labels
from gcscreen.screening.chart import Case
from gcscreen.screening.course import Course, day
from gcscreen.screening.pathway import Status
from scoring import options
from scoring.rules import blood
from scoring.rules.assessment import FOR_GASTROSCOPY, RECOMMENDATIONS
from scoring.rules.cai import AGE_BANDS, CAI, HIGHEST_SCORE, YOUNGEST
from scoring.rules.comparators import COMPARATORS
from scoring.rules.ranges import measurement

FIRST_CHARACTER = ord("0")
WAIT_DAYS = (7, 14, 30, 60, 90)
# Steps of a factor of two, so that a wrong unit moves a clinic's results by a band or more.
MARKER_LIMITS = {
    "pg1": (12.5, 25, 50, 100, 200, 400),
    "pg2": (1.25, 2.5, 5, 10, 20, 40),
    "g17": (0.5, 1, 2, 4, 8, 16, 32),
}
RANKED = {name: model for name, model in COMPARATORS.items() if model.possible_results()}
HABITS = ("family_history", "smoking", "alcohol", "high_salt_diet")
SCORED_FOODS = ("pickled_food", "fried_food")
FOODS = (
    "smoked_food", "barbecue_food", "overnight_leftovers", "red_meat", "white_meat",
    "green_vegetables", "fresh_fruit",
)  # fmt: skip
_ANSWERS = (*HABITS, *SCORED_FOODS, *FOODS)
# Dimension: the place of its term in the rule.
POINTS = {
    f"{term.input}_points": place
    for place, term in enumerate(CAI.terms)
    if term.input in ("pg_ratio", "g17")
}
_FLAG = ("no", "yes")
_OUTCOMES = {
    "gastric_cancer": "cancer",
    "high_grade_neoplasia": "high_grade",
    "oesophageal_cancer": "oesophageal",
}


def _or_blank(values: Iterable[object]) -> tuple[str, ...]:
    return ("", *map(str, values))


@lru_cache(maxsize=1024)
def _figure(result: float) -> str:
    return f"{result:.3g}"


DIMENSIONS: dict[str, tuple[str, ...]] = {
    "sex": _or_blank(options.SEX),
    "age_band": ("younger", *AGE_BANDS, "older"),
    "recommendation": RECOMMENDATIONS,
    "tier": _or_blank(options.TIERS),
    "score": _or_blank(range(HIGHEST_SCORE + 1)),  # Only an exact score with a tier.
    "step": tuple(labels.STEPS),
    "reason": _or_blank([*labels.CLOSURES, *labels.ENDINGS, "declined", "cancelled"]),
    "referred": _FLAG,
    # A patient's cancer counts once: any later finding of it is "known_cancer".
    "outcome": ("not_scoped", "pending", "no_cancer", "known_cancer", *_OUTCOMES.values()),
    "finding": _or_blank(options.FINDINGS),
    "interval_cancer": _FLAG,
    "cancer_stage": _or_blank(options.CANCER_STAGES),
    "cancer_site": _or_blank(options.CANCER_SITES),
    "lauren_type": _or_blank(options.LAUREN_TYPES),
    "caught_early": _FLAG,  # High-grade neoplasia or an early cancer.
    "treated": _FLAG,
    "gastroscopy_wait": _or_blank(range(len(WAIT_DAYS) + 1)),
    "pathology_wait": _or_blank(range(len(WAIT_DAYS) + 1)),
    "blood": ("none", "part", "whole"),
    "safety_asked": _FLAG,
    "hp_status": ("", "negative", "positive"),
    **{name: _or_blank(range(len(limits) + 1)) for name, limits in MARKER_LIMITS.items()},
    **{
        name: _or_blank(dict.fromkeys(map(_figure, model.possible_results())))
        for name, model in RANKED.items()
    },
    **{name: _or_blank(dict(CAI.terms[at].values).values()) for name, at in POINTS.items()},  # type: ignore[union-attr]
    **dict.fromkeys(HABITS, _or_blank(options.YES_NO)),
    **dict.fromkeys((*SCORED_FOODS, *FOODS), _or_blank(options.FREQUENCY)),
}
CHARACTERS = {
    name: {value: chr(FIRST_CHARACTER + index) for index, value in enumerate(values)}
    for name, values in DIMENSIONS.items()
}
_CHARACTERS = tuple(CHARACTERS.values())


class Counted(NamedTuple):
    profile: str
    referred_on: date | None


def counted(case: Case, course: Course, status: Status, holds_cancer: bool) -> Counted:
    """`holds_cancer` marks the one screening under which the patient's cancer is counted."""
    if course.is_in_error:
        return Counted("", None)
    inputs, assessment = case.inputs, case.assessment
    referred_on = _referred_on(case, course)
    is_interval = holds_cancer and course.cancer_date not in course.dates_of("gastric_cancer")
    outcome = _OUTCOMES.get(course.finding, "no_cancer")
    if not course.finding:
        outcome = "pending" if course.exams else "not_scoped"
    elif outcome == "cancer" and (is_interval or not holds_cancer):
        outcome = "known_cancer"
    cancer = course.cancer if holds_cancer else {}
    values = (
        inputs.get("sex", ""),
        _age_band(inputs["age"]),
        assessment.recommendation,
        assessment.tier,
        str(assessment.score) if assessment.tier and assessment.score is not None else "",
        status.step,
        _reason(course, status),
        _FLAG[referred_on is not None],
        outcome,
        course.finding,
        _FLAG[is_interval],
        cancer.get("cancer_stage", ""),
        cancer.get("cancer_site", ""),
        cancer.get("lauren_type", ""),
        _FLAG[outcome == "high_grade" or cancer.get("cancer_stage") == "early"],
        _FLAG[course.treatment is not None and course.treatment["treatment"] != "none"],
        *_waits(course, referred_on),
        "whole" if blood.is_whole_panel(inputs) else "part" if blood.has_blood(inputs) else "none",
        _FLAG["safety_not_asked" not in assessment.cautions],
        str(case.facts["hp_status"] or ""),
        *[_marker_band(name, inputs.get(name)) for name in MARKER_LIMITS],
        *[_rank(model.result(case.facts)) for model in RANKED.values()],
        *[_rank(assessment.points[at]) if assessment.points else "" for at in POINTS.values()],
        *[inputs.get(name, "") for name in _ANSWERS],
    )
    return Counted("".join(map(getitem, _CHARACTERS, values)), referred_on)


def _referred_on(case: Case, course: Course) -> date | None:
    """A clinic that only sends files records no decisions: its recommendations are referrals."""
    if course.referred_on:
        return max(course.referred_on, case.date)
    is_recommended = case.assessment.recommendation in FOR_GASTROSCOPY and not course.decision
    return case.date if is_recommended or course.exams else None


def _reason(course: Course, status: Status) -> str:
    """Why it ended, or why its referral did: a later recall must not hide that."""
    if status.reason in CHARACTERS["reason"] and status.reason:
        return status.reason
    return course.referral.status if course.referral and not course.has_open_referral else ""


def _waits(course: Course, referred_on: date | None) -> tuple[str, str]:
    if not (course.exams and referred_on):
        return "", ""
    first = course.exams[0]
    is_undated = first.reported and first.reported.get("undated")
    return (
        "" if is_undated else str(bisect_left(WAIT_DAYS, (first.date - referred_on).days)),
        str(bisect_left(WAIT_DAYS, (day(first.pathology) - first.date).days))
        if first.pathology
        else "",
    )


@lru_cache(maxsize=256)
def _age_band(age: str) -> str:
    outside = "younger" if int(age) < YOUNGEST else "older"
    return next(
        (name for name, band in AGE_BANDS.items() if band.overlaps(measurement(age))), outside
    )


@lru_cache(maxsize=65536)
def _marker_band(name: str, value: str | None) -> str:
    return str(bisect_left(MARKER_LIMITS[name], float(value.lstrip("<>=")))) if value else ""


def _rank(result: tuple[float, float] | None) -> str:
    return _figure(result[0]) if result and result[0] == result[1] else ""

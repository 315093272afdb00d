"""A screening as the dashboards see it.

One that was entered in error has a blank profile, which no figure, list or export includes.
"""

from bisect import bisect_left
from datetime import date
from functools import lru_cache
from itertools import repeat
from operator import getitem
from typing import NamedTuple

from gcscreen.screening.counts.contact import contact_and_attendance
from gcscreen.screening.counts.dimensions import (
    ANSWERS,
    CHARACTERS,
    FLAG,
    MARKER_LIMITS,
    OUTCOMES,
    POINTS,
    RANKED,
    ROUTINE,
    WAIT_DAYS,
    figure,
)
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.h_pylori import Course
from gcscreen.screening.domain.pathway import Step
from gcscreen.screening.domain.patient_record import ScreeningRecord
from scoring.rules import blood
from scoring.rules.assessment import FOR_GASTROSCOPY
from scoring.rules.cai import AGE_BANDS, CAI, YOUNGEST
from scoring.rules.model import Span
from scoring.rules.ranges import measurement
from scoring.rules.registry import tier_key

_CHARACTERS = tuple(CHARACTERS.values())


class Counted(NamedTuple):
    profile: str
    referred_on: date | None


def counted(
    screening: ScreeningRecord,
    state: FollowupState,
    step: Step,
    holds_cancer: bool,
    h_pylori: Course | None,
) -> Counted:
    """`holds_cancer` marks the one screening under which the patient's cancer is counted."""
    if state.is_in_error:
        return Counted("", None)
    inputs, assessment = screening.inputs, screening.assessment
    rule = screening.rule
    cai_points = (assessment.points or {}) if rule.model is CAI else {}
    referred_on = referral_date(screening, state)
    is_interval = holds_cancer and state.cancer_date not in state.dates_of("gastric_cancer")
    outcome = OUTCOMES.get(state.finding, "no_cancer")
    if not state.finding:
        outcome = "pending" if state.exams else "not_scoped"
    elif outcome == "cancer" and (is_interval or not holds_cancer):
        outcome = "known_cancer"
    cancer = state.cancer if holds_cancer else {}
    results = screening.results
    compared, *ranks = _ranks(*map(results.compared.get, RANKED))
    values = (
        inputs.get("sex", ""),
        _age_band(inputs["age"]),
        assessment.recommendation,
        tier_key(rule, assessment.tier),
        str(assessment.score)
        if cai_points and assessment.tier and assessment.score is not None
        else "",
        step.name,
        reason_of(state, step),
        FLAG[referred_on is not None],
        outcome,
        state.finding,
        FLAG[is_interval],
        cancer.get("cancer_stage", ""),
        cancer.get("cancer_site", ""),
        cancer.get("lauren_type", ""),
        FLAG[outcome == "high_grade" or cancer.get("cancer_stage") == "early"],
        FLAG[state.treatment is not None and state.treatment.treatment != "none"],
        *_waits(state, referred_on),
        "whole" if rule.is_whole_panel(inputs) else "part" if blood.has_blood(inputs) else "none",
        FLAG["safety_not_asked" not in assessment.cautions],
        str(results.hp_status or ""),
        compared,
        *map(_marker_band, MARKER_LIMITS, map(inputs.get, MARKER_LIMITS)),
        *ranks,
        *[_rank(cai_points.get(term.input)) for term in POINTS.values()],
        *map(inputs.get, ANSWERS, repeat("")),
        rule.code,
        FLAG[step.is_urgent],
        h_pylori.step.value if h_pylori else "",
        h_pylori.reason if h_pylori else "",
        *(contact_and_attendance(screening, state) if referred_on else ("", "")),
    )
    return Counted("".join(map(getitem, _CHARACTERS, values)), referred_on)


def referral_date(screening: ScreeningRecord, state: FollowupState) -> date | None:
    """A clinic that only sends files records no decisions: its recommendations are referrals."""
    if state.referred_on:
        return max(state.referred_on, screening.date)
    is_undecided = not state.decision or state.is_changed
    is_recommended = screening.assessment.recommendation in FOR_GASTROSCOPY and is_undecided
    return screening.date if is_recommended or state.exams else None


def reason_of(state: FollowupState, step: Step) -> str:
    """Why it ended, or why its referral did: a later recall must not hide that."""
    if step.reason in CHARACTERS["reason"] and step.reason and step.name != "closing":
        return step.reason
    return state.referral.status if state.referral and not state.has_open_referral else ""


def _waits(state: FollowupState, referred_on: date | None) -> tuple[str, str]:
    if not (state.exams and referred_on):
        return "", ""
    first = state.exams[0]
    return (
        "" if first.is_undated else str(bisect_left(WAIT_DAYS, (first.date - referred_on).days)),
        str(bisect_left(WAIT_DAYS, (first.pathology.on - first.date).days))
        if first.pathology
        else "",
    )


@lru_cache(maxsize=256)
def _age_band(age: str) -> str:
    outside = "younger" if int(age) < YOUNGEST else "older"
    return next(
        (name for name, band in AGE_BANDS.items() if band.overlaps(measurement(age))), outside
    )


def _marker_band(name: str, value: str | None) -> str:
    return str(bisect_left(MARKER_LIMITS[name], float(value.lstrip("<>=")))) if value else ""


@lru_cache(maxsize=16384)
def _ranks(*results: Span | None) -> tuple[str, ...]:
    """Which models give an exact result, and then that of each."""
    ranks = dict(zip(RANKED, map(_rank, results), strict=True))
    exact = "all" if all(ranks.values()) else "routine" if all(map(ranks.get, ROUTINE)) else ""
    return exact, *ranks.values()


@lru_cache(maxsize=1024)
def _rank(result: Span | None) -> str:
    return figure(result[0]) if result and result[0] == result[1] else ""

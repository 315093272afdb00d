"""What the dashboards count by. A screening's profile has a character for each dimension."""

from collections.abc import Iterable
from functools import lru_cache

from gcscreen.screening.counts.contact import ATTENDANCE, CONTACTS
from gcscreen.screening.domain import labels
from gcscreen.screening.domain.entries.h_pylori import HpStep
from gcscreen.screening.domain.h_pylori import HP_REASONS
from scoring import options
from scoring.fields import names_in
from scoring.rules.assessment import RECOMMENDATIONS
from scoring.rules.cai import AGE_BANDS, CAI, HIGHEST_SCORE
from scoring.rules.comparators import COMPARATORS
from scoring.rules.registry import RULES, tier_key

FIRST_CHARACTER = ord("0")
WAIT_DAYS = (7, 14, 30, 60, 90)
# Steps of a factor of two, so that a wrong unit moves a clinic's results by a band or more.
MARKER_LIMITS = {
    "pg1": (12.5, 25, 50, 100, 200, 400),
    "pg2": (1.25, 2.5, 5, 10, 20, 40),
    "g17": (0.5, 1, 2, 4, 8, 16, 32),
}
RANKED = {name: model for name, model in COMPARATORS.items() if model.possible_results()}
# Those that a usual screening settles. Asking for the rest would leave few patients to compare.
ROUTINE = {
    name: model
    for name, model in RANKED.items()
    if all(term.input not in names_in("research", "lifestyle") for term in model.terms)
}
HABITS = ("family_history", "smoking", "alcohol", "high_salt_diet")
SCORED_FOODS = ("pickled_food", "fried_food")
FOODS = (
    "smoked_food", "barbecue_food", "overnight_leftovers", "red_meat", "white_meat",
    "green_vegetables", "fresh_fruit",
)  # fmt: skip
ANSWERS = (*HABITS, *SCORED_FOODS, *FOODS)
# Dimension: its term in Cai's rule.
POINTS = {f"{term.input}_points": term for term in CAI.terms if term.input in ("pg_ratio", "g17")}
FLAG = ("no", "yes")
OUTCOMES = {
    "gastric_cancer": "cancer",
    "high_grade_neoplasia": "high_grade",
    "oesophageal_cancer": "oesophageal",
}


def _or_blank(values: Iterable[object]) -> tuple[str, ...]:
    return ("", *map(str, values))


@lru_cache(maxsize=1024)
def figure(result: float) -> str:
    return f"{result:.3g}"


DIMENSIONS: dict[str, tuple[str, ...]] = {
    "sex": _or_blank(options.SEX),
    "age_band": ("younger", *AGE_BANDS, "older"),
    "recommendation": RECOMMENDATIONS,
    "tier": _or_blank(tier_key(rule, tier) for rule in RULES.values() for tier in rule.tiers),
    "score": _or_blank(range(HIGHEST_SCORE + 1)),  # Cai's, if it is exact and has a tier.
    "step": tuple(labels.STEPS),
    "reason": _or_blank([*labels.CLOSURES, *labels.ENDINGS, "declined", "cancelled"]),
    "referred": FLAG,
    # A patient's cancer counts once: any later finding of it is "known_cancer".
    "outcome": ("not_scoped", "pending", "no_cancer", "known_cancer", *OUTCOMES.values()),
    "finding": _or_blank(options.FINDINGS),
    "interval_cancer": FLAG,
    "cancer_stage": _or_blank(options.CANCER_STAGES),
    "cancer_site": _or_blank(options.CANCER_SITES),
    "lauren_type": _or_blank(options.LAUREN_TYPES),
    "caught_early": FLAG,  # High-grade neoplasia or an early cancer.
    "treated": FLAG,
    "gastroscopy_wait": _or_blank(range(len(WAIT_DAYS) + 1)),
    "pathology_wait": _or_blank(range(len(WAIT_DAYS) + 1)),
    "blood": ("none", "part", "whole"),
    "safety_asked": FLAG,
    "hp_status": ("", "negative", "positive"),
    "compared": ("", "routine", "all"),  # Which models give an exact result.
    **{name: _or_blank(range(len(limits) + 1)) for name, limits in MARKER_LIMITS.items()},
    **{
        name: _or_blank(dict.fromkeys(map(figure, model.possible_results())))
        for name, model in RANKED.items()
    },
    **{name: _or_blank(dict(term.values).values()) for name, term in POINTS.items()},  # type: ignore[union-attr]
    **dict.fromkeys(HABITS, _or_blank(options.YES_NO)),
    **dict.fromkeys((*SCORED_FOODS, *FOODS), _or_blank(options.FREQUENCY)),
    "rule": tuple(RULES),
    "urgent": FLAG,  # An alarm symptom awaits its gastroscopy.
    # The patient's H. pylori pathway, under the screening that started it.
    "hp_step": _or_blank(HpStep.values),
    "hp_reason": _or_blank(HP_REASONS),
    "contact": _or_blank(CONTACTS),  # Only of those who were referred.
    "attendance": _or_blank(ATTENDANCE),
}
CHARACTERS = {
    name: {value: chr(FIRST_CHARACTER + index) for index, value in enumerate(values)}
    for name, values in DIMENSIONS.items()
}


def value_in(profile: str, dimension: str) -> str:
    return DIMENSIONS[dimension][ord(profile[list(DIMENSIONS).index(dimension)]) - FIRST_CHARACTER]

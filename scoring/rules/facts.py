"""From a screening's inputs to the facts that every model reads."""

from datetime import date
from decimal import Decimal

from scoring.rules import blood
from scoring.rules.blood import Inputs
from scoring.rules.choices import ticked
from scoring.rules.model import Fact, Facts
from scoring.rules.ranges import Range, measurement

ATROPHY_PG1 = Decimal(70)
ATROPHY_RATIO = {"abc_miki": Decimal("3.0"), "abc_china": Decimal("7.0")}
# (H. pylori, atrophy): group. Cai 2019, Table 5.
ABC_GROUPS: dict[tuple[str | None, bool | None], str] = {
    ("negative", False): "A",
    ("positive", False): "B",
    ("positive", True): "C",
    ("negative", True): "D",
}
AFTER_ERADICATION = "E"
ANTIGENS = ("hp1564", "hp0305")
LIFELONG_EXCLUSIONS = frozenset({"gastric_resection", "hp_eradication", "previous_cancer"})
RECENT_GASTROSCOPY_DAYS = 365
# No rule scores these, and they hold for life.
RISKS = ("family_history", "smoking", "precancerous_condition")
AMOUNTS_SMOKED = ("cigarettes_per_day", "smoking_years")
_IMPLY_RISKS = ("known_risks", *AMOUNTS_SMOKED)
DERIVED = ("atrophy", *ATROPHY_RATIO)


def completed_years(birth: date, on: date) -> int:
    return on.year - birth.year - ((on.month, on.day) < (birth.month, birth.day))


def exclusions_of(inputs: Inputs) -> set[str]:
    """Those answered, and those that the patient's earlier records show."""
    return set(ticked(inputs.get("exclusions"), inputs.get("known_history")))


def risks_of(inputs: Inputs) -> list[str]:
    """Those answered, and those that the person's other records show."""
    known = inputs.get("known_risks", "")
    return [
        name
        for name in RISKS
        if name in known or inputs.get(name) == "yes" or (name == "smoking" and has_smoked(inputs))
    ]


def risks_denied(inputs: Inputs, news: Inputs) -> list[str]:
    """The risks that these answers would take away."""
    if news.keys().isdisjoint((*RISKS, *AMOUNTS_SMOKED)):
        return []
    left = risks_of({**inputs, **news})
    return [name for name in risks_of(inputs) if name not in left]


def has_smoked(inputs: Inputs) -> bool:
    return any(float(inputs.get(name) or 0) for name in AMOUNTS_SMOKED)


def facts_of(inputs: Inputs) -> Facts:
    """The inputs less the results set aside, with all that follows from them."""
    if spoiled := blood.set_aside(inputs):
        inputs = {name: value for name, value in inputs.items() if name not in spoiled}
    facts: dict[str, Fact] = dict(inputs)
    if not inputs.keys().isdisjoint(_IMPLY_RISKS):
        facts.update(dict.fromkeys(risks_of(inputs), "yes"))
    if "age_max" in inputs and "age" in inputs:
        facts["age"] = Range(Decimal(inputs["age"]), Decimal(inputs["age_max"]))
    facts["pg_ratio"] = ratio = blood.ratio(inputs)
    facts["hp_status"] = infected = blood.hp_status(inputs)
    low_pg1 = measurement(inputs.get("pg1")).at_most(ATROPHY_PG1)
    eradicated = "hp_eradication" in exclusions_of(inputs)
    for method, limit in ATROPHY_RATIO.items():
        atrophy = _atrophy(low_pg1, ratio, limit)
        facts[method] = AFTER_ERADICATION if eradicated else ABC_GROUPS.get((infected, atrophy))
        if method == "abc_miki" and atrophy is not None:
            facts["atrophy"] = "yes" if atrophy else "no"
    for antigen in ANTIGENS:
        if inputs.get(antigen) == "equivocal":
            del facts[antigen]
    return facts


def _atrophy(low_pg1: bool | None, ratio: Range, limit: Decimal) -> bool | None:
    if low_pg1 is False:
        return False
    low_ratio = ratio.at_most(limit)
    return low_ratio and low_pg1

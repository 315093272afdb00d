"""What a blood result means: which values count, the ratio, and H. pylori status."""

import re
from collections.abc import Mapping
from decimal import Decimal

from scoring.rules.cai import HP_POSITIVE_EIU
from scoring.rules.choices import ticked
from scoring.rules.ranges import Range, measurement

Inputs = Mapping[str, str]

MARKERS = ("pg1", "pg2", "pg_ratio", "g17", "hp_igg", "hp_igg_other", "hp_status")
G17_PMOL_PER_PG = Decimal("0.4766")
HIGHEST_VALUE = Decimal(10_000)
KIT_POSITIVE_EIU = Decimal(30)
RATIO_TOLERANCE = Decimal("0.1")
UNUSUAL_ABOVE = {"pg1": Decimal(600), "pg2": Decimal(120), "g17": Decimal(100)}
UNUSUAL_RATIO = Decimal(100)
UNUSUAL = frozenset({*(f"{name}_high" for name in UNUSUAL_ABOVE), "pg_ratio_high", "pg2_above_pg1"})
_PLACEHOLDER = re.compile(r"0+(\.0*)?|9{3,}(\.(9*0*))?")
ACID_SUPPRESSANT_DAYS = 14
BLOOD_JOINS_WITHIN_DAYS = 90

# Question: (the answer that spoils a sample, the results that it spoils).
SPOILED_BY = {
    "acid_suppressant": ("yes", ("pg1", "pg2", "pg_ratio", "g17")),
    "fasting": ("no", ("g17",)),
    "g17_delayed": ("yes", ("g17",)),
}


def has_blood(inputs: Inputs) -> bool:
    return not inputs.keys().isdisjoint(MARKERS)


def reported(inputs: Inputs) -> set[str]:
    """The markers that the laboratory has reported on, directly or through others."""
    found = inputs.keys() & MARKERS
    if "pg1" in found and "pg2" in found:
        found.add("pg_ratio")
    if "hp_igg" in found or "hp_igg_other" in found:
        found.add("hp_status")
    return found


def is_placeholder(result: str) -> bool:
    """Exactly 0, or all nines from 999 up, which a program writes when it has no result."""
    return bool(_PLACEHOLDER.fullmatch(result))


def placeholders(inputs: Inputs) -> list[str]:
    """The results that came as placeholders, and that are still not known."""
    return [name for name in ticked(inputs.get("placeholders")) if name not in inputs]


def without_stale_ratio(held: Inputs, new: Inputs) -> dict[str, str]:
    """What is held, less a printed ratio that was worked out from a pepsinogen now replaced."""
    is_stale = any(
        name in held and name in new and measurement(held[name]) != measurement(new[name])
        for name in ("pg1", "pg2")
    )
    return {name: held[name] for name in held if not (is_stale and name == "pg_ratio")}


def spoilers(inputs: Inputs) -> list[str]:
    """The questions whose answers set results aside."""
    return [name for name, (answer, _) in SPOILED_BY.items() if inputs.get(name) == answer]


def set_aside(inputs: Inputs) -> set[str]:
    return {marker for name in spoilers(inputs) for marker in SPOILED_BY[name][1]}


def ratio(inputs: Inputs) -> Range:
    """From I and II when both are plain; else the lab's printed ratio; else from their bounds."""
    computed = measurement(inputs.get("pg1")).over(measurement(inputs.get("pg2")))
    printed = inputs.get("pg_ratio")
    if not printed or computed.is_exact:
        return computed
    # The laboratory's program may have divided a placeholder.
    return measurement(printed) if {"pg1", "pg2"}.isdisjoint(placeholders(inputs)) else computed


def ratio_disagrees(inputs: Inputs) -> bool:
    """Whether the printed ratio is further from I/II than the tolerance and its own rounding."""
    text = inputs.get("pg_ratio")
    if not text:
        return False
    printed = measurement(text)
    computed = measurement(inputs.get("pg1")).over(measurement(inputs.get("pg2")))
    least, most = computed.low * (1 - RATIO_TOLERANCE), computed.high * (1 + RATIO_TOLERANCE)
    if least < printed.low < most:
        return False
    rounding = Decimal(5).scaleb(-len(text.partition(".")[2]) - 1)
    allowed = Range(min(least, computed.low - rounding), max(most, computed.high + rounding))
    return not printed.overlaps(allowed)


def hp_status(inputs: Inputs) -> str | None:
    """A titre in EIU decides. Otherwise the lab's word and the kit's cut-off must not differ."""
    if titre := inputs.get("hp_igg"):
        return _status(measurement(titre).at_least(HP_POSITIVE_EIU))
    verdicts = {inputs.get("hp_status")}
    if (titre := inputs.get("hp_igg_other")) and (cut_off := inputs.get("hp_cut_off")):
        verdicts.add(_status(measurement(titre).at_least(Decimal(cut_off))))
    verdicts.discard(None)
    return verdicts.pop() if verdicts in ({"positive"}, {"negative"}) else None


def _status(is_positive: bool | None) -> str | None:
    return None if is_positive is None else "positive" if is_positive else "negative"


def hp_is_borderline(inputs: Inputs) -> bool:
    """Positive by the kit's own limit, yet not known to reach the study's."""
    titre = measurement(inputs.get("hp_igg"))
    return KIT_POSITIVE_EIU <= titre.low < HP_POSITIVE_EIU


def may_be_swapped(inputs: Inputs) -> bool:
    return measurement(inputs.get("pg2")).low > measurement(inputs.get("pg1")).high


def unusual_values(inputs: Inputs, its_ratio: object = None) -> list[str]:
    """Results that are real in a few people, and more often a slip. Pass the ratio if known."""
    found = [
        f"{name}_high"
        for name, limit in UNUSUAL_ABOVE.items()
        if measurement(inputs.get(name)).low > limit
    ]
    if may_be_swapped(inputs):
        found.append("pg2_above_pg1")
    if (its_ratio if isinstance(its_ratio, Range) else ratio(inputs)).low > UNUSUAL_RATIO:
        found.append("pg_ratio_high")
    return found

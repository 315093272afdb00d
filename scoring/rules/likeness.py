"""Which people the rules cannot tell apart, so that a large file scores each such group once."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Hashable, Iterable
from decimal import Decimal
from functools import lru_cache
from operator import call

from scoring.rules import blood
from scoring.rules.blood import Inputs
from scoring.rules.cai import HP_POSITIVE_EIU, OLDEST, YOUNGEST
from scoring.rules.facts import AMOUNTS_SMOKED, ATROPHY_PG1, ATROPHY_RATIO
from scoring.rules.model import Bands, Model
from scoring.rules.ranges import ZERO, Range, measurement

# What the rules compare each number with, besides the bands of their models.
_LIMITS: dict[str, tuple[Decimal, ...]] = {
    "age": (Decimal(YOUNGEST), Decimal(OLDEST)),
    "pg1": (ATROPHY_PG1, blood.UNUSUAL_ABOVE["pg1"]),
    "pg2": (blood.UNUSUAL_ABOVE["pg2"],),
    "pg_ratio": (*ATROPHY_RATIO.values(), blood.UNUSUAL_RATIO),
    "g17": (blood.UNUSUAL_ABOVE["g17"],),
    "hp_igg": (blood.KIT_POSITIVE_EIU, HP_POSITIVE_EIU),
    "hp_igg_other": (),
    **dict.fromkeys(AMOUNTS_SMOKED, (ZERO,)),
}


class Likeness:
    """Gives the same key only to inputs that have the same assessment and the same model results.

    A number counts by its place among its limits, and any other input by its text.
    """

    def __init__(self, names: Collection[str], models: Iterable[Model]) -> None:
        """`names` are all the inputs that an assessment may read."""
        limits = {name: set(found) for name, found in _LIMITS.items()}
        by_text = set(names) - limits.keys()
        for term in (term for model in models for term in model.terms):
            if isinstance(term, Bands) and term.input not in by_text:
                ends = (end for band, _value in term.values for end in (band.low, band.high))
                limits.setdefault(term.input, set()).update(ends)
            else:
                by_text.add(term.input)
        self._by_text, self._by_place = tuple(by_text), tuple(limits)
        self._places = [_places_among(sorted(found)) for found in limits.values()]
        self._ratio_limits = None if "pg_ratio" in by_text else sorted(limits["pg_ratio"])

    def key(self, inputs: Inputs) -> Hashable:
        ratio = blood.ratio(inputs)
        return (
            *map(inputs.get, self._by_text),
            *map(call, self._places, map(inputs.get, self._by_place)),
            ratio if self._ratio_limits is None else _place(self._ratio_limits, ratio),
            blood.may_be_swapped(inputs),
            "hp_igg_other" in inputs and blood.hp_status(inputs),
            "remark" in inputs,
        )


def _places_among(limits: list[Decimal]) -> Callable[[str | None], Hashable]:
    return lru_cache(maxsize=65536)(lambda text: text and _place(limits, measurement(text)))


def _place(limits: list[Decimal], value: Range) -> Hashable:
    """Equal for values that lie below, on and above the same limits."""
    low, high, low_open, high_open = value
    place = bisect_left(limits, low) + bisect_right(limits, low)
    if low is high:
        return place
    return place, bisect_left(limits, high) + bisect_right(limits, high), low_open, high_open

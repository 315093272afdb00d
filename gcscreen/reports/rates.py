"""Rates with their intervals, from the counts that a viewer may know."""

from collections.abc import Callable
from typing import Any

from gcscreen.reports import indicators as who
from gcscreen.reports import small_counts
from gcscreen.reports.census import HIDDEN, Census
from gcscreen.reports.groups import Group, having
from scoring.evaluation import (
    Estimate,
    Figure,
    Reason,
    Withheld,
    observed_over_expected,
    proportion,
)
from scoring.rules.study import PUBLISHED


def estimate(census: Census, count: int, total: int, unit: who.Unit = "percent") -> Figure:
    if not census.can_estimate_from(count):
        return HIDDEN
    share = _share(count, total)
    if census.is_rounded:
        parts, wholes = small_counts.ends(count), small_counts.ends(total)
        share = _widened(share, _share(parts[0], wholes[1]), _share(parts[1], wholes[0]))
    return _in_unit(share, unit)


def ratio_to_expected(census: Census, observed: int, expected: float) -> Figure:
    if not census.can_estimate_from(observed):
        return HIDDEN
    ratio = observed_over_expected(observed, expected)
    if census.is_rounded:
        ends = small_counts.ends(observed)
        return _widened(ratio, *(observed_over_expected(each, expected) for each in ends))
    return ratio


def expected_cancers(count: Callable[[Group], Any]) -> Any:
    """The sum of the published prevalence over the scoped, as a number or an array like `count`."""
    return sum(
        count(who.VERIFIED & having(tier=tier)) * study.prevalence
        for tier, study in PUBLISHED.items()
    )


def _share(count: int, total: int) -> Figure:
    # Rounding, or a save between two queries, can put a part above its whole.
    return proportion(min(count, total), total)


def _widened(figure: Figure, least: Figure, most: Figure) -> Figure:
    """The interval stretched over all that the rounded counts could have been."""
    if isinstance(figure, Estimate) and isinstance(least, Estimate) and isinstance(most, Estimate):
        return Estimate(figure.estimate, least.low, most.high)
    return HIDDEN


def _in_unit(share: Figure, unit: who.Unit) -> Figure:
    if isinstance(share, Withheld) or unit == "percent":
        return share
    if unit == "per_thousand":
        return Estimate(1000 * share.estimate, 1000 * share.low, 1000 * share.high)
    if not share.estimate:
        return Withheld(Reason.NO_CASES)
    return Estimate(1 / share.estimate, 1 / share.high, 1 / share.low)

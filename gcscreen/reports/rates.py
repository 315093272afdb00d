"""Rates with their intervals, from the counts that a viewer may know."""

from collections.abc import Callable
from typing import Any

from gcscreen.reports import indicators as who
from gcscreen.reports.census import HIDDEN, Census
from gcscreen.reports.groups import Group, having
from scoring.evaluation import Estimate, Figure, Reason, Withheld, observed_over_expected
from scoring.rules.study import PUBLISHED


def estimate(census: Census, count: int, total: int, unit: who.Unit = "percent") -> Figure:
    return in_unit(census.share(count, total), unit)


def in_unit(share: Figure, unit: who.Unit) -> Figure:
    if isinstance(share, Withheld) or unit == "percent":
        return share
    if unit == "per_thousand":
        return Estimate(1000 * share.estimate, 1000 * share.low, 1000 * share.high)
    if not share.estimate:
        return Withheld(Reason.NO_CASES)
    return Estimate(1 / share.estimate, 1 / share.high, 1 / share.low)


def expected_cancers(count: Callable[[Group], Any]) -> Any:
    """The sum of the published prevalence over the scoped, as a number or an array like `count`."""
    return sum(
        count(who.VERIFIED & having(tier=tier)) * study.prevalence
        for tier, study in PUBLISHED.items()
    )


def ratio_to_expected(census: Census, observed: int, expected: float) -> Figure:
    if not census.can_estimate_from(observed):
        return HIDDEN
    return observed_over_expected(observed, expected)

"""Rates with their intervals."""

from collections.abc import Callable
from typing import Any

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import Group, having
from scoring.evaluation import (
    Estimate,
    Figure,
    Reason,
    Withheld,
    proportion,
)
from scoring.rules.study import PUBLISHED


def estimate(count: int, total: int, unit: figures.Unit = "percent") -> Figure:
    # A save between two queries can put a part above its whole.
    return _in_unit(proportion(min(count, total), total), unit)


def expected_cancers(count: Callable[[Group], Any]) -> Any:
    """The sum of the published prevalence over the scoped, as a number or an array like `count`."""
    return sum(
        count(who.VERIFIED & having(tier=tier)) * study.prevalence
        for tier, study in PUBLISHED.items()
    )


def _in_unit(share: Figure, unit: figures.Unit) -> Figure:
    if isinstance(share, Withheld) or unit == "percent":
        return share
    if unit == "per_thousand":
        return Estimate(1000 * share.estimate, 1000 * share.low, 1000 * share.high)
    if not share.estimate:
        return Withheld(Reason.NO_CASES)
    return Estimate(1 / share.estimate, 1 / share.high, 1 / share.low)

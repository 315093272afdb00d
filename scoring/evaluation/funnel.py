"""Observed over expected cancers, and the funnel plot that compares clinics by it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import gammaincinv, pdtr, pdtrik

from scoring.evaluation.counts import Floats
from scoring.evaluation.figures import Estimate, Figure, Reason, Withheld


@dataclass(frozen=True)
class FunnelLimits:
    """The ratios between which `coverage` of clinics fall by chance alone."""

    coverage: float
    expected: list[float]
    low: list[float]
    high: list[float]


def observed_over_expected(observed: int, expected: float) -> Figure:
    """The ratio with its exact Poisson interval."""
    if expected <= 0:
        return Withheld(Reason.NO_DENOMINATOR)
    low = float(gammaincinv(observed, 0.025)) if observed else 0.0
    high = float(gammaincinv(observed + 1, 0.975))
    return Estimate(observed / expected, low / expected, high / expected)


def funnel_limits(expected: ArrayLike, coverage: float = 0.95) -> FunnelLimits:
    """Exact Poisson limits around a ratio of 1, for expected counts above zero.

    They are interpolated between whole counts so that the funnel is smooth.
    """
    mean = np.asarray(expected, dtype=float)
    tail = (1 - coverage) / 2
    low = np.maximum(_quantile(tail, mean), 0) / mean
    # Mirrors the lower limit: a count lies above it only if one so high has a chance below `tail`.
    high = (_quantile(1 - tail, mean) + 1) / mean
    return FunnelLimits(coverage, mean.tolist(), low.tolist(), high.tolist())


def _quantile(probability: float, mean: Floats) -> Floats:
    count = np.ceil(pdtrik(probability, mean))
    count = np.where(pdtr(0, mean) >= probability, 0, count)
    at, before = pdtr(count, mean), np.where(count > 0, pdtr(np.maximum(count - 1, 0), mean), 0)
    return np.asarray(count - (at - probability) / (at - before))

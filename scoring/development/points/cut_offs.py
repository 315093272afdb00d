"""Choosing where to cut a marker or a score."""

from itertools import combinations

import numpy as np
from scipy.special import xlogy

from scoring.evaluation.counts import Counts, Floats

QUANTILE_BANDS = 20


def merge_by_prevalence(cases: Floats, controls: Floats, groups: int) -> list[int]:
    """Merges neighbouring bands into the groups that lose least likelihood.

    Returns the band that starts each group after the first. Every group holds cases and controls,
    so there may be fewer groups than asked for.
    """

    def likelihood(starts: tuple[int, ...]) -> float:
        merged = np.add.reduceat([cases, controls], [0, *starts], axis=1)
        return float(xlogy(merged, merged / merged.sum(axis=0)).sum()) if merged.all() else -np.inf

    for cuts in range(groups - 1, 0, -1):
        best = max(combinations(range(1, len(cases)), cuts), key=likelihood, default=None)
        if best and likelihood(best) > -np.inf:
            return list(best)
    return []


def marker_cut_offs(values: Floats, counts: Counts, groups: int) -> list[float]:
    """Cuts the controls into 20 equal bands, and merges those of like prevalence.

    The paper takes logarithms first, which leaves quantiles where they are.
    """
    known = np.isfinite(values)
    values, cases, controls = (
        values[known],
        counts.weighted_cases[known],
        counts.weighted_controls[known],
    )
    if not controls.any():
        return []
    shares = np.arange(1, QUANTILE_BANDS) / QUANTILE_BANDS
    quantiles = np.quantile(values, shares, weights=controls, method="inverted_cdf")
    edges = np.unique([float(f"{quantile:.3g}") for quantile in quantiles])
    band = np.searchsorted(edges, values, side="right")
    ill, well = (np.bincount(band, people).astype(float) for people in (cases, controls))
    return [float(edges[start - 1]) for start in merge_by_prevalence(ill, well, groups)]


def tier_cut_offs(scores: Floats, cases: Floats, controls: Floats) -> list[int]:
    """Where the medium tier starts, by Youden's index, and the high tier, by prevalence."""
    seen = cases + controls > 0
    levels, level = np.unique(scores[seen], return_inverse=True)
    ill, well = (np.bincount(level, people[seen]).astype(float) for people in (cases, controls))
    medium = int((well.cumsum() / well.sum() - ill.cumsum() / ill.sum())[:-1].argmax()) + 1
    high = merge_by_prevalence(ill[medium:], well[medium:], groups=2)
    return [int(levels[medium + step]) for step in (0, *high)]

"""ROC curves, their areas and DeLong's tests. A higher score means a higher risk."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scoring.evaluation.counts import Counts, Floats, divide
from scoring.evaluation.figures import Z_95, Difference, Estimate, Reason, Withheld, z_test


@dataclass(frozen=True)
class Auc(Estimate):
    standard_error: float


@dataclass(frozen=True)
class RocCurve:
    """A point per cut-off (positive at or above it), from (0, 0) at infinity to (1, 1)."""

    cut_offs: list[float]
    false_positive_rate: list[float]
    sensitivity: list[float]


class Ranking:
    """The rows of a table grouped by score, so that ties count once."""

    def __init__(self, scores: ArrayLike) -> None:
        values = np.asarray(scores, dtype=float)
        self._order = np.argsort(values, kind="stable")
        self.levels, self._starts = np.unique(values[self._order], return_index=True)
        self.level_of_row = np.searchsorted(self.levels, values)

    def totals(self, people: Floats) -> Floats:
        return np.add.reduceat(people[..., self._order], self._starts, axis=-1)

    def share_below(self, people: Floats) -> Floats:
        """For each row, the share of these people with a lower score; a tie counts half."""
        totals = self.totals(people)
        below = totals.cumsum(axis=-1) - totals / 2
        return divide(below, totals.sum(axis=-1, keepdims=True), np.nan)[..., self.level_of_row]

    def area(self, cases: Floats, controls: Floats) -> Floats:
        return divide((cases * self.share_below(controls)).sum(axis=-1), cases.sum(axis=-1), np.nan)

    def curve(self, cases: Floats, controls: Floats) -> RocCurve:
        def share_at_or_above(people: Floats) -> list[float]:
            running = self.totals(people)[::-1].cumsum()
            return [0.0, *(running / running[-1]).tolist()]

        cut_offs = [math.inf, *self.levels[::-1].tolist()]
        return RocCurve(cut_offs, share_at_or_above(controls), share_at_or_above(cases))


def roc_curve(counts: Counts, scores: ArrayLike) -> RocCurve | Withheld:
    if withheld := counts.incomparable():
        return withheld
    return Ranking(scores).curve(counts.weighted_cases, counts.weighted_controls)


def auc(counts: Counts, scores: ArrayLike) -> Auc | Withheld:
    if withheld := _too_few(counts):
        return withheld
    area, influence = _delong(counts, scores)
    error = math.sqrt(counts.variance(*influence))
    return Auc(area, max(area - Z_95 * error, 0.0), min(area + Z_95 * error, 1.0), error)


def compare_paired(counts: Counts, first: ArrayLike, second: ArrayLike) -> Difference | Withheld:
    """DeLong's test of two scores on the same people: a row per pair of scores."""
    if withheld := _too_few(counts):
        return withheld
    first_area, first_influence = _delong(counts, first)
    second_area, second_influence = _delong(counts, second)
    return z_test(first_area - second_area, counts.variance(*(first_influence - second_influence)))


def compare_independent(first: Auc | Withheld, second: Auc | Withheld) -> Difference | Withheld:
    """The test of two cohorts' areas, such as the local one against the published one."""
    if isinstance(first, Withheld):
        return first
    if isinstance(second, Withheld):
        return second
    variance = first.standard_error**2 + second.standard_error**2
    return z_test(first.estimate - second.estimate, variance)


def _too_few(counts: Counts) -> Withheld | None:
    alone = min(counts.cases.sum(), counts.controls.sum()) < 2
    return counts.incomparable() or (Withheld(Reason.NO_VARIANCE) if alone else None)


def _delong(counts: Counts, scores: ArrayLike) -> tuple[float, Floats]:
    """The area, and the influence on it of a case and of a control in each row."""
    ranking = Ranking(scores)
    cases, controls = counts.weighted_cases, counts.weighted_controls
    area = min(float(ranking.area(cases, controls)), 1.0)

    def influence(placements: Floats, weighted: Floats, scoped: Floats) -> Floats:
        bessel = math.sqrt(scoped.sum() / (scoped.sum() - 1))
        return (placements - area) * bessel / float(weighted.sum())

    of_cases = influence(ranking.share_below(controls), cases, counts.cases)
    of_controls = influence(1 - ranking.share_below(cases), controls, counts.controls)
    return area, np.array([of_cases, of_controls])

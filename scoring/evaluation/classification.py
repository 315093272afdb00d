"""Accuracy of a yes-or-no test, weighted for who was scoped."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scoring.evaluation.counts import Counts, Flags, Floats, divide
from scoring.evaluation.figures import Z_95, Estimate, Figure, Reason, Withheld, wilson


@dataclass(frozen=True)
class Accuracy:
    sensitivity: Figure
    specificity: Figure
    ppv: Figure
    npv: Figure
    accuracy: Figure
    lr_positive: Figure
    lr_negative: Figure


@dataclass(frozen=True, eq=False)
class Share:
    """Among some cells, the weighted share in others. Each pair flags rows of cases, controls."""

    counts: Counts
    hits: tuple[Flags, Flags]
    among: tuple[Flags, Flags]

    def total(self, cells: tuple[Flags, Flags]) -> Floats:
        return self.counts.weighted_cases @ cells[0] + self.counts.weighted_controls @ cells[1]

    @property
    def value(self) -> Floats:
        return np.minimum(divide(self.total(self.hits), self.total(self.among), np.nan), 1)

    @property
    def influence(self) -> Floats:
        return (np.array(self.hits) - self.value * np.array(self.among)) / self.total(self.among)


def shares(counts: Counts, positive: Flags) -> dict[str, Share]:
    negative, everyone, nobody = ~positive, np.ones_like(positive), np.zeros_like(positive)
    return {
        "sensitivity": Share(counts, (positive, nobody), (everyone, nobody)),
        "specificity": Share(counts, (nobody, negative), (nobody, everyone)),
        "ppv": Share(counts, (positive, nobody), (positive, positive)),
        "npv": Share(counts, (nobody, negative), (negative, negative)),
        "accuracy": Share(counts, (positive, negative), (everyone, everyone)),
    }


def accuracy(counts: Counts, positive: ArrayLike) -> Accuracy:
    """`positive` says, for each row, whether the test is positive: `scores >= cut_off`."""
    flags = np.asarray(positive, dtype=bool)
    test, reversed_test = shares(counts, flags), shares(counts, ~flags)
    return Accuracy(
        sensitivity=_proportion(test["sensitivity"], Reason.NO_CASES),
        specificity=_proportion(test["specificity"], Reason.NO_CONTROLS),
        ppv=_proportion(test["ppv"]),
        npv=_proportion(test["npv"]),
        accuracy=_proportion(test["accuracy"]),
        lr_positive=_ratio(test["sensitivity"], reversed_test["specificity"]),
        lr_negative=_ratio(reversed_test["sensitivity"], test["specificity"]),
    )


def _proportion(share: Share, if_empty: Reason = Reason.NO_DENOMINATOR) -> Figure:
    """Wilson's interval at the sample size that would give the weighted estimate's variance."""
    counts = share.counts
    if withheld := counts.unverified(share.among[0] | share.among[1]):
        return withheld
    value = float(share.value)
    if math.isnan(value):
        return Withheld(if_empty)
    variance = counts.variance(*share.influence)
    if 0 < value < 1 and variance > 0:
        return wilson(value, value * (1 - value) / variance)
    scoped = counts.cases * share.among[0] + counts.controls * share.among[1]
    kish_size = (scoped @ counts.weights) ** 2 / (scoped @ counts.weights**2)
    return wilson(value, float(kish_size))


def _ratio(of_cases: Share, of_controls: Share) -> Figure:
    """A likelihood ratio, with its interval on the log scale (Simel 1991)."""
    counts = of_cases.counts
    if withheld := counts.incomparable():
        return withheld
    top, bottom = float(of_cases.value), float(of_controls.value)
    if bottom == 0:
        return Withheld(Reason.NO_DENOMINATOR)
    if top == 0:
        # The log scale has no room for zero, so bound the ratio by its parts' own limits.
        upper, lower = _proportion(of_cases), _proportion(of_controls)
        assert isinstance(upper, Estimate) and isinstance(lower, Estimate)
        return Estimate(0.0, 0.0, upper.high / lower.low)
    variance = counts.variance(*(of_cases.influence / top - of_controls.influence / bottom))
    ratio, factor = top / bottom, math.exp(Z_95 * math.sqrt(variance))
    return Estimate(ratio, ratio / factor, ratio * factor)

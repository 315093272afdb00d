"""How well predicted risks, such as the published prevalences, match what was found."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import chdtrc, xlogy

from scoring.evaluation.counts import Counts, Floats, divide
from scoring.evaluation.figures import Figure, Reason, Withheld, proportion

_NOBODY = Withheld(Reason.NO_DENOMINATOR)


@dataclass(frozen=True)
class CalibrationGroup:
    label: str
    scoped: int
    cancers: int
    predicted: float
    observed: Figure


@dataclass(frozen=True)
class ChiSquared:
    statistic: float
    degrees_of_freedom: int
    p: float


@dataclass(frozen=True)
class Calibration:
    groups: list[CalibrationGroup]
    brier: float | Withheld
    discrimination_slope: float | Withheld
    r_squared: float | Withheld
    hosmer_lemeshow: ChiSquared | Withheld


def calibration(
    counts: Counts, risks: ArrayLike, groups: ArrayLike | None = None, *, fitted: bool = False
) -> Calibration:
    """`risks` and `groups` hold a value per row; the groups default to the tiers.

    `fitted` says that the risks came from these same people, which costs two degrees of freedom.
    """
    risk = np.asarray(risks, dtype=float)
    labels = counts.tiers if groups is None else np.asarray(groups)
    present = dict.fromkeys(labels[counts.people > 0].tolist())
    measured = [_group(counts, risk, labels == label, str(label)) for label in present]
    summaries = [group for group, _ in measured]
    empty = not (counts.cases + counts.controls).any()
    if withheld := counts.unverified() or (_NOBODY if empty else None):
        return Calibration(summaries, withheld, withheld, withheld, withheld)
    overall = overall_fit(counts, risk)
    terms = [term for _, term in measured if term is not None]
    statistic, freedom = sum(terms), len(terms) - 2 * fitted
    return Calibration(
        summaries,
        float(overall["brier"]),
        counts.incomparable() or float(overall["discrimination_slope"]),
        counts.incomparable() or float(overall["r_squared"]),
        ChiSquared(statistic, freedom, float(chdtrc(freedom, statistic)))
        if freedom > 0
        else Withheld(Reason.NO_VARIANCE),
    )


def overall_fit(counts: Counts, risk: Floats) -> dict[str, Floats]:
    """The Brier score, the discrimination slope and Cox and Snell's R squared."""
    cases, controls = counts.weighted_cases, counts.weighted_controls
    all_cases, all_controls = cases.sum(axis=-1), controls.sum(axis=-1)
    people = all_cases + all_controls
    prevalence = divide(all_cases, people)
    null = xlogy(all_cases, prevalence) + xlogy(all_controls, 1 - prevalence)
    likelihood = (xlogy(cases, risk) + xlogy(controls, 1 - risk)).sum(axis=-1)
    return {
        "brier": divide(cases @ (1 - risk) ** 2 + controls @ risk**2, people, np.nan),
        "discrimination_slope": divide(cases @ risk, all_cases, np.nan)
        - divide(controls @ risk, all_controls, np.nan),
        "r_squared": 1 - np.exp(2 * divide(null - likelihood, people, np.nan)),
    }


def risk_groups(counts: Counts, risks: ArrayLike, number: int = 10) -> NDArray[np.intp]:
    """Hosmer and Lemeshow's groups: equal shares of people by risk, with ties kept together."""
    risk = np.asarray(risks, dtype=float)
    people = counts.weighted_cases + counts.weighted_controls
    shares = np.arange(1, number) / number - 1e-12
    return np.searchsorted(np.quantile(risk, shares, weights=people, method="inverted_cdf"), risk)


def _group(
    counts: Counts, risk: Floats, rows: NDArray[np.bool_], label: str
) -> tuple[CalibrationGroup, float | None]:
    """A group, and its term of the Hosmer-Lemeshow statistic.

    Both use Kish's effective size, which is the number scoped when the group lies in one tier.
    """
    scoped = (counts.cases + counts.controls) * rows
    cancers, people = int(counts.cases @ rows), float(scoped @ counts.weights)
    if people == 0:
        predicted = float(np.average(risk, weights=counts.people * rows))
        return CalibrationGroup(label, 0, 0, predicted, counts.unverified(rows) or _NOBODY), None
    size = people**2 / float(scoped @ counts.weights**2)
    observed = min(float(counts.weighted_cases @ rows) / people, 1.0)
    predicted = float((scoped * counts.weights) @ risk) / people
    figure = counts.unverified(rows) or proportion(observed * size, size)
    spread = predicted * (1 - predicted)
    term = size * (observed - predicted) ** 2 / spread if spread else None
    return CalibrationGroup(label, int(scoped.sum()), cancers, predicted, figure), term

"""The bootstrap, drawn on the table of counts: resampling people is one multinomial draw."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scoring.evaluation.classification import shares
from scoring.evaluation.counts import Counts, Floats, divide
from scoring.evaluation.figures import Estimate, Reason, Withheld
from scoring.evaluation.goodness_of_fit import overall_fit
from scoring.evaluation.roc import Ranking

SAMPLES = 1000


@dataclass(frozen=True)
class Resampled(Estimate):
    """The mean over the samples, their 2.5th and 97.5th percentiles and standard deviation."""

    standard_deviation: float


def bootstrap(
    counts: Counts,
    scores: ArrayLike,
    cut_off: float,
    risks: ArrayLike | None = None,
    *,
    samples: int = SAMPLES,
    seed: int = 0,
) -> dict[str, Resampled | Withheld] | Withheld:
    """`auc` and the fields of `Accuracy`; with `risks`, also those of `overall_fit`."""
    if withheld := counts.incomparable():
        return withheld
    drawn = resample(counts, samples, np.random.default_rng(seed))
    positive = np.asarray(scores, dtype=float) >= cut_off
    figures = {"auc": Ranking(scores).area(drawn.weighted_cases, drawn.weighted_controls)}
    figures |= {name: share.value for name, share in shares(drawn, positive).items()}
    sensitivity, specificity = figures["sensitivity"], figures["specificity"]
    figures["lr_positive"] = divide(sensitivity, 1 - specificity, np.nan)
    figures["lr_negative"] = divide(1 - sensitivity, specificity, np.nan)
    if risks is not None:
        figures |= overall_fit(drawn, np.asarray(risks, dtype=float))
    return {name: summarise(values) for name, values in figures.items()}


def resample(counts: Counts, samples: int, random: np.random.Generator) -> Counts:
    """The table with a leading axis of samples. The unscoped are drawn too, so weights vary."""
    # The others matter only through their tier's weight, so one draw serves a whole tier.
    leads_tier = np.zeros(len(counts.tiers))
    leads_tier[np.unique(counts.tiers, return_index=True)[1]] = 1
    others = counts.tier_total(np.array([counts.set_aside, counts.unscoped])) * leads_tier
    cells = np.array([counts.cases, counts.controls, *others])
    filled, people = cells > 0, cells.sum()
    drawn = np.zeros((samples, *cells.shape))
    drawn[:, filled] = random.multinomial(round(people), cells[filled] / people, size=samples)
    return Counts(drawn[:, 0], drawn[:, 1], drawn[:, 2], drawn[:, 3], counts.tiers)


def summarise(values: Floats) -> Resampled | Withheld:
    defined = values[np.isfinite(values)]
    if defined.size < max(values.size / 2, 2):
        return Withheld(Reason.NO_DENOMINATOR)
    low, high = np.quantile(defined, [0.025, 0.975]).tolist()
    return Resampled(float(defined.mean()), low, high, float(defined.std(ddof=1)))

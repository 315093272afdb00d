"""Validation by bootstrap: the paper's 1,000 samples, and Harrell's optimism of the AUC."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _
from scipy.special import expit

from scoring.development.points.cohort import OUTCOMES, Cohort, counts_of
from scoring.development.points.logistic import SeparationError, fit_logistic
from scoring.development.points.rule import Rule
from scoring.development.progress import Progress
from scoring.evaluation import Counts, Resampled, Withheld, bootstrap
from scoring.evaluation.resampling import resample
from scoring.evaluation.roc import Ranking

REFITS = 200


@dataclass(frozen=True)
class InternalValidation:
    """`optimism` is how much a rule's AUC falls from the sample it was fitted on to the cohort."""

    figures: dict[str, Resampled | Withheld]
    optimism: float | None


def validate(rule: Rule, cohort: Cohort, seed: int, progress: Progress) -> InternalValidation:
    # Near-equal risks share a row, which keeps 1,000 copies of the table small.
    log_odds = np.round(cohort.design @ rule.coefficients, 2)
    rows = cohort.cells.assign(score=rule.scores(cohort.design), log_odds=log_odds)
    cells = rows.groupby(["tier", "score", "log_odds"])[OUTCOMES].sum().reset_index()
    risks = expit(cells["log_odds"])
    figures = bootstrap(counts_of(cells), cells["score"], rule.cut_offs[0], risks, seed=seed)
    assert not isinstance(figures, Withheld), "selection has refused such data"
    return InternalValidation(figures, _optimism(cohort, seed, progress))


def _optimism(cohort: Cohort, seed: int, progress: Progress) -> float | None:
    random, design, falls = np.random.default_rng(seed), cohort.design, []
    for done in range(REFITS):
        drawn = resample(cohort.counts, 1, random)
        cells = (getattr(drawn, outcome)[0] for outcome in OUTCOMES)
        sample = Counts(**dict(zip(OUTCOMES, cells, strict=True)), tiers=drawn.tiers)
        progress(_("Bootstrap"), done + 1, REFITS)
        try:
            rule = Rule.derive(fit_logistic(sample, design).coefficients, sample, design)
        except SeparationError:
            continue
        ranking = Ranking(rule.scores(design))
        own, new = (
            ranking.area(each.weighted_cases, each.weighted_controls)
            for each in (sample, cohort.counts)
        )
        falls.append(own - new)
    return float(np.mean(falls)) if len(falls) >= REFITS / 2 else None

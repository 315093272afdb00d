"""Choosing the penalty by cross-validation, and predicting each person from all the others."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from scoring.development.cox.follow_up import FollowUp, concordance
from scoring.development.cox.solver import centres, coefficients_at, lasso_path
from scoring.development.progress import Progress, silent
from scoring.evaluation.counts import Floats
from scoring.problems import Problem

FOLDS = 10


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """A value per penalty, largest first; `path` has a row of coefficients for each."""

    penalties: Floats
    path: Floats
    concordance: Floats
    standard_error: Floats

    @property
    def best(self) -> int:
        return int(self.concordance.argmax())

    @property
    def chosen(self) -> int:
        """The largest penalty within one standard error of the best."""
        floor = self.concordance[self.best] - self.standard_error[self.best]
        return int((self.concordance >= floor).argmax())


def draw_folds(follow_up: FollowUp, seed: int) -> NDArray[np.intp]:
    """A fold for each row. People are dealt out cases first, so that every fold has cases."""
    is_case = follow_up.is_case
    if is_case.sum() < FOLDS:
        message = _(
            "Cross-validation needs at least %(needed)d events, and there are %(found)d. "
            "Give a penalty instead."
        )
        raise Problem(message % {"needed": FOLDS, "found": is_case.sum()})
    dealing_order = np.lexsort((np.random.default_rng(seed).random(len(is_case)), ~is_case))
    return (dealing_order.argsort() % FOLDS)[follow_up.person]


def cross_validate(
    values: Floats, follow_up: FollowUp, folds: NDArray[np.intp], progress: Progress = silent
) -> CrossValidation:
    penalties, path = lasso_path(values, follow_up)
    by_fold, sizes = [], []
    for fold in range(FOLDS if len(penalties) else 0):
        held = folds == fold
        fitted = lasso_path(values[~held], follow_up[~held], penalties)[1]
        scores = concordance(follow_up[held], values[held] @ fitted.T)
        if len(scores) and np.isfinite(scores).all():
            by_fold.append(scores)
            sizes.append(follow_up.weight[held].sum())
        progress(_("Cross-validation"), fold + 1, FOLDS)
    if len(by_fold) < 2:
        raise Problem(_("Too few people to cross-validate. Give a penalty instead."))
    solved = min(map(len, by_fold))
    table = np.array([scores[:solved] for scores in by_fold])
    mean = np.average(table, axis=0, weights=sizes)
    variance = np.average((table - mean) ** 2, axis=0, weights=sizes) / (len(table) - 1)
    return CrossValidation(penalties[:solved], path[:solved], mean, np.sqrt(variance))


def leave_one_out(
    values: Floats, follow_up: FollowUp, penalty: float, progress: Progress = silent
) -> Floats:
    """Each row's linear predictor from a fit, at this penalty, that left its person out."""
    predictor = np.empty(len(values))
    centred = values - centres(values, follow_up)
    for person in range(follow_up.people):
        held = follow_up.person == person
        predictor[held] = centred[held] @ coefficients_at(values[~held], follow_up[~held], penalty)
        progress(_("Leave-one-out validation"), person + 1, follow_up.people)
    return predictor

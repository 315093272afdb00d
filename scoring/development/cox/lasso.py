"""Murphy's method from end to end."""

import math
from dataclasses import dataclass

import numpy as np

from scoring.development.cox.follow_up import baseline_survival, concordance
from scoring.development.cox.horizon import Discrimination, Horizon, discriminate
from scoring.development.cox.solver import centres, coefficients_at
from scoring.development.cox.study import Study
from scoring.development.cox.validation import (
    CrossValidation,
    cross_validate,
    draw_folds,
    leave_one_out,
)
from scoring.development.progress import Progress
from scoring.evaluation.counts import Floats


@dataclass(frozen=True)
class Options:
    """A test is positive above its threshold; the model's is a hazard relative to the average.

    The penalty defaults to cross-validation's, and the horizon and baseline threshold to medians.
    """

    penalty: float | None = None
    horizon: float | None = None
    time_unit: str = "years"
    threshold: float = 1.0
    baseline_threshold: float | None = None
    leave_one_out: bool = False
    seed: int = 0
    name: str = "Local Lasso Cox model"


@dataclass(frozen=True, eq=False)
class LassoCox:
    """`discrimination` may hold `model`, `leave_one_out` and `baseline`."""

    study: Study
    options: Options
    cross_validation: CrossValidation | None
    penalty: float
    coefficients: Floats
    centres: Floats
    concordance: float
    horizon: float
    baseline_survival: float
    baseline_threshold: float | None
    discrimination: dict[str, Discrimination]


def fit(study: Study, options: Options, progress: Progress) -> LassoCox:
    values, follow_up = study.values, study.follow_up
    penalty, chosen_by = options.penalty, None
    if penalty is None:
        chosen_by = cross_validate(values, follow_up, draw_folds(follow_up, options.seed), progress)
        penalty = float(chosen_by.penalties[chosen_by.chosen])
    coefficients, centre = coefficients_at(values, follow_up, penalty), centres(values, follow_up)
    predictor = (values - centre) @ coefficients

    scores = {"model": (predictor, math.log(options.threshold))}
    if options.leave_one_out:
        left_out = leave_one_out(values, follow_up, penalty, progress)
        scores["leave_one_out"] = left_out, math.log(options.threshold)
    baseline_threshold = options.baseline_threshold
    if study.baseline is not None:
        if baseline_threshold is None:
            baseline_threshold = float(np.median(study.baseline))
        scores["baseline"] = study.baseline, baseline_threshold
    # A prediction may use only what was known when follow-up began.
    at_entry = follow_up.first_rows[follow_up.person]
    tests = {name: (s[at_entry], s[at_entry] > limit) for name, (s, limit) in scores.items()}
    horizon = Horizon(follow_up, options.horizon or float(np.median(follow_up.stop)))
    is_wanted = options.horizon or horizon.is_usable
    return LassoCox(
        study=study,
        options=options,
        cross_validation=chosen_by,
        penalty=penalty,
        coefficients=coefficients,
        centres=centre,
        concordance=float(concordance(follow_up, predictor[:, None])[0]),
        horizon=horizon.time,
        baseline_survival=baseline_survival(follow_up, predictor, horizon.time),
        baseline_threshold=baseline_threshold,
        discrimination=discriminate(horizon, tests, options.seed, progress) if is_wanted else {},
    )

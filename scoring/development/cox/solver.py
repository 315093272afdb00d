"""The Lasso Cox path, by glmstar: glmnet's own Python port."""

import warnings

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _

from scoring.development.cox.follow_up import FollowUp
from scoring.evaluation.counts import Floats
from scoring.problems import Problem

GLMNET_TOLERANCE = 1e-7
# glmnet's tolerance is enough to rank penalties, but leaves the third decimal unsettled.
EXACT_TOLERANCE = 1e-13


def lasso_path(
    values: Floats,
    follow_up: FollowUp,
    penalties: Floats | None = None,
    tolerance: float = GLMNET_TOLERANCE,
) -> tuple[Floats, Floats]:
    """The penalties, largest first, and a row of coefficients for each in the columns' units."""
    try:
        from glmnet import CoxNet
        from glmnet.cox import CoxFamily
        from glmnet.paths.fastnet import FastNetControl
    except ImportError as error:
        message = _(
            'Lasso Cox needs the research extra. Install it with: pip install ".[research]"'
        )
        raise Problem(message) from error

    outcome = pd.DataFrame(vars(follow_up)).astype({"event": int})
    start = "start" if follow_up.start.any() else None
    solver = CoxNet(
        family=CoxFamily("breslow", event_id="stop", status_id="event", start_id=start),
        weight_id="weight",
        lambda_values=penalties,
        control=FastNetControl(thresh=tolerance),
    )
    with warnings.catch_warnings():
        # A path that stops converging is returned as far as it got; callers check its length.
        warnings.simplefilter("ignore")
        # Uncentred columns make the solver stop early, far from the answer.
        try:
            solver.fit(values - centres(values, follow_up), outcome)
        except IndexError:
            # How glmstar reports that it solved no penalty at all.
            return np.empty(0), np.empty((0, values.shape[1]))
    solved = np.isfinite(solver.lambda_values_)
    return solver.lambda_values_[solved], solver.coefs_[solved]


def coefficients_at(values: Floats, follow_up: FollowUp, penalty: float) -> Floats:
    # Leaving a person out can take away the only event, or the only difference.
    if not (follow_up.event.any() and np.ptp(values, axis=0).any()):
        return np.zeros(values.shape[1])
    solved, path = lasso_path(values, follow_up, np.array([penalty]), EXACT_TOLERANCE)
    if not len(solved):
        raise Problem(_("The fit did not converge. Use a larger penalty or fewer columns."))
    return np.array(path[0])


def centres(values: Floats, follow_up: FollowUp) -> Floats:
    return np.average(values, axis=0, weights=follow_up.weight)

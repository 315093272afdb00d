"""Weights that let a nested case-control sample stand for its cohort (Samuelsen 1997)."""

import numpy as np
from numpy.typing import NDArray

from scoring.development.cox.follow_up import FollowUp, RiskSets
from scoring.evaluation.counts import Floats


def inclusion_probabilities(
    sample: FollowUp,
    cohort: FollowUp,
    sample_strata: NDArray[np.str_],
    cohort_strata: NDArray[np.str_],
    controls_per_case: int,
) -> Floats:
    """For each row of the sample, the chance that its person was ever sampled.

    Every case is. Anyone else could be drawn whenever a case arose in their matching stratum
    while they were at risk.
    """
    log_missed = np.zeros(len(sample.stop))
    for stratum in np.unique(sample_strata):
        members, rows = cohort[cohort_strata == stratum], sample_strata == stratum
        sets, everyone = RiskSets(members), np.ones(len(members.stop))
        others = np.maximum(sets.at_risk(everyone) - 1, 1)
        missed = np.maximum(1 - controls_per_case / others, np.finfo(float).eps)
        running = np.append(0, (sets.events(everyone) * np.log(missed)).cumsum())
        entered, left = np.searchsorted(
            sets.times, [sample.start[rows], sample.stop[rows]], "right"
        )
        log_missed[rows] = running[left] - running[entered]
    as_control = -np.expm1(np.bincount(sample.person, log_missed))
    return np.where(sample.is_case, 1.0, as_control)[sample.person]

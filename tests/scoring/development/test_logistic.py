import numpy as np
from pytest import approx
from scipy.special import expit

from scoring.development.points.logistic import association_p, fit_logistic
from scoring.evaluation import Counts


def test_weighted_tests_keep_their_size_when_few_of_a_tier_are_scoped():
    """The second variable has no effect, so about 5% of its p-values should be below 0.05."""
    design = np.array([[1, 0, 0], [1, 0, 1], [1, 1, 0], [1, 1, 1]], dtype=float)
    risk, scoped = expit(design @ [-2.5, 1, 0]), np.array([0.1, 0.1, 0.8, 0.8])
    chances = np.concatenate([risk * scoped, (1 - risk) * scoped, 1 - scoped]) / 4
    p_values = []
    for cells in np.random.default_rng(0).multinomial(20_000, chances, size=400):
        cases, controls, unscoped = cells.reshape(3, -1)
        counts = Counts.of(cases, controls, unscoped=unscoped, tiers=design[:, 1])
        wald = fit_logistic(counts, design).wald_p(slice(2, 3))
        p_values.append([wald, association_p(counts, design[:, 2:])])
    assert (np.array(p_values) < 0.05).mean(axis=0) == approx([0.05, 0.05], abs=0.025)

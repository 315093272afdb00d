"""Logistic regression on a table of counts, weighted for who was scoped."""

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, expit
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from scoring.evaluation import Counts
from scoring.evaluation.counts import Floats

# An odds ratio beyond e^12 is a coefficient on its way to infinity.
SEPARATED_COEFFICIENT = 12


class SeparationError(Exception):
    """Some mix of the columns tells cases from controls without error."""


@dataclass(frozen=True, eq=False)
class Logistic:
    """Coefficients follow the design's columns; `risks` has a value per row."""

    coefficients: Floats
    covariance: Floats
    risks: Floats

    def wald_p(self, columns: slice) -> float:
        return _chi_squared_p(self.coefficients[columns], self.covariance[columns, columns])


def fit_logistic(counts: Counts, design: Floats) -> Logistic:
    """The design's first column is the intercept."""
    cases, people = counts.weighted_cases, counts.weighted_cases + counts.weighted_controls
    seen = people > 0
    with warnings.catch_warnings():
        # Separation is judged below, where it can be refused rather than warned of.
        warnings.simplefilter("ignore")
        share = cases[seen] / people[seen]
        fit = GLM(share, design[seen], Binomial(), var_weights=people[seen]).fit(tol=1e-10)
    if np.abs(fit.params[1:]).max() > SEPARATED_COEFFICIENT:
        raise SeparationError
    risks = expit(design @ fit.params)
    inverse = np.asarray(fit.normalized_cov_params)
    scoping = counts.scoping_covariance(design.T * (1 - risks), design.T * -risks)
    return Logistic(fit.params, inverse + inverse @ scoping @ inverse, risks)


def association_p(counts: Counts, indicators: Floats) -> float:
    """The score test of one variable: Pearson's chi-squared when everyone was scoped."""
    cases, people = counts.weighted_cases, counts.weighted_cases + counts.weighted_controls
    risk = cases.sum() / people.sum()
    centred = (indicators - np.average(indicators, axis=0, weights=people)).T
    covariance = risk * (1 - risk) * (centred * people) @ centred.T
    covariance += counts.scoping_covariance(centred * (1 - risk), centred * -risk)
    return _chi_squared_p(centred @ cases, covariance)


def _chi_squared_p(estimates: Floats, covariance: Floats) -> float:
    return float(chdtrc(len(estimates), estimates @ np.linalg.pinv(covariance) @ estimates))

"""A points rule from a logistic model, and how it performs on a cohort."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from scoring import evaluation
from scoring.development.points.cut_offs import tier_cut_offs
from scoring.evaluation import Calibration, Counts, Figure, RocCurve, Withheld
from scoring.evaluation.counts import Floats
from scoring.rules.cai import TIERS


@dataclass(frozen=True, eq=False)
class Rule:
    """`coefficients` and `points` follow the design's columns; the intercept earns no points."""

    coefficients: Floats
    points: Floats
    cut_offs: list[int]

    @classmethod
    def derive(cls, coefficients: Floats, counts: Counts, design: Floats) -> Self:
        """Each coefficient over the smallest, rounded to the nearest integer."""
        sizes = np.abs(coefficients[1:])
        points = np.append(0, np.rint(coefficients[1:] / sizes[sizes > 1e-6].min(initial=np.inf)))
        cut_offs = tier_cut_offs(design @ points, counts.weighted_cases, counts.weighted_controls)
        return cls(coefficients, points, cut_offs)

    def scores(self, design: Floats) -> Floats:
        return np.asarray(design @ self.points)

    def risks(self, design: Floats) -> Floats:
        return np.asarray(expit(design @ self.coefficients))

    def tiers(self, design: Floats) -> list[str]:
        numbers = np.searchsorted(self.cut_offs, self.scores(design), side="right")
        return [TIERS[number].name for number in numbers]


@dataclass(frozen=True)
class Performance:
    """`figures` are of the points, except the three of overall fit, which are of the model."""

    people: int
    cancers: int
    figures: dict[str, Figure | float]
    curve: RocCurve | Withheld
    calibration: Calibration
    tiers: list[evaluation.CalibrationGroup]


def performance(rule: Rule, counts: Counts, design: Floats, *, fitted: bool) -> Performance:
    scores, risks = rule.scores(design), rule.risks(design)
    groups = None if counts.incomparable() else evaluation.risk_groups(counts, risks)
    calibration = evaluation.calibration(counts, risks, groups, fitted=fitted)
    figures = {
        "auc": evaluation.auc(counts, scores),
        **vars(evaluation.accuracy(counts, scores >= rule.cut_offs[0])),
        "brier": calibration.brier,
        "discrimination_slope": calibration.discrimination_slope,
        "r_squared": calibration.r_squared,
    }
    by_tier = {g.label: g for g in evaluation.calibration(counts, risks, rule.tiers(design)).groups}
    return Performance(
        people=int((counts.cases + counts.controls).sum()),
        cancers=int(counts.cases.sum()),
        figures=figures,
        curve=evaluation.roc_curve(counts, scores),
        calibration=calibration,
        tiers=[by_tier[tier.name] for tier in TIERS if tier.name in by_tier],
    )

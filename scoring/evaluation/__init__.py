"""Statistics on tables of counts: arrays in, figures out.

    counts = Counts.of([9, 40], [700, 900], unscoped=[5000, 80], tiers=["low", "high"])
    accuracy(counts, positive=[False, True]).sensitivity

Every figure is weighted for who was scoped, and is `Withheld`, with a `Reason`, where the data
cannot support it. For a subgroup of people, pass their rows only. For a type of cancer, pass it as
`cases` and the other cancers as `set_aside`.
"""

from scoring.evaluation.capacity import Plan, Programme, plan_capacity
from scoring.evaluation.classification import Accuracy, accuracy
from scoring.evaluation.counts import MIN_VERIFIED_CANCERS, Counts
from scoring.evaluation.decision import DecisionCurve, decision_curve
from scoring.evaluation.figures import Difference, Estimate, Figure, Reason, Withheld, proportion
from scoring.evaluation.funnel import FunnelLimits, funnel_limits, observed_over_expected
from scoring.evaluation.goodness_of_fit import (
    Calibration,
    CalibrationGroup,
    ChiSquared,
    calibration,
    risk_groups,
)
from scoring.evaluation.resampling import Resampled, bootstrap
from scoring.evaluation.roc import (
    Auc,
    RocCurve,
    auc,
    compare_independent,
    compare_paired,
    roc_curve,
)

__all__ = [
    "MIN_VERIFIED_CANCERS",
    "Accuracy",
    "Auc",
    "Calibration",
    "CalibrationGroup",
    "ChiSquared",
    "Counts",
    "DecisionCurve",
    "Difference",
    "Estimate",
    "Figure",
    "FunnelLimits",
    "Plan",
    "Programme",
    "Reason",
    "Resampled",
    "RocCurve",
    "Withheld",
    "accuracy",
    "auc",
    "bootstrap",
    "calibration",
    "compare_independent",
    "compare_paired",
    "decision_curve",
    "funnel_limits",
    "observed_over_expected",
    "plan_capacity",
    "proportion",
    "risk_groups",
    "roc_curve",
]

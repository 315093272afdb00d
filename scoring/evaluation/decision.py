"""Decision curves (Vickers and Elkin 2006)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scoring.evaluation.counts import Counts, Flags
from scoring.evaluation.figures import Reason, Withheld


@dataclass(frozen=True)
class DecisionCurve:
    """Net benefit per person at each threshold. Scoping nobody is zero throughout."""

    thresholds: list[float]
    model: list[float]
    scope_everyone: list[float]


def decision_curve(
    counts: Counts, risks: ArrayLike, thresholds: ArrayLike
) -> DecisionCurve | Withheld:
    """Scope those whose risk reaches the threshold. For a yes-or-no test, pass risks of 1 and 0."""
    if withheld := counts.unverified():
        return withheld
    cases, controls = counts.weighted_cases, counts.weighted_controls
    people = cases.sum() + controls.sum()
    if people == 0:
        return Withheld(Reason.NO_DENOMINATOR)
    limits = np.asarray(thresholds, dtype=float)

    def net_benefit(scoped: Flags) -> list[float]:
        return list(
            ((scoped @ cases - scoped @ controls * limits / (1 - limits)) / people).tolist()
        )

    chosen = np.asarray(risks, dtype=float) >= limits[:, None]
    return DecisionCurve(limits.tolist(), net_benefit(chosen), net_benefit(np.ones_like(chosen)))

"""Follow-up as (start, stop] rows, and the sums over risk sets that survival methods share."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from scoring.evaluation.counts import Flags, Floats


@dataclass(frozen=True, eq=False)
class FollowUp:
    """`person` numbers people from 0, so that all of a person's rows stay together."""

    start: Floats
    stop: Floats
    event: Flags
    weight: Floats
    person: NDArray[np.intp]

    def __getitem__(self, rows: Flags) -> Self:
        return type(self)(*(column[rows] for column in vars(self).values()))

    @property
    def people(self) -> int:
        return int(self.person.max()) + 1

    @property
    def is_case(self) -> Flags:
        """For each person, whether they ever had the event."""
        return np.bincount(self.person, self.event) > 0

    @property
    def first_rows(self) -> NDArray[np.intp]:
        """For each person, their earliest row."""
        by_start = np.argsort(self.start, kind="stable")
        return by_start[np.unique(self.person[by_start], return_index=True)[1]]


class RiskSets:
    """Who is at risk, and who has the event, at each event time before `until`."""

    def __init__(self, follow_up: FollowUp, until: float = np.inf) -> None:
        self.cases = follow_up.event & (follow_up.stop < until)
        self.times, self.time_of_case = np.unique(follow_up.stop[self.cases], return_inverse=True)
        self._entry = np.searchsorted(self.times, follow_up.start, side="right")
        self._exit = np.searchsorted(self.times, follow_up.stop, side="right")

    def at_risk(self, weight: Floats) -> Floats:
        size = len(self.times) + 1
        change = np.bincount(self._entry, weight, size) - np.bincount(self._exit, weight, size)
        return change.cumsum(dtype=float)[:-1]

    def events(self, weight: Floats) -> Floats:
        return np.bincount(self.time_of_case, weight[self.cases], len(self.times)).astype(float)


def baseline_survival(follow_up: FollowUp, predictor: Floats, horizon: float) -> float:
    """Breslow's chance of no event before the horizon, where the linear predictor is zero."""
    sets, weight = RiskSets(follow_up, horizon), follow_up.weight
    return float(np.exp(-(sets.events(weight) / sets.at_risk(weight * np.exp(predictor))).sum()))


def concordance(follow_up: FollowUp, predictors: Floats) -> Floats:
    """Harrell's weighted c-index of each column; NaN where no pair can be compared."""
    start, stop, weight = follow_up.start, follow_up.stop, follow_up.weight
    agreement, pairs = np.zeros(predictors.shape[1]), 0.0
    for case in np.flatnonzero(follow_up.event):
        time = stop[case]
        outlived = (start < time) & np.where(follow_up.event, stop > time, stop >= time)
        pair_weights = weight[case] * weight[outlived]
        agreement += pair_weights @ np.sign(predictors[case] - predictors[outlived])
        pairs += pair_weights.sum()
    return (agreement / pairs + 1) / 2 if pairs else agreement * np.nan

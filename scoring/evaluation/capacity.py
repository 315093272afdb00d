"""What each cut-off would ask of a programme, and what it would find."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scoring.evaluation.counts import Counts, Flags, Floats
from scoring.evaluation.figures import Reason, Withheld


@dataclass(frozen=True)
class Programme:
    people: int
    slots: int
    screening_cost: float = 0
    gastroscopy_cost: float = 0


@dataclass(frozen=True)
class Plan:
    """Expected numbers when everyone who scores `cut_off` or more is scoped."""

    cut_off: float
    gastroscopies: float
    fits: bool
    cost: float
    cancers_found: float | Withheld
    cancers_missed: float | Withheld
    cost_per_cancer: float | Withheld


def plan_capacity(counts: Counts, scores: ArrayLike, programme: Programme) -> list[Plan]:
    """A plan for each score that occurs, lowest first, scaled to the programme's size."""
    score = np.asarray(scores, dtype=float)
    cut_offs = np.unique(score[counts.people > 0]).tolist()
    return [_plan(counts, score >= cut_off, cut_off, programme) for cut_off in cut_offs]


def _plan(counts: Counts, referred: Flags, cut_off: float, programme: Programme) -> Plan:
    def scaled(people: Floats, rows: Flags) -> float:
        return float(people @ rows * programme.people / counts.people.sum())

    gastroscopies = scaled(counts.people, referred)
    cost = programme.people * programme.screening_cost + gastroscopies * programme.gastroscopy_cost
    found = counts.unverified(referred) or scaled(counts.weighted_cases, referred)
    missed = counts.unverified(~referred) or scaled(counts.weighted_cases, ~referred)
    fits = round(gastroscopies) <= programme.slots
    return Plan(cut_off, gastroscopies, fits, cost, found, missed, _per_cancer(cost, found))


def _per_cancer(cost: float, found: float | Withheld) -> float | Withheld:
    if isinstance(found, Withheld):
        return found
    return cost / found if found else Withheld(Reason.NO_CASES)

"""A table of counts, and the weighting for who was scoped (Begg and Greenes 1983)."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.evaluation.figures import Reason, Withheld

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# Below this, a partly scoped tier's weighted cancers are mostly chance.
MIN_VERIFIED_CANCERS = 5


@dataclass(frozen=True, eq=False)
class Counts:
    """People by outcome, a row per cell. Scores and tests are arrays with a value per row.

    `cases` and `controls` were scoped and do or do not have the cancer. `set_aside` were scoped
    but are neither: when `cases` are junctional cancers, these are the other cancers.
    """

    cases: Floats
    controls: Floats
    set_aside: Floats
    unscoped: Floats
    tiers: NDArray[np.str_]

    @classmethod
    def of(
        cls,
        cases: ArrayLike,
        controls: ArrayLike,
        *,
        unscoped: ArrayLike = 0,
        tiers: ArrayLike = "",
        set_aside: ArrayLike = 0,
    ) -> Self:
        shape = np.shape(cases)
        columns = [
            np.broadcast_to(np.asarray(column, dtype=float), shape)
            for column in (cases, controls, set_aside, unscoped)
        ]
        labels = np.broadcast_to(np.asarray(tiers, dtype=str), shape)
        return cls(columns[0], columns[1], columns[2], columns[3], labels)

    @classmethod
    def of_people(cls, has_cancer: ArrayLike) -> Self:
        """A row per person, all of them scoped."""
        outcome = np.asarray(has_cancer, dtype=bool)
        return cls.of(outcome, ~outcome)

    @cached_property
    def scoped(self) -> Floats:
        return self.cases + self.controls + self.set_aside

    @cached_property
    def people(self) -> Floats:
        return self.scoped + self.unscoped

    @cached_property
    def weights(self) -> Floats:
        """How many people each scoped person stands for: 1 / (share of the tier scoped)."""
        return divide(self.tier_total(self.people), self.tier_total(self.scoped))

    @cached_property
    def weighted_cases(self) -> Floats:
        return self.cases * self.weights

    @cached_property
    def weighted_controls(self) -> Floats:
        return self.controls * self.weights

    @cached_property
    def _membership(self) -> Floats:
        return (self.tiers[:, None] == np.unique(self.tiers)).astype(float)

    def tier_total(self, values: Floats) -> Floats:
        """For each row, the sum over its tier. Leading axes (bootstrap samples) are kept."""
        totals: Floats = values @ self._membership @ self._membership.T
        return totals

    def unverified(self, rows: Flags | bool = True) -> Withheld | None:
        """Why no figure may rest on these rows, if one of their tiers is too thinly scoped."""
        thin = self._thinly_scoped & (self.people > 0) & rows
        if not thin.any():
            return None
        return Withheld(Reason.TOO_FEW_VERIFIED, str(self.tiers[thin.argmax()]))

    @cached_property
    def _thinly_scoped(self) -> Flags:
        few_cancers = self.tier_total(self.cases) < MIN_VERIFIED_CANCERS
        return few_cancers & (self.tier_total(self.unscoped) > 0)

    def incomparable(self) -> Withheld | None:
        """Why cases cannot be compared with controls, if they cannot."""
        if withheld := self.unverified():
            return withheld
        if not self.cases.any():
            return Withheld(Reason.NO_CASES)
        return None if self.controls.any() else Withheld(Reason.NO_CONTROLS)

    def variance(self, case_influence: Floats, control_influence: Floats) -> float:
        """The two-phase variance of an estimate, from the influence of one person in each cell.

        Phase one is who was screened, and phase two who in each tier was scoped.
        """
        screening = self.weighted_cases @ case_influence**2
        screening += self.weighted_controls @ control_influence**2
        scoping = self.scoping_covariance(case_influence[None], control_influence[None])
        return max(float(screening + scoping[0, 0]), 0.0)

    def scoping_covariance(self, case_influence: Floats, control_influence: Floats) -> Floats:
        """Phase two for several estimates, an array row each. Zero when everyone was scoped."""
        of_cases, of_controls = self.cases * case_influence, self.controls * control_influence
        tier_mean = divide(self.tier_total(of_cases + of_controls), self.tier_total(self.scoped))
        excess = self.weights**2 - self.weights
        return np.asarray(
            (of_cases * excess) @ (case_influence - tier_mean).T
            + (of_controls * excess) @ (control_influence - tier_mean).T
        )


def divide(numerator: Floats, denominator: Floats, otherwise: float = 0.0) -> Floats:
    result = np.full(np.broadcast(numerator, denominator).shape, otherwise)
    np.divide(numerator, denominator, out=result, where=denominator != 0)
    return result

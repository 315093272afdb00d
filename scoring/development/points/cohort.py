"""Screenings collapsed to counts, so that the size of a fit does not follow theirs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from scoring.development.points.variables import UNKNOWN, Variable
from scoring.evaluation import MIN_VERIFIED_CANCERS, Counts
from scoring.evaluation.counts import Floats

# People in the study's population whose missing results leave the tier open.
UNDETERMINED = "undetermined"
OUTCOMES = ["cases", "controls", "set_aside", "unscoped"]
# Outcome: the column that says which cancers are of that kind.
SUBTYPES = {
    "junctional": "cancer_site",
    "non_junctional": "cancer_site",
    "intestinal": "lauren_type",
    "diffuse": "lauren_type",
}


def outcomes_of(screenings: pd.DataFrame, subtype: str | None) -> pd.DataFrame:
    """For each screening, its tier and a flag for each of `OUTCOMES`."""
    known = screenings.reindex(columns=["finding", *set(SUBTYPES.values())], fill_value="")
    gastric, unscoped = known.finding == "gastric_cancer", known.finding == ""
    cases = gastric & (known[SUBTYPES[subtype]] == subtype) if subtype else gastric
    controls = ~(gastric | unscoped | (known.finding == "oesophageal_cancer"))
    flags = [cases, controls, ~(cases | controls | unscoped), unscoped]
    tiers = screenings["tier"].astype("string")
    return pd.DataFrame({"tier": tiers, **dict(zip(OUTCOMES, flags, strict=True))})


def counts_of(cells: pd.DataFrame) -> Counts:
    return Counts.of(tiers=cells["tier"], **{name: cells[name].to_numpy() for name in OUTCOMES})


@dataclass(frozen=True, eq=False)
class Cohort:
    """A row per tier and mix of the variables' levels, with a column for each of `OUTCOMES`."""

    cells: pd.DataFrame
    variables: tuple[Variable, ...]

    @classmethod
    def collapse(cls, rows: pd.DataFrame, variables: Sequence[Variable]) -> Self:
        keys = ["tier", *(variable.name for variable in variables)]
        return cls(rows.groupby(keys)[OUTCOMES].sum().reset_index(), tuple(variables))

    def complete_in(self, variables: Sequence[Variable]) -> Self:
        """Those scoped who have all these variables. Each tier keeps its share scoped."""
        cells, names = self.cells, [variable.name for variable in variables]
        complete = cells.loc[(cells[names] != UNKNOWN).all(axis=1)].assign(unscoped=0.0)
        before, after = (table.groupby("tier")[OUTCOMES].sum() for table in (cells, complete))
        after = after.reindex(before.index, fill_value=0)
        scoped_before, scoped_after = (t[OUTCOMES[:3]].sum(axis=1).clip(1) for t in (before, after))
        unscoped = before["unscoped"] * scoped_after / scoped_before
        waiting = unscoped[unscoped > 0].rename("unscoped").reset_index()
        rows = pd.concat([complete, waiting]).fillna(0).astype(dict.fromkeys(names, int))
        # A programme always has someone awaiting blood; that alone must not stop a fit.
        if unscoped.get(UNDETERMINED) and after["cases"][UNDETERMINED] < MIN_VERIFIED_CANCERS:
            rows = rows[rows["tier"] != UNDETERMINED]
        return self.collapse(rows, variables)

    @cached_property
    def counts(self) -> Counts:
        return counts_of(self.cells)

    @property
    def terms(self) -> list[tuple[Variable, int]]:
        """Each variable's levels other than its reference."""
        return [(each, level) for each in self.variables for level in range(1, len(each.levels))]

    @cached_property
    def design(self) -> Floats:
        """An intercept, then an indicator for each of `terms`."""
        indicators = (self.cells[variable.name] == level for variable, level in self.terms)
        return np.column_stack([np.ones(len(self.cells)), *indicators])

    def columns_of(self, variable: Variable) -> slice:
        first = 1 + self.terms.index((variable, 1))
        return slice(first, first + len(variable.levels) - 1)

    def by_level(self, variable: Variable) -> pd.DataFrame:
        totals = self.cells.groupby(variable.name)[["cases", "controls"]].sum()
        return totals.reindex(range(len(variable.levels)), fill_value=0).astype(int)

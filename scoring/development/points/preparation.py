"""From screenings to the cohorts that a rule is derived and validated on."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _

from scoring.development.points.cohort import Cohort, counts_of, outcomes_of
from scoring.development.points.cut_offs import marker_cut_offs
from scoring.development.points.selection import require_cancers
from scoring.development.points.variables import (
    MARKER_GROUPS,
    UNKNOWN,
    Observations,
    Variable,
    candidates,
)
from scoring.development.progress import Progress
from scoring.problems import Problem

DERIVATION_SHARE = 2 / 3


@dataclass(frozen=True)
class Options:
    """`outcome` is a key of `SUBTYPES`, or None for all gastric cancers."""

    outcome: str | None = None
    validation: Literal["bootstrap", "split"] = "bootstrap"
    new_cut_offs: bool = False
    exclude: tuple[str, ...] = ()
    entry_p: float = 0.25
    removal_p: float = 0.10
    seed: int = 0
    name: str = "Local points rule"


def prepare(
    screenings: pd.DataFrame, options: Options, progress: Progress
) -> tuple[Cohort, Cohort | None]:
    """The derivation cohort and, with a split, the validation cohort."""
    if unknown := set(options.exclude) - {*candidates(), *MARKER_GROUPS}:
        message = _("Not a candidate: %(unknown)s. Choose from: %(names)s.")
        raise Problem(message % {"unknown": ", ".join(unknown), "names": ", ".join(candidates())})
    screenings = screenings[screenings["tier"] != ""].reset_index(drop=True)
    rows = outcomes_of(screenings, options.outcome)
    derives = _split(rows, options.seed) if options.validation == "split" else rows["tier"] != ""
    require_cancers(Cohort.collapse(rows[derives], ()).complete_in(()).counts)

    scoped = ~rows["unscoped"].to_numpy()
    examined, counts = screenings[scoped], counts_of(rows[derives])
    variables, published = [], candidates()
    recut = MARKER_GROUPS if options.new_cut_offs else {}
    names = [name for name in {**published, **recut} if name not in options.exclude]
    for done, name in enumerate(names, 1):
        observed, variable = Observations(examined, name), published.get(name)
        if name in recut:
            values = np.full(len(rows), np.nan)
            values[scoped] = observed.numbers()
            cut_offs = marker_cut_offs(values[derives], counts, recut[name])
            variable = Variable.cut_at(name, cut_offs) if cut_offs else variable
        if variable:
            levels = np.full(len(rows), UNKNOWN, dtype=np.int8)
            levels[scoped] = observed.levels(variable)
            variable, rows[name] = _levels_in_use(variable, levels, derives.to_numpy())
            variables.append(variable)
        progress(_("Preparing variables"), done, len(names))
    held_out = None if derives.all() else Cohort.collapse(rows[~derives], variables)
    return Cohort.collapse(rows[derives], variables), held_out


def _split(rows: pd.DataFrame, seed: int) -> "pd.Series[bool]":
    """Two thirds of each tier's cancers, and of its other people."""
    chance = pd.Series(np.random.default_rng(seed).random(len(rows)))
    groups = chance.groupby([rows["tier"], rows["cases"], rows["unscoped"]])
    return groups.rank() <= (groups.transform("size") * DERIVATION_SHARE).round()


def _levels_in_use(
    variable: Variable, levels: np.ndarray, derives: np.ndarray
) -> tuple[Variable, np.ndarray]:
    """Drops the levels that nobody is in, such as the oldest band in a workplace programme."""
    used = np.unique(levels[derives & (levels != UNKNOWN)])
    renumbered = np.where(np.isin(levels, used), np.searchsorted(used, levels), UNKNOWN)
    in_use = replace(variable, levels=tuple(variable.levels[n] for n in used))
    return in_use, renumbered.astype(np.int8)

"""From a file to the follow-up, predictors and baseline score that a fit needs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _
from numpy.typing import NDArray

from scoring.development.columns import Columns
from scoring.development.cox.follow_up import FollowUp
from scoring.development.cox.predictors import Predictor, predictors_of
from scoring.development.cox.sampling import inclusion_probabilities
from scoring.evaluation.counts import Floats
from scoring.problems import Problem

# Murphy 2022 merges groups C and D, since D is rare and their risks are alike.
ABC_SCORES = {"a": 0, "b": 1, "c": 2, "d": 2}


@dataclass(frozen=True)
class Roles:
    """Which column is which. Those matched on, and all not named here, are candidates."""

    time: str
    event: str
    event_value: str | None = None
    start: str | None = None
    weight: str | None = None
    id: str | None = None
    baseline: str | None = None
    match: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    @property
    def cohort_columns(self) -> list[str]:
        return [name for name in (self.time, self.event, self.start, self.id, *self.match) if name]

    @property
    def columns(self) -> list[str]:
        return [*self.cohort_columns, *filter(None, (self.weight, self.baseline, *self.exclude))]


@dataclass(frozen=True, eq=False)
class Study:
    roles: Roles
    follow_up: FollowUp
    predictors: list[Predictor]
    baseline: Floats | None

    @cached_property
    def values(self) -> Floats:
        return np.column_stack([predictor.values for predictor in self.predictors])


def read_study(
    file: Columns, roles: Roles, cohort: Columns | None = None, controls_per_case: int = 1
) -> Study:
    """With `cohort`, the file is a nested case-control sample of it, and is weighted as one."""
    follow_up = _follow_up(file, roles)
    if roles.weight:
        follow_up = replace(follow_up, weight=file.numbers(roles.weight))
        file.refuse(follow_up.weight <= 0, roles.weight, _("A weight must be above 0."))
    if cohort:
        strata = _strata(file, roles), _strata(cohort, roles)
        chance = inclusion_probabilities(
            follow_up, _follow_up(cohort, roles), *strata, controls_per_case
        )
        cause = _("No matching case in the cohort arose while this control was followed.")
        file.refuse(chance == 0, roles.time, cause)
        follow_up = replace(follow_up, weight=1 / chance)

    taken = {roles.time, roles.event, roles.start, roles.weight, roles.id, roles.baseline}
    names = [name for name in file.cells.columns if name not in {*taken, *roles.exclude}]
    predictors = [predictor for name in names for predictor in predictors_of(file, name)]
    if not any(np.ptp(predictor.values) for predictor in predictors):
        raise Problem(_("No column is left that differs between people."))
    baseline = _baseline(file, roles.baseline) if roles.baseline else None
    return Study(roles, follow_up, predictors, baseline)


def _follow_up(file: Columns, roles: Roles) -> FollowUp:
    stop = file.numbers(roles.time)
    start = file.numbers(roles.start) if roles.start else np.zeros_like(stop)
    file.refuse(start < 0, roles.start or roles.time, _("A time cannot be negative."))
    file.refuse(stop <= start, roles.time, _("Follow-up must end after it starts."))
    file.known(roles.event, required=True)
    value = roles.event_value
    event = file.equals(roles.event, value) if value else file.flags(roles.event)
    if not event.any():
        raise Problem(_("Column %s holds no events.") % roles.event)
    person = np.arange(len(stop))
    if roles.id:
        file.known(roles.id, required=True)
        person = pd.factorize(file.cells[roles.id])[0]
        rows = pd.DataFrame({"start": start, "until": np.where(event, np.inf, stop)})
        busy_until = rows.sort_values("start").groupby(pd.Series(person))["until"].shift()
        cause = _("This row overlaps another of the same person, or follows their event.")
        file.refuse(start < busy_until.sort_index().to_numpy(), roles.id, cause)
    return FollowUp(start, stop, event, np.ones_like(stop), person)


def _strata(file: Columns, roles: Roles) -> NDArray[np.str_]:
    strata = pd.Series("", index=file.cells.index)
    for name in roles.match:
        file.known(name, required=True)
        strata += "\t" + file.text(name)
    return strata.to_numpy(dtype=str)


def _baseline(file: Columns, name: str) -> Floats:
    if file.is_numeric(name):
        return file.numbers(name)
    scores = np.array([ABC_SCORES.get(group, np.nan) for group in file.text(name)])
    file.refuse(np.isnan(scores), name, _("Must be a number, or an ABC group from A to D."))
    return scores

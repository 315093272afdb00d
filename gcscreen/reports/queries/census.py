"""A selection's counts. Every dashboard and report gets them here."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from functools import cache, cached_property
from typing import Any

import numpy as np

from gcscreen.clinics.models import today_at
from gcscreen.reports.domain.cells import Cells
from gcscreen.reports.domain.groups import Group
from gcscreen.reports.domain.periods import first_day
from gcscreen.reports.domain.who import under
from gcscreen.reports.queries.count_reader import CountReader
from gcscreen.screening.counts.dimensions import DIMENSIONS
from gcscreen.screening.queries.selection import Selection
from scoring.rules.registry import DEFAULT_RULE, RULES
from scoring.rules.rule import Rule

Table = dict[str, np.ndarray]


class Census:
    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.today = today_at(selection.clinics)
        self._reader = CountReader(selection)
        self._counts: dict[Group, int] = {}
        self._waiting = cache(lambda group: CountReader(group.within(selection, self.today)))

    @cached_property
    def rules(self) -> list[Rule]:
        """Those that scored these screenings, or else the default one."""
        return [rule for rule in RULES.values() if self.count(under(rule))] or [DEFAULT_RULE]

    def count(self, group: Group) -> int:
        if group not in self._counts:
            self._counts[group] = int(self._cells(group).by_cell(group.where).sum())
        return self._counts[group]

    def by_clinic(self, group: Group) -> list[int]:
        """In the order of the selection's clinics."""
        cells, ids = self._cells(group), [clinic.pk for clinic in self.selection.clinics]
        totals = np.bincount(cells.clinics, cells.by_place(group.where), max(ids, default=0) + 1)
        return list(totals[ids].astype(np.int64).tolist())

    def by_month(self, group: Group) -> dict[int, int]:
        """Months with nothing to show are left out."""
        cells = self._cells(group, monthly=True)
        totals = np.bincount(cells.months, cells.by_place(group.where))
        return {month: int(totals[month]) for month in np.flatnonzero(totals).tolist()}

    def by_clinic_and_year(self, group: Group) -> dict[tuple[int, int], int]:
        return _by_clinic_and(lambda month: month // 12, self._cells(group), group)

    def by_clinic_and_quarter(self, group: Group) -> dict[tuple[int, date], int]:
        """By the clinic's ID and the quarter's first day."""
        cells = self._cells(group, monthly=True)
        return _by_clinic_and(lambda month: first_day(month - month % 3), cells, group)

    def cross(self, by: Sequence[str], **groups: Group) -> Table:
        """A column of counts for each group, and a row for each combination of these dimensions."""
        everything = Group(tuple(limit for group in groups.values() for limit in group.limits))
        cells = self._cells(everything, by)
        shape = [len(DIMENSIONS[name]) for name in by]
        keys = np.ravel_multi_index([cells.codes[name] for name in by], shape)
        distinct, rows = np.unique(keys, return_inverse=True)
        codes = dict(zip(by, np.unravel_index(distinct, shape), strict=True))
        columns = {
            name: np.bincount(rows, cells.by_cell(group.where), len(distinct)).astype(np.int64)
            for name, group in groups.items()
        }
        held = np.any([*columns.values()], axis=0)
        labels = {name: np.array(DIMENSIONS[name])[codes[name]] for name in by}
        return {name: each[held] for name, each in (labels | columns).items()}

    def _cells(self, group: Group, by: Sequence[str] = (), monthly: bool = False) -> Cells:
        # How long someone has waited is in no tally, so such a group has a query of its own.
        reader = self._waiting(group) if group.waiting_days else self._reader
        referred_by = group.dates(self.today).get("referred_by")
        return reader.cells([*group.where, *by], monthly, referred_by)


def _by_clinic_and(period_of: Callable[[int], Any], cells: Cells, group: Group) -> dict[Any, int]:
    totals = defaultdict[tuple, int](int)
    places = cells.clinics.tolist(), cells.months.tolist(), cells.by_place(group.where).tolist()
    for clinic_id, month, count in zip(*places, strict=True):
        totals[clinic_id, period_of(month)] += count
    return totals

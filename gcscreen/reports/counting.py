"""Reading a selection's counts: from tallies where they reach, and from indexes for the rest."""

from collections.abc import Collection, Sequence
from datetime import date
from functools import cached_property
from typing import Any

import numpy as np
from django.db.models import Aggregate, F, QuerySet, TextField, Value
from django.db.models.functions import Cast, Substr

from gcscreen.reports import periods
from gcscreen.reports.cells import Cells, Piece
from gcscreen.screening import tally
from gcscreen.screening.models import Screening, Tally
from gcscreen.screening.profile import DIMENSIONS
from gcscreen.screening.selection import Selection

# A clinic, a month, and the profiles of its screenings run together.
Run = tuple[int, int, str]


class Joined(Aggregate):
    function = "GROUP_CONCAT"
    template = "%(function)s(%(expressions)s, '')"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, function="STRING_AGG")


def topic_with(dimensions: Collection[str]) -> str | None:
    wanted = set(dimensions)
    return next((topic for topic, held in tally.TOPICS.items() if wanted.issubset(held)), None)


class Counter:
    """Exact counts. Pages reach them only through a `Census`, which controls small counts."""

    def __init__(self, selection: Selection, monthly: bool = False) -> None:
        self.selection = (
            selection.narrowed(referred=("yes",)) if selection.referred_by else selection
        )
        self._periods = periods.split(selection.first, selection.last, use_years=not monthly)
        self._ids = [clinic.pk for clinic in selection.clinics]
        self._cells: dict[str, Cells] = {}

    def cells(self, topic: str) -> Cells:
        if topic not in self._cells:
            self._cells[topic] = Cells(topic, self._pieces(topic), self.selection.where)
        return self._cells[topic]

    def is_tallied(self, topic: str) -> bool:
        selection = self.selection
        dimensions = set(tally.TOPICS[topic])
        return not (selection.worklist or selection.waiting_since) and (
            dimensions >= selection.where.keys()
        )

    def _pieces(self, topic: str) -> list[Piece]:
        if not self.is_tallied(topic):
            return [_piece(topic, self._everything)]
        spans = [(True, self._periods.years), *((False, span) for span in self._periods.months)]
        return [
            *(self._tallied(topic, yearly, span) for yearly, span in spans if span),
            _piece(topic, self._odd_days),
            _piece(topic, self._referred_since, sign=-1),
        ]

    def _tallied(self, topic: str, yearly: bool, months: range) -> Piece:
        # `yearly=True` would compile to a bare column, for which SQLite gives up on the index.
        kept = Tally.objects.filter(topic=topic, yearly__in=[yearly], clinic_id__in=self._ids)
        kept = kept.filter(month__gte=months.start, month__lt=months.stop)
        rows = list(kept.values_list("clinic_id", "month", "cells"))
        return Piece(*_places(rows), *tally.unpacked(row[2] for row in rows))

    @cached_property
    def _everything(self) -> list[Run]:
        return _by_month(self.selection.screenings())

    @cached_property
    def _odd_days(self) -> list[Run]:
        return [
            (clinic, tally.month_of(first), profiles)
            for first, last in self._periods.days
            for clinic, profiles in Selection(self.selection.clinics, first, last)
            .screenings()
            .values_list("clinic")
            .annotate(profiles=Joined("profile"))
        ]

    @cached_property
    def _referred_since(self) -> list[Run]:
        """Those referred by a date are all the referred, less these few."""
        selection = self.selection
        if not selection.referred_by:
            return []
        # The sums keep SQLite off the clinic's index, which would read every screening.
        recent = Screening.objects.alias(place=F("clinic") + Value(0)).filter(
            referred_on__gt=selection.referred_by,
            place__in=self._ids,
            date__range=(selection.first or date.min, selection.last or date.max),
        )
        return _by_month(recent, F("clinic") + Value(0))


def _by_month(screenings: QuerySet[Screening], clinic: Any = "clinic") -> list[Run]:
    month = Substr(Cast("date", TextField()), 1, 7)
    rows = screenings.values_list(clinic, month).annotate(profiles=Joined("profile"))
    return [(id, tally.month_of(date.fromisoformat(f"{text}-01")), run) for id, text, run in rows]


def _piece(topic: str, runs: list[Run], sign: int = 1) -> Piece:
    cells = tally.cells_of(topic, "".join(run[2] for run in runs))
    lengths = np.array([len(run[2]) // len(DIMENSIONS) for run in runs], np.int64)
    return Piece(*_places(runs), cells, np.full(len(cells), sign), lengths)


def _places(rows: Sequence[tuple]) -> tuple[tally.Integers, tally.Integers]:
    return np.array([row[0] for row in rows], np.int64), np.array(
        [row[1] for row in rows], np.int64
    )

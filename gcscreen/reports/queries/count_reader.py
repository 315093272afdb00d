"""Reads a selection's counts: whole months from tallies, and other days from the screenings."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Aggregate, OuterRef, Q, QuerySet, Subquery, TextField, Value
from django.db.models.functions import Cast, Substr

from gcscreen.clinics.models import Clinic
from gcscreen.reports.domain import periods
from gcscreen.reports.domain.cells import Cells, Piece
from gcscreen.screening.counts import tally
from gcscreen.screening.counts.dimensions import DIMENSIONS
from gcscreen.screening.models import Screening, Tally
from gcscreen.screening.queries.selection import Selection, unindexed
from scoring.rules.findings import UPTAKE_AFTER_DAYS

# Referrals are looked up in the index one day at a time, which skips everyone screened later.
# These days reach from the uptake figure's date to today.
_SOUGHT_DAYS = UPTAKE_AFTER_DAYS + 1


class Runs(NamedTuple):
    """Screenings' profiles, in a run for each clinic's month."""

    clinics: tally.Integers
    months: tally.Integers
    letters: tally.Letters
    lengths: tally.Integers

    @classmethod
    def of(cls, rows: Sequence[tuple[int, int, str]]) -> "Runs":
        lengths = np.array([len(row[2]) // len(DIMENSIONS) for row in rows], np.int64)
        return cls(*_places(rows), tally.letters_of(row[2] for row in rows), lengths)

    def counted(self, topic: str, sign: int = 1) -> Piece:
        cells = tally.cells_of(topic, self.letters)
        return Piece(self.clinics, self.months, cells, np.full_like(cells, sign), self.lengths)


class Joined(Aggregate):
    function = "GROUP_CONCAT"
    template = "%(function)s(%(expressions)s, '')"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, function="STRING_AGG")


def _topic_with(wanted: set[str]) -> str | None:
    return next((topic for topic, held in tally.TOPICS.items() if wanted.issubset(held)), None)


def topic_for(dimensions: Collection[str]) -> str:
    topic = _topic_with(set(dimensions))
    assert topic, f"No topic holds {dimensions}"
    return topic


def tallied(topic: str, clinic_ids: list[int], yearly: bool, months: range, sign: int) -> Piece:
    # `yearly=True` would compile to a bare column, for which SQLite gives up on the index.
    kept = Tally.objects.filter(
        topic=topic,
        yearly__in=[yearly],
        clinic_id__in=clinic_ids,
        month__gte=months.start,
        month__lt=months.stop,
    )
    rows: list[tuple] = list(kept.values_list("clinic_id", "month", "cells"))
    cells, counts, lengths = tally.unpacked(row[2] for row in rows)
    return Piece(*_places(rows), cells, sign * counts, lengths)


class CountReader:
    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._ids = [clinic.pk for clinic in selection.clinics]
        self._profiles: dict[date | None, Runs] = {}
        # One page asks for the same things many times. Nothing outlives the request.
        self._cells, self._tallied = cache(self._read), cache(self._read_tallies)
        self._days, self._counted_days = cache(self._read_days), cache(self._count_days)

    def cells(
        self,
        dimensions: Collection[str] = (),
        monthly: bool = False,
        referred_by: date | None = None,
    ) -> Cells:
        """Counts by these dimensions at least, for each clinic's years, or its months."""
        referred_by = min(filter(None, (referred_by, self._selection.referred_by)), default=None)
        filtered = {*dimensions, *self._selection.where, *(["referred"] if referred_by else [])}
        topic = _topic_with(filtered) or topic_for(dimensions)
        return self._cells(topic, monthly, referred_by)

    def _read(self, topic: str, monthly: bool, referred_by: date | None) -> Cells:
        selection = self._selection
        if referred_by:
            # Nobody is referred before they are screened.
            last = min(selection.last or referred_by, referred_by)
            selection = replace(
                selection.narrowed(referred=("yes",)), last=last, referred_by=referred_by
            )
        is_tallied = selection.where.keys() <= set(tally.TOPICS[topic])
        if selection.worklist or selection.waiting_since or selection.locality or not is_tallied:
            return Cells(topic, [self._whole(referred_by, selection).counted(topic)], {})
        years, months, days = periods.split(selection.first, selection.last, use_years=not monthly)
        pieces = [self._tallied(topic, True, years, +1)] if years else []
        pieces += [self._tallied(topic, False, *span) for span in months]
        pieces += [self._counted_days(topic, *run) for run in days]
        if referred_by:
            pieces.append(self._referred_later(selection, referred_by).counted(topic, sign=-1))
        return Cells(topic, pieces, selection.where)

    def _whole(self, referred_by: date | None, selection: Selection) -> Runs:
        """Every profile, read once for all topics."""
        if referred_by not in self._profiles:
            self._profiles[referred_by] = _by_month(selection.screenings())
        return self._profiles[referred_by]

    def _read_tallies(self, topic: str, yearly: bool, months: range, sign: int) -> Piece:
        return tallied(topic, self._ids, yearly, months, sign)

    def _count_days(self, topic: str, first: date, last: date, sign: int) -> Piece:
        return self._days(first, last).counted(topic, sign)

    @cached_property
    def _clinics(self) -> QuerySet[Clinic]:
        return Clinic.objects.filter(pk__in=self._ids).order_by()

    def _read_days(self, first: date, last: date) -> Runs:
        # A subquery for each clinic, because grouping would compare every row with the last.
        own = Screening.objects.filter(clinic=OuterRef("pk"), date__range=(first, last))
        joined = (
            own.annotate(all=Value(1)).values("all").annotate(run=Joined("profile")).values("run")
        )
        rows = self._clinics.values_list("pk", Subquery(joined))
        return Runs.of([(clinic, tally.month_of(first), run) for clinic, run in rows if run])

    def _referred_later(self, selection: Selection, day: date) -> Runs:
        """The few who were screened by the day, but referred after it."""
        day = min(day, date.max - timedelta(_SOUGHT_DAYS))
        days = [day + timedelta(after) for after in range(1, _SOUGHT_DAYS + 1)]
        # Hide the other indexes, so that the database uses the much smaller one of referrals.
        clinic = unindexed("clinic")
        later = Screening.objects.alias(place=clinic, screened=unindexed("date")).filter(
            Q(referred_on__in=days, date__lte=day) | Q(referred_on__gt=days[-1]),
            screened__range=(selection.first or date.min, selection.last),
            place__in=self._ids,
        )
        return _by_month(later, clinic)


def _by_month(screenings: QuerySet[Screening], clinic: Any = "clinic") -> Runs:
    month = Substr(Cast("date", TextField()), 1, 7)
    rows = screenings.values_list(clinic, month).annotate(profiles=Joined("profile"))
    return Runs.of(
        [(id, tally.month_of(date.fromisoformat(f"{text}-01")), run) for id, text, run in rows]
    )


def _places(rows: Sequence[tuple]) -> tuple[tally.Integers, tally.Integers]:
    """The clinic and the month that each row starts with."""
    clinics, months = [row[0] for row in rows], [row[1] for row in rows]
    return np.array(clinics, np.int64), np.array(months, np.int64)

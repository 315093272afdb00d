"""Counts kept in the write's own transaction, so that no dashboard reads the screenings.

A topic is a few dimensions. Its cells number their combinations, and a Tally row holds (cell,
count) pairs. Rows with the same key add up, so a writer never waits for another: it folds in
whichever rows nobody else has locked.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from itertools import compress

import numpy as np
from django.db import connection, transaction
from more_itertools import chunked
from numpy.typing import NDArray

from gcscreen.core.derived import require_current
from gcscreen.core.rows import Rows, put
from gcscreen.screening.counts.dimensions import (
    DIMENSIONS,
    FIRST_CHARACTER,
    FOODS,
    HABITS,
    POINTS,
    RANKED,
    SCORED_FOODS,
)
from gcscreen.screening.models import Tally

Integers = NDArray[np.signedinteger]
Letters = NDArray[np.uint8]
FILTERS = ("sex", "age_band")
_CANCER = ("cancer_stage", "cancer_site", "lauren_type")
# A count is read from the first topic that has its dimensions, so the small ones come first.
TOPICS = {
    topic: (*FILTERS, *dimensions)
    for topic, dimensions in {
        "tiers": ("rule", "tier", "recommendation", "referred", "outcome", "cancer_stage"),
        "pathway": ("recommendation", "referred", "outcome", "treated", "step", "reason"),
        "care": ("urgent", "hp_step", "hp_reason"),
        "scores": ("tier", "score", "outcome", *_CANCER),
        "findings": ("tier", "outcome", "finding", "interval_cancer", "caught_early", *_CANCER),
        "waits": ("recommendation", "gastroscopy_wait", "pathology_wait"),
        "contact": ("referred", "outcome", "contact", "attendance"),
        "quality": ("blood", "safety_asked", "hp_status", "g17"),
        "pepsinogens": ("pg1", "pg2"),
        # A topic for each, because cells for all models together would soon outgrow their bits.
        **{name: ("tier", "score", "outcome", "compared", name) for name in RANKED},
        "factors": ("tier", "outcome", "hp_status", *POINTS, *SCORED_FOODS),
        "habits": ("tier", "outcome", *HABITS, *FOODS[:2]),
        "foods": ("tier", "outcome", *FOODS[2:]),
    }.items()
}
# A topic of its own kind: by unit and the day of the gastroscopy, with its marks as the cell.
GASTROSCOPIES = "gastroscopies"
CELL_TYPE = np.dtype("<i4")
COLUMNS = ("topic", "yearly", "clinic_id", "month", "cells")
_CELL_BITS, _MONTH_BITS = 31, 15


def month_of(day: date) -> int:
    return day.year * 12 + day.month - 1


def shape_of(topic: str) -> tuple[int, ...]:
    return tuple(len(DIMENSIONS[name]) for name in TOPICS[topic])


def letters_of(profiles: Iterable[str]) -> Letters:
    """A row for each profile. One string may hold several profiles."""
    letters = bytearray()
    for profile in profiles:
        letters += profile.encode()
    return np.frombuffer(letters, np.uint8).reshape(-1, len(DIMENSIONS))


def cells_of(topic: str, letters: Letters) -> Integers:
    cells = np.zeros(len(letters), CELL_TYPE)
    for name in TOPICS[topic]:
        cells *= len(DIMENSIONS[name])
        cells += letters[:, list(DIMENSIONS).index(name)] - FIRST_CHARACTER
    return cells


@dataclass
class Movements:
    """Screenings and gastroscopies that enter (+1) or leave (-1) the counts."""

    screening_ids: list[int | None] = field(default_factory=list)
    places: list[int] = field(default_factory=list)
    profiles: list[str] = field(default_factory=list)
    signs: list[int] = field(default_factory=list)
    # The screening's ID, the place, the marks and the sign.
    gastroscopies: list[tuple[int | None, int, int, int]] = field(default_factory=list)

    def add(self, id: int | None, clinic_id: int, day: date, profile: str, sign: int) -> None:
        if not profile:
            return
        self.screening_ids.append(id)
        self.places.append(clinic_id << _MONTH_BITS | month_of(day))
        self.profiles.append(profile)
        self.signs.append(sign)

    def add_gastroscopy(
        self, screening_id: int | None, unit_id: int, day: date, marks: int, sign: int
    ) -> None:
        place = unit_id << _MONTH_BITS | month_of(day)
        self.gastroscopies.append((screening_id, place, marks, sign))

    def extend(self, other: "Movements") -> None:
        for name, column in vars(self).items():
            column += getattr(other, name)

    def taken_back(self, screening_ids: set[int]) -> "Movements":
        """The movements that cancel these screenings' own."""
        chosen = [id in screening_ids for id in self.screening_ids]
        return Movements(
            list(compress(self.screening_ids, chosen)),
            list(compress(self.places, chosen)),
            list(compress(self.profiles, chosen)),
            [-sign for sign in compress(self.signs, chosen)],
            [(*each[:3], -each[3]) for each in self.gastroscopies if each[0] in screening_ids],
        )

    def rows(self) -> Rows:
        months, signs = np.array(self.places, np.int64), np.array(self.signs, np.int64)
        letters = letters_of(self.profiles)
        values: list[tuple] = []
        for topic in TOPICS:
            values += _by_month_and_year(topic, months, cells_of(topic, letters), signs)
        if self.gastroscopies:
            columns = np.array([each[1:] for each in self.gastroscopies], np.int64).T
            values += _by_month_and_year(GASTROSCOPIES, *columns)
        return Rows(Tally, COLUMNS, values)


def _by_month_and_year(
    topic: str, months: Integers, cells: Integers, signs: Integers
) -> Iterator[tuple]:
    yield from _packed(topic, False, months, cells, signs)
    yield from _packed(topic, True, months - months % (1 << _MONTH_BITS) % 12, cells, signs)


def fold_in(rows: Rows) -> None:
    """Add rows to the counts, leaving one row for each of their keys where it can."""
    if not rows.values:
        return
    topics, _, clinics, months, _ = map(set, zip(*rows.values, strict=True))
    near = Tally.objects.filter(
        topic__in=topics, yearly__in=(False, True), clinic_id__in=clinics, month__in=months
    )
    keys = {row[:4] for row in rows.values}
    with transaction.atomic(savepoint=False):
        unlocked = near.select_for_update(skip_locked=True).values_list("id", *COLUMNS)
        held = [row for row in unlocked if row[1:5] in keys]
        for ids in chunked((row[0] for row in held), 10_000):
            Tally.objects.filter(id__in=ids).delete()
        put(rows._replace(values=list(summed([*rows.values, *(row[1:] for row in held)]))))
        # Last, because a rebuild begins by waiting for all who have touched the counts.
        require_current()


@contextmanager
def held_still() -> Iterator[None]:
    """A transaction in which the counts match the stored profiles. Writers wait; readers do not."""
    with transaction.atomic():
        if connection.vendor == "postgresql":
            connection.cursor().execute(f"LOCK TABLE {Tally._meta.db_table} IN EXCLUSIVE MODE")
        yield


def compact(rows: Rows) -> None:
    """Fold together the stored rows under these rows' keys, in a short transaction a clinic."""
    by_clinic: dict[int, list[tuple]] = {}
    for row in rows.values:
        by_clinic.setdefault(row[2], []).append((*row[:4], b""))
    for nothing in by_clinic.values():
        fold_in(rows._replace(values=nothing))


def unpacked(blobs: Iterable[bytes]) -> tuple[Integers, Integers, Integers]:
    """The cells and counts of many rows, and how many pairs each row held."""
    blobs = list(blobs)
    pairs = np.frombuffer(b"".join(blobs), CELL_TYPE).reshape(-1, 2)
    lengths = np.fromiter(map(len, blobs), np.int64, len(blobs)) // (2 * CELL_TYPE.itemsize)
    return pairs[:, 0], pairs[:, 1], lengths


def summed(values: list[tuple]) -> Iterator[tuple]:
    groups: dict[tuple[str, bool], list[tuple]] = {}
    for row in values:
        groups.setdefault(row[:2], []).append(row)
    for (topic, yearly), rows in groups.items():
        cells, counts, lengths = unpacked(row[4] for row in rows)
        places = np.repeat([row[2] << _MONTH_BITS | row[3] for row in rows], lengths)
        yield from _packed(topic, yearly, places, cells, counts)


def _packed(
    topic: str, yearly: bool, places: Integers, cells: Integers, counts: Integers
) -> Iterator[tuple]:
    keys, index = np.unique(places << _CELL_BITS | cells, return_inverse=True)
    totals = np.bincount(index, counts, len(keys))
    keys, totals = keys[totals != 0], totals[totals != 0]
    pairs = np.column_stack([keys % (1 << _CELL_BITS), totals]).astype(CELL_TYPE)
    distinct, starts = np.unique(keys >> _CELL_BITS, return_index=True)
    ends = [*starts[1:].tolist(), len(keys)]
    for place, start, end in zip(distinct.tolist(), starts.tolist(), ends, strict=False):
        yield topic, yearly, *divmod(place, 1 << _MONTH_BITS), pairs[start:end].tobytes()

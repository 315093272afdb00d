"""Gastroscopies by the unit that did them and the day they were done, whoever referred them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from datetime import date
from typing import Any

from django.db.models import Count

from gcscreen.reports.domain import periods
from gcscreen.reports.queries.count_reader import tallied
from gcscreen.screening.counts import tally
from gcscreen.screening.counts.endoscopy import Mark
from gcscreen.screening.models import Examination
from gcscreen.screening.queries.selection import Selection


class Examinations(Counter[int]):
    """How many gastroscopies have each combination of marks."""

    def having(self, mark: Mark) -> int:
        bit = mark.value
        return sum(count for marks, count in self.items() if marks & bit)


def by_unit(selection: Selection) -> dict[int, Examinations]:
    """Whole months come from the tallies, and other days from the gastroscopies."""
    ids = [clinic.pk for clinic in selection.clinics]
    found = defaultdict[Any, Examinations](Examinations)
    years, months, days = periods.split(selection.first, selection.last)
    for yearly, span, sign in [(True, years, +1), *((False, *each) for each in months)]:
        piece = tallied(tally.GASTROSCOPIES, ids, yearly, span, sign)
        units = piece.clinics.repeat(piece.lengths).tolist()
        for unit, marks, count in zip(
            units, piece.cells.tolist(), piece.counts.tolist(), strict=True
        ):
            found[unit][marks] += count
    for first, last, sign in days:
        for unit, marks, count in _grouped(ids, first, last, "unit"):
            found[unit][marks] += sign * count
    return {unit: done for unit, done in found.items() if done.total()}


def by_endoscopist(selection: Selection) -> dict[str, Examinations]:
    ids = [clinic.pk for clinic in selection.clinics]
    found = defaultdict[str, Examinations](Examinations)
    first, last = selection.first or date.min, selection.last or date.max
    for name, marks, count in _grouped(ids, first, last, "endoscopist"):
        found[name][marks] += count
    return dict(found)


def _grouped(unit_ids: list[int], first: date, last: date, by: str) -> Iterable[tuple]:
    done = Examination.objects.filter(unit__in=unit_ids, date__range=(first, last))
    return done.values_list(by, "marks").annotate(count=Count("*"))

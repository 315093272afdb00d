"""The screenings behind a count, by clinic and then newest first."""

from functools import reduce
from operator import or_

import numpy as np
from django.db.models import Q

from gcscreen.reports.counting import Counter
from gcscreen.reports.periods import first_day, last_day
from gcscreen.screening.models import Screening
from gcscreen.screening.selection import Selection


class ScreeningIds:
    """A sequence for Django's Paginator. The counts say which clinics' years a page lies in."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        cells = Counter(selection).cells()
        ids = [clinic.pk for clinic in selection.clinics]
        self._rank = {id: rank for rank, id in enumerate(ids)}
        ranks = np.array([self._rank[id] for id in cells.clinics.tolist()], np.int64)
        places, index = np.unique(
            np.column_stack([ranks, -(cells.months // 12)]), axis=0, return_inverse=True
        )
        counts = np.bincount(index, cells.by_place({}), len(places)).astype(np.int64)
        self._places = [(ids[rank], -year) for rank, year in places[counts > 0].tolist()]
        self._starts = np.append(0, counts[counts > 0].cumsum())

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __getitem__(self, page: slice) -> list[int]:
        first = int(np.searchsorted(self._starts, page.start, "right")) - 1
        places = self._places[first : np.searchsorted(self._starts, page.stop)]
        if not places:
            return []
        within = [
            Q(clinic=clinic, date__range=(first_day(year * 12), last_day(year * 12 + 11)))
            for clinic, year in places
        ]
        found = self._selection.matching(Screening.objects.filter(reduce(or_, within)))
        rows = found.values_list("clinic", "date", "id")
        ordered = sorted(rows, key=lambda row: (-self._rank[row[0]], *row[1:]), reverse=True)
        skipped = int(self._starts[first])
        return [row[2] for row in ordered[page.start - skipped : page.stop - skipped]]

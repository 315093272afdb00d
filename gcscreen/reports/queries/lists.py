"""The screenings behind a count, by clinic and then newest first."""

from functools import reduce
from operator import or_

import numpy as np
from django.db.models import Case, Q, When

from gcscreen.reports.domain.periods import first_day, last_day
from gcscreen.reports.queries.count_reader import CountReader
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.selection import Selection


class ScreeningIds:
    """A sequence for Django's Paginator. The counts say which clinics' months a page lies in."""

    def __init__(self, selection: Selection) -> None:
        self._selection = selection
        self._ids = [clinic.pk for clinic in selection.clinics]
        cells = CountReader(selection).cells(monthly=True)
        ranks = np.zeros(max(self._ids, default=0) + 1, np.int64)
        ranks[self._ids] = np.arange(len(self._ids))
        self._latest = int(cells.months.max(initial=0))
        self._months = self._latest - int(cells.months.min(initial=self._latest)) + 1
        # A place for each clinic's month, numbered in the list's order.
        places = ranks[cells.clinics] * self._months + self._latest - cells.months
        counts = np.bincount(places, cells.by_place({})).astype(np.int64)
        self._places = np.flatnonzero(counts > 0)
        self._starts = np.append(0, counts[self._places].cumsum())

    def __len__(self) -> int:
        return int(self._starts[-1])

    def __getitem__(self, page: slice) -> list[int]:
        first = int(np.searchsorted(self._starts, page.start, "right")) - 1
        months: dict[int, list[int]] = {}
        for place in self._places[first : np.searchsorted(self._starts, page.stop)].tolist():
            rank, months_back = divmod(place, self._months)
            months.setdefault(self._ids[rank], []).append(self._latest - months_back)
        if not months:
            return []
        within = [
            Q(clinic=clinic, date__range=(first_day(min(each)), last_day(max(each))))
            for clinic, each in months.items()
        ]
        found = self._selection.matching(Screening.objects.filter(reduce(or_, within)))
        in_order = Case(*(When(clinic=clinic, then=rank) for rank, clinic in enumerate(months)))
        ids = found.order_by(in_order, "-date", "-id").values_list("id", flat=True)
        skipped = int(self._starts[first])
        return list(ids[page.start - skipped : page.stop - skipped])

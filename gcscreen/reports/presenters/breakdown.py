"""The columns of a table with a row for each place."""

from functools import cached_property
from typing import TYPE_CHECKING
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.translation import gettext as _

from gcscreen.reports.domain.figures import Indicator
from gcscreen.reports.domain.groups import Group
from gcscreen.reports.presenters.values import Value
from gcscreen.reports.queries.places import Places

if TYPE_CHECKING:
    from gcscreen.reports.presenters.sheet import Sheet


class Breakdown:
    def __init__(self, sheet: "Sheet", places: Places) -> None:
        self._sheet, self.places = sheet, places
        self.kinds = list(dict.fromkeys(place.kind for place in places.rows)) or ["clinic"]

    @property
    def heading(self) -> str:
        names = {"region": _("Region"), "clinic": _("Clinic"), "locality": _("Locality")}
        return " / ".join(names[kind] for kind in self.kinds)

    def names(self, page: str = "dashboard") -> list[Value]:
        """Each opens this page for that place."""
        filters, url = self._sheet.filters, reverse(page)
        starts = {kind: f"{url}?{urlencode(filters | {kind: []}, True)}" for kind in self.kinds}
        return [
            Value(place.name or _("Not recorded"), url=f"{starts[place.kind]}&{query}")
            for place, query in zip(self.places.rows, self._queries, strict=True)
        ]

    def counts(self, group: Group) -> list[Value]:
        sheet = self._sheet
        starts = {kind: sheet.list_url(group, **{kind: []}) for kind in self.kinds}
        rows = zip(self.places.counts(group), self.places.rows, self._queries, strict=True)
        return [sheet.counted(count, f"{starts[at.kind]}&{query}") for count, at, query in rows]

    def values(self, indicator: Indicator) -> list[Value]:
        parts = self.counts(indicator.numerator)
        if indicator.unit == "count":
            return parts
        pairs = zip(parts, self.counts(indicator.among), strict=True)
        return [self._sheet.rate(part, whole, indicator) for part, whole in pairs]

    @cached_property
    def _queries(self) -> list[str]:
        return [urlencode({place.kind: place.value}) for place in self.places.rows]

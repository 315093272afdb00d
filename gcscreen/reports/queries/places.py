"""The rows of a table by place: regions, then clinics, then one clinic's localities."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from more_itertools import longest_common_prefix, map_reduce

from gcscreen.clinics.models import Clinic, Region
from gcscreen.clinics.regions import Regions
from gcscreen.reports.domain.cells import Cells
from gcscreen.reports.domain.groups import Group
from gcscreen.reports.queries.census import Census
from gcscreen.reports.queries.count_reader import Joined, Runs, topic_for
from gcscreen.screening.queries.selection import UNKNOWN

# As many rows as fit on a laptop's first screen.
ROWS_ON_A_SCREEN = 15


class Place(NamedTuple):
    name: str
    # The filter that leads to it: "region", "clinic" or "locality", and its value.
    kind: str
    value: str


class Groupings:
    """Each place is a clinic, or a region of them."""

    def __init__(self, census: Census, owners: list[Region | Clinic]) -> None:
        """`owners` has the place of each of the selection's clinics."""
        self._census = census
        self._members = map_reduce(range(len(owners)), owners.__getitem__)
        regions = sorted((each for each in self._members if isinstance(each, Region)), key=str)
        self._members = {each: self._members[each] for each in (*regions, *self._members)}
        self.rows = [
            Place(each.name, "clinic", each.code)
            if isinstance(each, Clinic)
            else Place(each.name, "region", each.name)
            for each in self._members
        ]

    def counts(self, group: Group) -> list[int]:
        return self.added_up(self._census.by_clinic(group))

    def added_up(self, by_clinic: list) -> list:
        return [sum(by_clinic[at] for at in members) for members in self._members.values()]


class Localities:
    """No tally knows a locality, so one clinic's screenings are grouped as they are read."""

    def __init__(self, census: Census, also: Collection[str] = ()) -> None:
        """`also` are localities to show even if nobody from them was screened."""
        self._census, self._runs, self._cells = census, cache(self._read), cache(self._count)
        self._names = sorted({*self._runs(Group()), *also} - {"", UNKNOWN})
        self.rows = [Place(name, "locality", name) for name in self._names]
        if self.rows and sum(self._named(Group())) < census.count(Group()):
            self.rows.append(Place("", "locality", UNKNOWN))

    def counts(self, group: Group) -> list[int]:
        named = self._named(group)
        return [*named, max(self._census.count(group) - sum(named), 0)][: len(self.rows)]

    def _named(self, group: Group) -> list[int]:
        topic = topic_for(group.where)
        return list(self._cells(topic, replace(group, limits=())).by_place(group.where).tolist())

    def _count(self, topic: str, dates: Group) -> Cells:
        runs = self._runs(dates)
        rows = [(0, 0, runs.get(name, "")) for name in self._names]
        return Cells(topic, [Runs.of(rows).counted(topic)], {})

    def _read(self, dates: Group) -> dict[str, str]:
        found = dates.within(self._census.selection, self._census.today).screenings()
        groups = found.filter(locality__isnull=False).values_list("locality")
        return dict(groups.annotate(profiles=Joined("profile")))


Places = Groupings | Localities


def each_clinic(census: Census) -> Groupings:
    return Groupings(census, list(census.selection.clinics))


def next_level(census: Census, localities: Collection[str] = ()) -> Places:
    """Clinics where they fit on a screen, or else the regions just inside the one in view."""
    clinics = census.selection.clinics
    if len(clinics) == 1 and not census.selection.locality:
        within = Localities(census, localities)
        return within if within.rows else each_clinic(census)
    if len(clinics) <= ROWS_ON_A_SCREEN:
        return each_clinic(census)
    regions = Regions()
    paths = [regions.path(clinic.region_id) for clinic in clinics]
    depth = len(list(longest_common_prefix(paths)))
    pairs = zip(clinics, paths, strict=True)
    return Groupings(
        census, [path[depth] if len(path) > depth else clinic for clinic, path in pairs]
    )

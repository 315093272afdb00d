"""Which regions lie in which."""

from collections.abc import Iterable

from gcscreen.clinics.models import Clinic, Region


class Regions:
    """Every region, read with one query."""

    def __init__(self) -> None:
        self.by_id = {region.pk: region for region in Region.objects.all()}

    def named(self, name: str) -> Region | None:
        """Release 1.0.0 allowed names that differ only by case, so the exact one comes first."""
        alike = [each for each in self.by_id.values() if each.name.casefold() == name.casefold()]
        return min(alike, key=lambda each: each.name != name, default=None)

    def path(self, region_id: int | None) -> list[Region]:
        """From the widest region down to this one."""
        if region_id is None:
            return []
        region = self.by_id[region_id]
        return [*self.path(region.parent_id), region]

    def in_order(self) -> list[Region]:
        """Each before those inside it."""
        return sorted(self.by_id.values(), key=lambda each: [*map(str, self.path(each.pk))])

    def inside(self, region: Region) -> list[Region]:
        """Itself, and those inside it at any depth."""
        return [each for each in self.by_id.values() if region in self.path(each.pk)]

    def clinics_in(self, region: Region | None, clinics: Iterable[Clinic]) -> list[Clinic]:
        return [clinic for clinic in clinics if region in self.path(clinic.region_id)]

    def around(self, clinics: Iterable[Clinic]) -> list[Region]:
        """Those that hold any of these clinics, in order."""
        holding = {region for clinic in clinics for region in self.path(clinic.region_id)}
        return [region for region in self.in_order() if region in holding]

    def full_name(self, region_id: int | None) -> str:
        return " / ".join(map(str, self.path(region_id)))

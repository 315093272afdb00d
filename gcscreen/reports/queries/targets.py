"""How far each clinic has got with its yearly targets."""

from datetime import date
from typing import NamedTuple

from gcscreen.clinics.models import Target
from gcscreen.reports.domain import who
from gcscreen.reports.domain.figures import BEHIND_BELOW, LEAST_FOR_A_RATE
from gcscreen.reports.domain.periods import share_of_year
from gcscreen.reports.queries.census import Census


class Progress(NamedTuple):
    """For each of the selection's clinics, over the years in which it has a target."""

    done: list[int]
    # Each target's share for the chosen days, up to today.
    due: list[float]

    def whole(self) -> tuple[int, float]:
        return sum(self.done), sum(self.due)

    def behind(self) -> dict[int, float]:
        """The share done of each clinic that is falling behind, by its place in the selection."""
        return {
            at: done / due
            for at, (done, due) in enumerate(zip(self.done, self.due, strict=True))
            if due >= LEAST_FOR_A_RATE and done / due < BEHIND_BELOW
        }


def progress(census: Census) -> Progress | None:
    """None without targets, and for a part of a clinic's people, which has no target of its own."""
    selection = census.selection
    first, last = selection.first or date.min, min(selection.last or date.max, census.today)
    if selection.where or selection.locality or first > last:
        return None
    at = {clinic.pk: place for place, clinic in enumerate(selection.clinics)}
    targets = Target.objects.filter(
        clinic__in=at, year__range=(first.year, last.year), screenings__gt=0
    ).values_list("clinic", "year", "screenings")
    if not targets:
        return None
    screened = census.by_clinic_and_year(who.SCREENED)
    found = Progress([0] * len(at), [0.0] * len(at))
    for clinic_id, year, target in targets:
        found.done[at[clinic_id]] += screened[clinic_id, year]
        found.due[at[clinic_id]] += (target or 0) * share_of_year(year, first, last)
    return found


def early_diagnosis_target(census: Census) -> int | None:
    """In percent. None where the clinics and years in view have none, or several."""
    selection = census.selection
    years = (selection.first or date.min).year, min(selection.last or date.max, census.today).year
    targets = Target.objects.filter(
        clinic__in=selection.clinics, year__range=years, early_diagnosis_rate__isnull=False
    )
    rates = list(targets.values_list("early_diagnosis_rate", flat=True).distinct())
    return rates[0] if len(rates) == 1 else None

"""Yearly targets near what each synthetic clinic did, so that a few fall behind."""

from random import Random

from gcscreen.clinics.models import Clinic, Target
from gcscreen.reports.domain import who
from gcscreen.reports.queries.census import Census
from gcscreen.screening.queries.selection import Selection

# Invented, as are the shares below.
_EARLY_DIAGNOSIS_RATE = 55


def set_targets(random: Random, clinics: list[Clinic]) -> None:
    this_year = clinics[0].today().year
    screened = Census(Selection(clinics)).by_clinic_and_year(who.SCREENED)
    targets = []
    for number, clinic in enumerate(clinics):
        ambition = 1.45 if number % 6 == 2 else random.uniform(0.95, 1.15)
        for year in range(this_year - 2, this_year + 1):
            people = round(
                max(screened[clinic.pk, each] for each in (year - 1, year)) * ambition, -1
            )
            targets.append(
                Target(
                    clinic=clinic,
                    year=year,
                    screenings=people or None,
                    gastroscopies=round(people / 5) or None,
                    early_diagnosis_rate=_EARLY_DIAGNOSIS_RATE,
                )
            )
    Target.objects.bulk_create(targets, ignore_conflicts=True)

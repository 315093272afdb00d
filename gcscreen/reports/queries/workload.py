"""What a site does now, from which the planner starts."""

from datetime import timedelta
from typing import NamedTuple

from gcscreen.appointments.queries import Diary
from gcscreen.clinics.models import Clinic, today_at
from gcscreen.reports.domain import who
from gcscreen.reports.domain.periods import first_day, whole_months
from gcscreen.reports.queries.census import Census
from gcscreen.reports.queries.endoscopy import by_unit
from gcscreen.screening.counts.endoscopy import Mark
from gcscreen.screening.counts.tally import month_of
from gcscreen.screening.queries.selection import Selection

WEEKS_A_YEAR = 52
_YEAR, _SHORTEST = timedelta(365), timedelta(weeks=4)


class Workload(NamedTuple):
    people_a_year: int
    # Each unit's places in its diary or, if it keeps none, the gastroscopies that it does.
    slots_a_week: int
    # Those that the score did not ask for.
    others_a_week: float


def workload(clinics: list[Clinic]) -> Workload:
    """At the pace of this month and the 12 before, or of as many of them as the site has run."""
    today = today_at(clinics)
    recent = Selection(clinics, *whole_months(month_of(today) - 12, 13))
    screened = Census(recent).by_month(who.SCREENED)
    start = first_day(min(screened, default=month_of(today) - 12))
    years = max(today - start + timedelta(1), _SHORTEST) / _YEAR
    weeks, done = years * WEEKS_A_YEAR, by_unit(Selection(clinics, start, recent.last))
    slots = {unit: each.total() / weeks for unit, each in done.items()}
    diaries = Diary.of_each(clinics)
    slots |= {unit: each.places_a_week for unit, each in diaries.items() if each.is_kept}
    # One unit's own screenings do not account for the patients of other clinics.
    asked = Mark.BY_SCORE | Mark.REFERRED_IN if len(clinics) == 1 else Mark.BY_SCORE
    others = sum(
        count
        for each in done.values()
        for marks, count in each.items()
        if marks & asked.value != Mark.BY_SCORE.value
    )
    people = round(sum(screened.values()) / years)
    return Workload(people, round(sum(slots.values())), round(others / weeks, 1))

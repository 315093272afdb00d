"""Publishing quarterly tables."""

from collections.abc import Sequence
from datetime import date

from gcscreen.clinics.models import Clinic
from gcscreen.reports.domain import quarters, who
from gcscreen.reports.models import QuarterTable
from gcscreen.reports.queries.census import Census
from gcscreen.reports.queries.quarters import latest_tables
from gcscreen.screening.queries.selection import Selection


def publish_quarters(clinics: Sequence[Clinic]) -> None:
    """Fix each table that is due. Of two requests that race, the first one's table stands."""
    census, latest = Census(Selection(list(clinics))), latest_tables(clinics)
    today = {clinic.pk: clinic.today() for clinic in clinics}
    screened = census.by_clinic_and_quarter(who.SCREENED)

    def is_due(place: tuple[int, date]) -> bool:
        clinic_id, first_day = place
        table = latest.get(place)
        since = table.fixed_on if table else quarters.last_day(first_day)
        published = (table and table.counts["screenings"]) or 0
        return quarters.is_due(since, today[clinic_id], screened.get(place, 0), published)

    due = sorted(filter(is_due, screened.keys() | latest.keys()))
    if not due:
        return
    exact = {
        key: census.by_clinic_and_quarter(each.group) for key, each in quarters.COLUMNS.items()
    }
    tables = (
        QuarterTable(
            clinic_id=place[0],
            first_day=place[1],
            edition=latest[place].edition + 1 if place in latest else 1,
            fixed_on=today[place[0]],
            counts=quarters.protect({key: each.get(place, 0) for key, each in exact.items()}),
        )
        for place in due
    )
    QuarterTable.objects.bulk_create(tables, ignore_conflicts=True)

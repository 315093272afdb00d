"""Work by the day on which it was done, under the clinic that screened the patient."""

from collections import Counter
from dataclasses import replace
from typing import Any

from django.db.models import Count, F, Q, QuerySet
from django.db.models.lookups import GreaterThan

from gcscreen.reports.domain import who
from gcscreen.reports.queries.census import Census
from gcscreen.screening.counts.endoscopy import FOUND, Mark
from gcscreen.screening.models import Examination
from gcscreen.screening.queries.selection import Selection

_CANCERS = ("early_cancer", "other_cancer")


def totals(selection: Selection, census: Census) -> dict[str, int]:
    done = _examinations(selection).filter(_within(selection, "date"))
    return {
        "screenings": census.count(who.SCREENED),
        "gastroscopies": done.count(),
        "cancers": done.filter(found__in=_CANCERS).count(),
    }


def by_clinic(selection: Selection) -> dict[int, Counter[str]]:
    """Each clinic's counts, by the names that `table.py` uses."""
    screened = Census(selection).by_clinic(who.SCREENED)
    counts = {
        clinic.pk: Counter(screenings=count)
        for clinic, count in zip(selection.clinics, screened, strict=True)
    }
    every, in_period = _examinations(selection).values("clinic"), _within(selection, "date")
    gastroscopies = every.filter(in_period).annotate(
        gastroscopies=Count("*"),
        people_scoped=Count("patient", distinct=True),
        reported=_counted(_marked(Mark.REPORTED)),
        biopsied=Count("patient", distinct=True, filter=_marked(Mark.BIOPSIED)),
    )
    cases = every.filter(found__in=FOUND).annotate(
        high_grade=_counted(in_period, found="high_grade"),
        cancers=_counted(in_period, found__in=_CANCERS),
        early_cancers=_counted(in_period, found="early_cancer"),
        cases=_counted(in_period),
        early_cases=_counted(in_period, found__in=("high_grade", "early_cancer")),
        treated=_counted(in_period, treated_on__isnull=False),
        treatments=_counted(_within(selection, "treated_on")),
    )
    rows: list[Any] = [*gastroscopies, *cases]
    for row in rows:
        counts[row.pop("clinic")].update(row)
    return counts


def _examinations(selection: Selection) -> QuerySet[Examination]:
    found = Examination.objects.filter(clinic__in=[clinic.pk for clinic in selection.clinics])
    undated = replace(selection, first=None, last=None)
    if undated != Selection(selection.clinics):
        found = found.filter(screening__in=undated.screenings())
    return found


def _within(selection: Selection, column: str) -> Q:
    limits = {f"{column}__gte": selection.first, f"{column}__lte": selection.last}
    return Q(**{f"{column}__isnull": False}, **{key: day for key, day in limits.items() if day})


def _counted(when: Q, **also: Any) -> Count:
    return Count("clinic", filter=when & Q(**also))


def _marked(mark: Mark) -> Q:
    return Q(GreaterThan(F("marks").bitand(mark.value), 0))

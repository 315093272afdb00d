"""The return as rows: each clinic, then each region's total, then everyone's."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext as _

from gcscreen.clinics.models import Clinic, Region, Target
from gcscreen.clinics.regions import Regions
from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.figures import Indicator
from gcscreen.reports.queries.census import Census
from gcscreen.reports.returns import activity
from gcscreen.screening.queries.selection import Selection
from scoring import options
from scoring.problems import Problem


class Column(NamedTuple):
    figure: Indicator
    key: str
    # For a rate, the key of the count that it is out of.
    out_of: str = ""


WORK = (
    Column(figures.SCREENINGS, "screenings"),
    Column(figures.GASTROSCOPIES_DONE, "gastroscopies"),
    Column(figures.PEOPLE_SCOPED, "people_scoped"),
    Column(figures.REPORTS_ENTERED, "reported"),
    Column(figures.PEOPLE_BIOPSIED, "biopsied"),
    Column(figures.HIGH_GRADE_CONFIRMED, "high_grade"),
    Column(figures.CANCERS_CONFIRMED, "cancers"),
    Column(figures.EARLY_CONFIRMED, "early_cancers"),
    Column(figures.TREATED_SINCE, "treated"),
    Column(figures.TREATMENTS_STARTED, "treatments"),
)
RATES = (
    Column(figures.RETURN_DETECTION_RATE, "cases", "people_scoped"),
    Column(figures.RETURN_EARLY_RATE, "early_cases", "cases"),
    Column(figures.BIOPSY_RATE, "biopsied", "people_scoped"),
    Column(figures.TREATMENT_RATE, "treated", "cases"),
)
TARGETS = (
    Column(figures.SCREENING_TARGET, "screenings_target"),
    Column(figures.SCREENING_COMPLETION, "screenings_towards", "screenings_target"),
    Column(figures.GASTROSCOPY_TARGET, "gastroscopies_target"),
    Column(figures.GASTROSCOPY_COMPLETION, "gastroscopies_towards", "gastroscopies_target"),
)


@dataclass
class Row:
    name: str
    region: str
    # Blank for a total.
    code: str = ""
    period: Counter[str] = field(default_factory=Counter)
    year: Counter[str] = field(default_factory=Counter)
    # In percent. A total has one only if its clinics share it.
    early_target: int | None = None


@dataclass(frozen=True)
class Return:
    first: date
    last: date
    rows: list[Row]
    # What a reader needs to know before comparing these figures with others.
    notes: list[str]

    @classmethod
    def of(cls, selection: Selection) -> "Return":
        clinics, first, last = selection.clinics, selection.first, selection.last
        if not (first and last):
            raise Problem(_("A return needs a first and a last day."))
        period = activity.by_clinic(selection)
        year = activity.by_clinic(replace(selection, first=last.replace(month=1, day=1)))
        targets = {each.clinic_id: each for each in Target.objects.filter(year=last.year)}
        regions, own = Regions(), {}
        for clinic in clinics:
            target = targets.get(clinic.pk, Target())
            own[clinic] = Row(
                clinic.name,
                regions.full_name(clinic.region_id),
                clinic.code,
                period[clinic.pk],
                year[clinic.pk] | _against(target, year[clinic.pk]),
                target.early_diagnosis_rate,
            )
        rows = list(own.values())
        if len(rows) > 1:
            every = list(Clinic.objects.all())
            rows = [*_within(None, own, regions, every), _total(_("Total"), "", rows)]
        return cls(first, last, rows, list(_changes_of_rule(selection)))

    @property
    def new_year(self) -> date:
        return self.last.replace(month=1, day=1)

    @property
    def counts(self) -> dict[str, dict[str, dict[str, int]]]:
        """By clinic's code. The totals and rates follow from these."""
        return {
            row.code: {"period": dict(+row.period), "year": dict(+row.year)}
            for row in self.rows
            if row.code
        }


def _changes_of_rule(selection: Selection) -> Iterator[str]:
    census = Census(selection)
    screened = {rule.code: census.by_clinic(who.under(rule)) for rule in census.rules}
    for at, clinic in enumerate(selection.clinics):
        used = [
            f"{options.RULES[code]} ({each[at]:,})" for code, each in screened.items() if each[at]
        ]
        if len(used) > 1:
            sentence = _(
                "%(clinic)s used more than one rule on these dates: %(rules)s. Rules refer "
                "different people, so compare its rates with care."
            )
            yield sentence % {"clinic": clinic.name, "rules": ", ".join(used)}


def _against(target: Target, done: Counter[str]) -> Counter[str]:
    """Work with no target does not count towards a region's."""
    counts = Counter[str]()
    for name in ("screenings", "gastroscopies"):
        if wanted := getattr(target, name):
            counts.update({f"{name}_target": wanted, f"{name}_towards": done[name]})
    return counts


def _within(
    region: Region | None, own: dict[Clinic, Row], regions: Regions, every: list[Clinic]
) -> Iterator[Row]:
    region_id = region and region.pk
    yield from (row for clinic, row in own.items() if clinic.region_id == region_id)
    for inner in regions.by_id.values():
        if inner.parent_id == region_id and (clinics := regions.clinics_in(inner, own)):
            yield from _within(inner, own, regions, every)
            # Some of a region's clinics would pass for all of it.
            if len(clinics) == len(regions.clinics_in(inner, every)):
                title = _("Total for %(region)s") % {"region": inner}
                yield _total(title, regions.full_name(inner.pk), [own[each] for each in clinics])


def _total(name: str, region: str, rows: Sequence[Row]) -> Row:
    total, early_targets = Row(name, region), {row.early_target for row in rows}
    for row in rows:
        total.period += row.period
        total.year += row.year
    total.early_target = early_targets.pop() if len(early_targets) == 1 else None
    return total

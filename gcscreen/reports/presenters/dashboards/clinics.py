"""One table that sorts, with a row for each clinic, or for each of one clinic's localities."""

from dataclasses import replace
from itertools import compress

from django.utils.translation import gettext as _

from gcscreen.register.queries import Coverage, coverage
from gcscreen.reports.domain import figures, who
from gcscreen.reports.presenters.breakdown import Breakdown
from gcscreen.reports.presenters.dashboards import funnel_plot, places
from gcscreen.reports.presenters.dashboards.places import Column
from gcscreen.reports.presenters.panels import Content, Panel, Row, Sorter, heading
from gcscreen.reports.presenters.sheet import Sheet, panel_name
from gcscreen.reports.presenters.values import BLANK, Value
from gcscreen.reports.queries.places import ROWS_ON_A_SCREEN, Place, next_level
from gcscreen.screening.queries.selection import UNKNOWN
from scoring.options import ANY_TIER
from scoring.rules.registry import DEFAULT_RULE
from scoring.rules.rule import Rule

Registers = dict[tuple[int, str], Coverage]


def content(sheet: Sheet) -> Content:
    has_funnel = DEFAULT_RULE in sheet.rules
    funnel = [funnel_plot.panel(sheet)] if has_funnel else []
    is_compared = len(sheet.clinics) > 1
    return Content(
        panels=[_table(sheet), *(funnel if is_compared else [])],
        downloads=lambda: [*funnel, *(_tiers(sheet, rule) for rule in sheet.rules)],
    )


def _table(sheet: Sheet) -> Panel:
    registers, by = _registers(sheet), sheet.each_clinic
    if len(sheet.clinics) == 1:
        by = Breakdown(sheet, next_level(sheet.census, [name for _clinic, name in registers]))

    def counted(indicator: figures.Indicator) -> tuple[figures.Indicator, Column]:
        return indicator, places.column(sheet, by, indicator)

    offered = {
        "screenings": counted(figures.SCREENINGS),
        "target": (figures.AGAINST_TARGET, places.target_column(sheet, by)),
        "coverage": (figures.COVERAGE, _coverage(sheet, by, registers)),
        "": (figures.TIER_SHARE, places.tier_column(sheet, by)),
        "referred": counted(figures.REFERRED),
        "scoped": counted(figures.SCOPED),
        "uptake": counted(sheet.uptake),
        "not_scoped": counted(figures.NOT_SCOPED),
        "cancers": counted(figures.CANCERS),
        "early": counted(figures.EARLY),
    }
    columns = {key: (title, each) for key, (title, each) in offered.items() if each}
    keys, asked = ["name", *columns], sheet.asked.get("sort", "")
    rows: list[Row] = list(
        zip(by.names(), *(each.cells for _title, each in columns.values()), strict=True)
    )
    if (key := asked.removeprefix("-")) and key in keys:
        rows = _sorted(rows, keys.index(key), is_descending=asked != key)
    total = heading(_("Total"), *(each.total for _title, each in columns.values()))
    return Panel(
        "cases",
        _("From screening to cancers detected"),
        [by.heading, *(title for title, _each in columns.values())],
        [total, *rows] if len(rows) > 1 else rows,
        colours=places.colour_key(sheet),
        sorters=[_sorter(sheet, key, asked) for key in keys],
        is_wide=True,
        is_by_place=True,
    )


def _sorted(rows: list[Row], at: int, is_descending: bool) -> list[Row]:
    """Rows with no figure come last either way."""
    if not at:
        return rows[::-1] if is_descending else rows
    sign = -1 if is_descending else 1
    return sorted(rows, key=lambda row: (row[at].number is None, sign * (row[at].number or 0)))


def _sorter(sheet: Sheet, key: str, asked: str) -> Sorter:
    """The first click puts names in order, or the largest figure first."""
    if not key:
        return Sorter()
    now = {key: "ascending", f"-{key}": "descending"}.get(asked or "name", "")
    is_ascending = now == "descending" or (key == "name" and not now)
    return Sorter(
        sheet.page_url("dashboard_clinics", sort=[key if is_ascending else f"-{key}"]), now
    )


def _registers(sheet: Sheet) -> Registers:
    """No tally holds the register, so it is read only for a few clinics at a time."""
    keeping = [clinic for clinic in sheet.clinics if clinic.has_register]
    selection = sheet.census.selection
    is_read = 0 < len(keeping) <= ROWS_ON_A_SCREEN and not (selection.where or selection.locality)
    return coverage(keeping) if is_read else {}


def _coverage(sheet: Sheet, by: Breakdown, registers: Registers) -> Column | None:
    codes = {clinic.pk: clinic.code for clinic in sheet.clinics}

    def share(place: Place | None = None) -> Value:
        own = Coverage.total(
            each
            for (clinic_id, locality), each in registers.items()
            if place is None
            or place.value == (codes[clinic_id] if place.kind == "clinic" else locality or UNKNOWN)
        )
        counts = sheet.counted(own.screened), sheet.counted(own.eligible)
        return sheet.share(*counts) if own.people else BLANK

    return Column(list(map(share, by.places.rows)), share()) if registers else None


def _tiers(sheet: Sheet, rule: Rule) -> Panel:
    """The counts behind the bars."""
    by, own = sheet.each_clinic, who.under(rule)
    shares = [
        replace(figures.TIER_SHARE, of=who.in_tier(rule, tier), among=who.in_tier(rule))
        for tier in rule.tiers
    ]
    screened = by.counts(own)
    columns = [
        by.names(),
        screened,
        *map(by.values, shares),
        by.values(figures.NO_TIER.within(own)),
    ]
    rows = zip(*columns, strict=True)
    return Panel(
        panel_name("tiers", rule),
        sheet.about(rule, _("Risk tiers by clinic")),
        [by.heading, figures.SCREENINGS, *map(ANY_TIER.get, rule.tiers), figures.NO_TIER],
        list(compress(rows, (count.number or len(sheet.rules) == 1 for count in screened))),
    )

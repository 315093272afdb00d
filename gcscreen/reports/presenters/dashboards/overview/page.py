"""The first screen says who was screened, who was found and who is being lost."""

from dataclasses import replace

from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.presenters.dashboards import places
from gcscreen.reports.presenters.dashboards.overview import (
    attention,
    distribution,
    h_pylori,
    headlines,
    pathway,
    timing,
)
from gcscreen.reports.presenters.panels import Content, Panel
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import Value
from gcscreen.reports.queries.places import ROWS_ON_A_SCREEN

_FEW_ROWS = 4


def content(sheet: Sheet) -> Content:
    first_screen = summary(sheet)
    if not sheet.census.count(who.SCREENED):
        return first_screen
    funnel, losses = pathway.funnel(sheet), pathway.losses(sheet)
    # A short table by place leaves room for the funnel on the first screen.
    has_room = len(first_screen.first[0].rows) <= _FEW_ROWS
    return first_screen._replace(
        first=[*first_screen.first, funnel] if has_room else first_screen.first,
        panels=[
            *([losses] if has_room else [funnel, replace(losses, is_tall=True)]),
            pathway.recommendations(sheet),
            timing.trend(sheet),
            *distribution.panels(sheet),
            *timing.waits(sheet),
            *h_pylori.panels(sheet),
        ],
    )


def summary(sheet: Sheet, most_rows: int = ROWS_ON_A_SCREEN) -> Content:
    places_table = _by_place(sheet)
    return Content(
        headlines.tiles(sheet),
        first=[_shortened(sheet, places_table, most_rows)],
        downloads=lambda: [places_table],
        attention=attention.items(sheet),
    )


def _by_place(sheet: Sheet) -> Panel:
    by = sheet.places
    columns = {figures.SCREENINGS: by.values(figures.SCREENINGS)}
    if target := places.target_column(sheet, by):
        columns[figures.AGAINST_TARGET] = target.cells
    columns[figures.TIER_SHARE] = places.tier_column(sheet, by).cells
    columns |= {each: by.values(each) for each in (figures.CANCERS, figures.NOT_SCOPED)}
    return Panel(
        "places",
        _("Risk tiers and cases"),
        [by.heading, *columns],
        list(zip(by.names(), *columns.values(), strict=True)),
        colours=places.colour_key(sheet),
        is_by_place=True,
    )


def _shortened(sheet: Sheet, panel: Panel, most_rows: int) -> Panel:
    """Its download keeps every row."""
    if len(panel.rows) <= most_rows:
        return panel
    rows = sorted(panel.rows, key=lambda row: -(row[-1].number or 0))[: most_rows - 1]
    sentence = _("These %(shown)d have the most people referred and not scoped. See all %(count)d")
    counts = {"shown": len(rows), "count": len(panel.rows)}
    return replace(
        panel, rows=rows, more=Value(sentence % counts, url=sheet.page_url("dashboard_clinics"))
    )

"""The first screen says who was screened, who was found and who is being lost."""

from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.presenters.dashboards import (
    attention,
    distribution,
    h_pylori,
    headlines,
    pathway,
    places,
    timing,
)
from gcscreen.reports.presenters.panels import Content, Panel
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import Value
from gcscreen.reports.queries.places import ROWS_ON_A_SCREEN


def content(sheet: Sheet) -> Content:
    first_screen = summary(sheet)
    if not sheet.census.count(who.SCREENED):
        return first_screen
    return first_screen._replace(
        panels=[
            pathway.funnel(sheet),
            pathway.losses(sheet),
            timing.trend(sheet),
            pathway.recommendations(sheet),
            *distribution.panels(sheet),
            timing.gastroscopy_waits(sheet),
            timing.pathology_waits(sheet),
            *h_pylori.panels(sheet),
        ]
    )


def summary(sheet: Sheet, most_rows: int = ROWS_ON_A_SCREEN) -> Content:
    return Content(
        headlines.tiles(sheet), lead=_by_place(sheet, most_rows), attention=attention.items(sheet)
    )


def _by_place(sheet: Sheet, most_rows: int) -> Panel:
    by = sheet.places
    columns = {figures.SCREENINGS: by.values(figures.SCREENINGS)}
    if target := places.target_column(sheet, by):
        columns[figures.AGAINST_TARGET] = target.cells
    columns[figures.TIER_SHARE] = places.tier_column(sheet, by).cells
    columns |= {each: by.values(each) for each in (figures.CANCERS, figures.NOT_SCOPED)}
    rows, more = list(zip(by.names(), *columns.values(), strict=True)), None
    if len(rows) > most_rows:
        sentence = _(
            "These %(shown)d have the most people referred and not scoped. See all %(count)d"
        )
        counts = {"shown": most_rows - 1, "count": len(rows)}
        more = Value(sentence % counts, url=sheet.page_url("dashboard_clinics"))
        rows = sorted(rows, key=lambda row: -(row[-1].number or 0))[: most_rows - 1]
    return Panel(
        "places",
        _("Risk tiers and cases"),
        [by.heading, *columns],
        rows,
        colours=places.colour_key(sheet),
        more=more,
        is_by_place=True,
    )

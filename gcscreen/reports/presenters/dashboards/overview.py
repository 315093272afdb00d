from gcscreen.reports.domain import figures
from gcscreen.reports.presenters.dashboards import distribution, h_pylori, pathway, timing
from gcscreen.reports.presenters.panels import Content, tile
from gcscreen.reports.presenters.sheet import Sheet


def content(sheet: Sheet) -> Content:
    shown = figures.SCREENINGS, figures.CANCERS, figures.NOT_SCOPED, sheet.uptake
    return Content(
        [tile(sheet, each) for each in shown],
        [
            pathway.funnel(sheet),
            pathway.losses(sheet),
            *distribution.panels(sheet),
            pathway.recommendations(sheet),
            timing.trend(sheet),
            timing.gastroscopy_waits(sheet),
            timing.pathology_waits(sheet),
            *h_pylori.panels(sheet),
        ],
    )

"""The printable report: two pages for a director, with nothing that a script must draw."""

from gcscreen.reports.domain import figures
from gcscreen.reports.presenters.dashboards import cases
from gcscreen.reports.presenters.dashboards.overview import page as overview
from gcscreen.reports.presenters.dashboards.overview import pathway, timing
from gcscreen.reports.presenters.panels import Content, explained, tile
from gcscreen.reports.presenters.sheet import Sheet

_ROWS_ON_A_PAGE, _MONTHS = 26, 12


def pages(sheet: Sheet) -> list[Content]:
    found = [
        tile(sheet, figures.DETECTION_RATE),
        cases.early_diagnosis(sheet),
        tile(sheet, figures.NEEDED_TO_SCOPE),
        tile(sheet, figures.GASTROSCOPIES_AVOIDED),
    ]
    panels = [pathway.funnel(sheet), pathway.not_scoped(sheet), timing.last_months(sheet, _MONTHS)]
    return [overview.summary(sheet, _ROWS_ON_A_PAGE), Content(found, panels)]


def definitions(shown: list[Content]) -> list[str]:
    used = {each for content in shown for each in content.indicators()}
    return explained([each for each in figures.table() if str(each) in set(map(str, used))])

from datetime import date

from gcscreen.clinics.access import Actor
from gcscreen.reports.presenters.dashboards import PAGES
from gcscreen.reports.returns.submitted import submit
from gcscreen.screening.queries.selection import Selection
from tests.access.rules import CLINICIAN, MANAGERS, REPORTS, Rule

READERS = (CLINICIAN, *MANAGERS, REPORTS)


def a_return(world):
    quarter = Selection([world.clinic], date(2026, 1, 1), date(2026, 3, 31))
    return [submit(Actor.of(None), quarter).pk]


URLS = {
    "returns": Rule(READERS),
    "return_workbook": Rule(READERS),
    "submit_return": Rule((*MANAGERS, REPORTS), post={}),
    "submitted_return": Rule((CLINICIAN, *MANAGERS), a_return, is_owned=True),
    "submitted_workbook": Rule((CLINICIAN, *MANAGERS), a_return, is_owned=True),
    **{page.url_name: Rule(READERS) for page in PAGES.values()},
    "endoscopy_quality": Rule(READERS),
    "endoscopy_download": Rule(READERS, lambda world: ["endoscopists"]),
    "quarters": Rule(READERS),
    "quarters_csv": Rule(READERS),
    "dashboard_report": Rule(READERS),
    "dashboard_json": Rule(READERS),
    "dashboard_download": Rule(READERS, lambda world: ["clinics", "cases"]),
    "dashboard_patients": Rule((CLINICIAN, *MANAGERS)),
}

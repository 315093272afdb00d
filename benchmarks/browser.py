"""The day's pages in Chromium, from the click until each has loaded, at a million screenings.

python -m benchmarks.browser [--keep FOLDER] [--screenings N]

It exits 1 if a page takes longer than the target.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from benchmarks.programme import made_in
from tests.operations.whole.sites import Site

TARGET_MS, TURNS = 1000, 7
PAGES = {
    "Home": "/",
    "New screening": "/new/",
    "A result": "/screenings/{id}/",
    "Free places": "/screenings/{id}/book/",
    "Awaiting decision": "/worklists/decision/",
    "To book": "/worklists/to_book/",
    "Recall due": "/worklists/recall/",
    "Results to give": "/worklists/results/",
    "Register": "/register/",
    "People on the register": "/register/people/",
    "Tubes": "/tubes/",
    "Diary": "/diary/",
    "Text messages": "/texts/",
    "Dashboard": "/dashboard/",
    "Dashboard: Clinics": "/dashboard/clinics/",
    "The return": "/dashboard/returns/",
}
LOADED = "performance.getEntriesByType('navigation')[0].loadEventStart"
SIGNED_IN = "tests.operations.whole.inside.signed_in"
TO_BOOK = "SELECT max(id) FROM screening_screening WHERE clinic_id = %d AND step = 'to_book'"


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--keep", type=Path, help="a folder for the site, to reuse in a later run")
    parser.add_argument("--screenings", type=int, default=1_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        source = made_in(options.keep or Path(name), options.screenings)
        site = Site(shutil.copytree(source.folder, Path(name, "copy")))
        (site.folder / "housekeeping").touch()
        columns = _timed(site)
    print(f"{'Milliseconds':24}{'one clinic':>12}{'all clinics':>12}")
    for name in PAGES:
        print(f"{name:24}", *(f"{column[name]:11.0f}" for column in columns))
    return any(each > TARGET_MS for column in columns for each in column.values())


def _timed(site: Site) -> list[dict[str, float]]:
    """For a clinician at the largest clinic, and for one who works at every clinic."""
    clinics = [id for (id,) in site.rows("SELECT id FROM clinics_clinic ORDER BY id")]
    ((screening,),) = site.rows(TO_BOOK % clinics[0])
    sessions = [site.call(SIGNED_IN, "clinician", each) for each in (clinics[:1], clinics)]
    columns = []
    with site.serving() as server, sync_playwright() as playwright:
        address = f"http://127.0.0.1:{server.port}"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for session in sessions:
            page = browser.new_page(base_url=address)
            page.context.add_cookies([{"name": "sessionid", "value": session, "url": address}])
            urls = {name: url.format(id=screening) for name, url in PAGES.items()}
            columns.append({name: _milliseconds(page, url) for name, url in urls.items()})
    return columns


def _milliseconds(page: Page, url: str) -> float:
    def once() -> float:
        answer = page.goto(url)
        assert answer and answer.ok, url
        return page.evaluate(LOADED)

    return median(once() for _ in range(TURNS))


if __name__ == "__main__":
    sys.exit(main())

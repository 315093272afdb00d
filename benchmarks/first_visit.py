"""A first visit on a slow line and a slow computer: python -m benchmarks.first_visit

It starts a demo of its own and opens each page in Chromium with an empty cache. It exits 1 if a
page's figures or first chart take more than three times as long as the sign-in page. The planner's
curve must fetch Plotly first: its time is shown, and has no target.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import Browser, sync_playwright

TARGET, TURNS, CPU_SLOWER = 3, 5, 4
LINE = {
    "offline": False,
    "latency": 150,
    "downloadThroughput": 1.6e6 / 8,
    "uploadThroughput": 750e3 / 8,
}
WITH_PLOTLY = "Planner: Plotly chart"
# Name: the address, and what must be on the screen.
PAGES = {
    "Sign-in page": ("/sign-in/", "[name=password]"),
    "Overview: figures": ("/dashboard/", ".tile .number"),
    "Overview: first chart": ("/dashboard/", ".tier-bar rect"),
    "Clinics: first chart": ("/dashboard/clinics/", ".tier-bar rect"),
    "Detected cases: first chart": ("/dashboard/cases/", ".measured rect"),
    "Planner: its answer": ("/dashboard/capacity/", ".answer"),
    WITH_PLOTLY: ("/dashboard/capacity/", ".chart .trace"),
}
SEEN = """(selector) => document.querySelector(selector)
    && performance.getEntriesByName("first-contentful-paint").length && performance.now()"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, default=8765)
    parser.add_argument("--screenings", type=int, default=20_000)
    options = parser.parse_args()
    with _demo(options.port, options.screenings) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=address)
        page.goto("/sign-in/")
        page.click("[name=role][value=administrator]")
        page.goto("/dashboard/")
        cookies = page.context.cookies()
        seconds = {
            name: median(
                _seconds(browser, address + path, selector, cookies if "dashboard" in path else [])
                for _ in range(TURNS)
            )
            for name, (path, selector) in PAGES.items()
        }
    sign_in = seconds["Sign-in page"]
    for name, each in seconds.items():
        print(f"{name:32}{each:5.2f} s{each / sign_in:6.1f}x")
    del seconds[WITH_PLOTLY]
    return int(max(seconds.values()) > TARGET * sign_in)


@contextmanager
def _demo(port: int, screenings: int) -> Iterator[str]:
    manage = Path(__file__).parents[1] / "manage.py"
    command = [sys.executable, manage, "demo", f"--port={port}", f"--screenings={screenings}"]
    with tempfile.TemporaryDirectory() as folder:
        environment = os.environ | {"GCSCREEN_DATA_DIR": folder, "PYTHONUNBUFFERED": "1"}
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout and server.stdout.readline(), "The demo did not start"
                yield f"http://127.0.0.1:{port}"
            finally:
                server.terminate()


def _seconds(browser: Browser, url: str, selector: str, cookies: Any) -> float:
    with browser.new_context(viewport={"width": 1366, "height": 768}, bypass_csp=True) as context:
        context.add_cookies(cookies)
        page = context.new_page()
        tools = context.new_cdp_session(page)
        tools.send("Network.enable")
        tools.send("Network.emulateNetworkConditions", LINE)
        tools.send("Emulation.setCPUThrottlingRate", {"rate": CPU_SLOWER})
        page.goto(url, wait_until="commit")
        return page.wait_for_function(SEEN, arg=selector, timeout=120_000).json_value() / 1000


if __name__ == "__main__":
    sys.exit(main())

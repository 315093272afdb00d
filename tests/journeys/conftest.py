import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.journeys.browsing import CHROMIUM

# Generous, for a busy machine. A step that passes does not wait.
PATIENCE_MS = 60_000
expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright runs an event loop, which Django would take for an async server.
        patch.setitem(os.environ, "DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, live_server, transactional_db):
    """A Chromium page on the live server. Any script error or outside request fails the test."""
    context = browser.new_context(base_url=live_server.url, viewport={"width": 1280, "height": 900})
    context.set_default_timeout(PATIENCE_MS)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
    )
    page.on(
        "request",
        lambda sent: (
            sent.url.startswith((live_server.url, "data:", "blob:")) or faults.append(sent.url)
        ),
    )
    yield page
    context.close()
    assert not faults

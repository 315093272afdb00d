import re
from shutil import which

from axe_playwright_python.sync_playwright import Axe
from django.conf import settings
from django.test import Client

from tests.people import force_sign_in

# The first does the same work with less of the processor.
CHROMIUM = which("chromium-headless-shell") or which("chromium") or which("chromium-browser")
WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
CLIPPED = """() => [...document.querySelectorAll("html, .panel, .scroll, .tile")]
    .filter((each) => each.scrollWidth > each.clientWidth + 1)
    .map((each) => each.outerHTML.slice(0, 100))"""

# The live score fades while it is asked for again, and that may begin while axe is looking.
NO_FADING = """() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(".live > * { opacity: 1 !important; transition: none !important }");
    document.adoptedStyleSheets.push(sheet);
}"""


def browse_as(page, staff, language="en"):
    client = Client()
    force_sign_in(client, staff)
    cookies = {
        settings.SESSION_COOKIE_NAME: client.cookies[settings.SESSION_COOKIE_NAME].value,
        settings.LANGUAGE_COOKIE_NAME: language,
    }
    page.context.add_cookies(
        [
            {"name": name, "value": value, "domain": "localhost", "path": "/"}
            for name, value in cookies.items()
        ]
    )


def assert_accessible(page):
    """No axe violation at WCAG 2.2 AA, and nothing wider than the window or its panel."""
    page.wait_for_load_state()  # Before its stylesheets arrive, every target is too small.
    page.wait_for_selector(".live[aria-busy]", state="detached")
    page.evaluate(NO_FADING)
    results = Axe().run(page, options={"runOnly": WCAG_22_AA, "resultTypes": ["violations"]})
    assert not results.violations_count, f"{page.url}\n{results.generate_report()}"
    assert not page.evaluate(CLIPPED), page.url


def printed_pages(page):
    page.wait_for_load_state()  # Without its stylesheets, a letter is longer.
    return len(re.findall(rb"/Type\s*/Page\b", page.pdf(prefer_css_page_size=True)))

import re

from gcscreen.clinics.models import Clinic, Membership
from gcscreen.demo.programme import populate
from tests.journeys.browsing import assert_accessible, browse_as, printed_pages
from tests.people import make_staff

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 390, "height": 844}
LOWEST = """() => Math.max(...[...document.querySelectorAll(
    ".tile, #overview-places tbody tr, .attention li"
)].map((each) => each.getBoundingClientRect().bottom))"""


def director_of(clinics):
    first, *others = Clinic.objects.order_by("code")[:clinics]
    staff = make_staff("manager", first)
    Membership.objects.bulk_create(
        Membership(staff=staff, clinic=each, role="manager") for each in others
    )
    return staff


def test_a_director_reads_the_first_screen_and_opens_the_people_behind_it(page):
    populate(900, clinics=115)
    page.set_viewport_size(LAPTOP)
    for clinics in (115, 1, 15):
        director = director_of(clinics)
        for language in ("zh-hans", "en"):
            browse_as(page, director, language)
            page.goto("/dashboard/")
            assert page.locator("#overview-places tbody tr").count() == (
                15 if clinics == 15 else 4 + (clinics == 1)
            )
            assert page.evaluate(LOWEST) <= LAPTOP["height"], (clinics, language)
    assert page.evaluate("typeof Plotly") == "undefined"
    assert_accessible(page)

    page.get_by_label("Sex").select_option("male")
    page.get_by_role("button", name="Apply").click()
    page.get_by_label("Dashboards").get_by_role("link", name="Clinics").click()
    page.get_by_role("link", name="Referred, not scoped").click()
    page.wait_for_url(re.compile("sex=male&sort=-not_scoped"))
    left, bar = page.url, page.locator(".tier-bar .tone-medium").first
    count = bar.locator("title").text_content().split()[-1]
    bar.click()
    assert page.locator("h1 .size").inner_text() == count
    page.get_by_role("link", name="Back to the dashboard").click()
    page.wait_for_url(left)

    page.get_by_role("link", name="Overview").click()
    months = page.locator("#overview-months .chart")
    months.scroll_into_view_if_needed()
    months.locator(".main-svg[viewBox]").first.wait_for(state="attached")
    months.locator(".trace").first.locator(".point").nth(-2).click(force=True)
    page.wait_for_url(re.compile("/patients/.*sex=male.*from="))

    page.goto("/dashboard/report/")
    assert printed_pages(page) == 2
    page.set_viewport_size(PHONE)
    page.goto("/dashboard/clinics/")
    assert_accessible(page)

from gcscreen.demo.programme import populate
from gcscreen.reports.presenters.dashboards import PAGES
from tests.journeys.browsing import assert_accessible, browse_as
from tests.people import make_staff


def test_a_director_reads_each_dashboard_and_opens_the_patients_behind_a_count(page):
    populate(600, clinics=4)
    browse_as(page, make_staff("manager", None))
    page.set_viewport_size({"width": 820, "height": 1100})
    page.goto("/dashboard/")
    page.get_by_label("Sex").select_option("male")
    page.get_by_role("button", name="Apply").click()
    for name, each in PAGES.items():
        page.get_by_label("Dashboards").get_by_role("link", name=str(each.title)).click()
        page.wait_for_load_state()
        assert "sex=male" in page.url
        for chart in page.locator(".chart").all():
            chart.scroll_into_view_if_needed()
            chart.locator(".main-svg[viewBox] .trace").first.wait_for(state="attached")
        # The other tabs are made of the same pieces, and axe takes seconds on each.
        if name in ("overview", "clinics", "capacity"):
            assert_accessible(page)

    page.get_by_role("link", name="Detected cases").click()
    cancers = page.locator(".tile", has_text="Cancers detected").get_by_role("link")
    count = int(cancers.inner_text())
    cancers.click()
    page.get_by_role("link", name="Export these").wait_for()
    assert page.locator("tbody tr").count() == count
    assert page.evaluate("typeof Plotly") == "undefined"
    assert_accessible(page)

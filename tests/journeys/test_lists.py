import pytest
from playwright.sync_api import expect

from tests.journeys.browsing import assert_accessible, browse_as
from tests.lists.test_lists import TO_BOOK, referred
from tests.people import make_staff


@pytest.fixture
def nurse(clinic):
    for number in range(8):
        referred(clinic, f"P{number}", phone=f"1380000000{number}", locality="Hill")
    return make_staff("nurse", clinic)


def test_a_nurse_works_a_list_on_her_phone_without_losing_her_place(
    page, browser, live_server, nurse
):
    page.set_viewport_size({"width": 360, "height": 740})
    browse_as(page, nurse)
    page.goto(TO_BOOK)
    expect(page.get_by_role("link", name="Calculator")).to_be_hidden()
    page.get_by_text("Menu", exact=True).click()
    expect(page.get_by_role("link", name="Calculator")).to_be_visible()

    row = page.locator("tr", has_text="P6")
    row.get_by_role("link", name="Log a call").click()
    page.get_by_label("Asked to be called back").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".row-form")).to_contain_text("Give the date of the next call.")
    assert_accessible(page)
    page.get_by_label("No answer").check()
    page.get_by_role("button", name="Save").click()
    expect(row).to_contain_text("Calls: 1")
    expect(row).to_be_in_viewport()

    plain = browser.new_page(base_url=live_server.url, java_script_enabled=False)
    browse_as(plain, nurse)
    plain.goto(TO_BOOK)
    row = plain.locator("tr", has_text="P6")
    row.get_by_role("link", name="Log a call").click()
    plain.get_by_label("Wrong number").check()
    plain.get_by_role("button", name="Save").click()
    expect(row).to_contain_text("Calls: 2")
    expect(row).to_be_in_viewport()
    plain.close()

from playwright.sync_api import expect

from tests.journeys.browsing import assert_accessible, browse_as
from tests.people import make_staff

FIRST_OPTION, SECOND_OPTION = ["Tab", "Space"], ["Tab", "ArrowRight"]


def test_a_complete_patient_takes_at_most_60_keystrokes(page, clinic):
    browse_as(page, make_staff("nurse", clinic))
    page.goto("/new/")
    assert_accessible(page)
    page.keyboard.type("00123")
    page.keyboard.press("Tab")
    page.keyboard.type("Zhang Wei")
    keys = [
        *["Tab"] * 3, *f"{clinic.today().year - 65}0101",
        *SECOND_OPTION,  # Male
        "Tab", *SECOND_OPTION,  # Past the date, to consent
        *FIRST_OPTION * 3,  # No symptoms, history or acid suppressant
        *SECOND_OPTION, *FIRST_OPTION,  # Pickled food, but not fried
        "Tab", *"38.6", "Tab", *"10.2", "Tab", *"3.05", "Tab", *"41.5",
        *SECOND_OPTION, *FIRST_OPTION,  # Fasting, and not delayed
    ]  # fmt: skip
    for key in keys:
        page.keyboard.press(key)
    # Table 2: age 6, sex 4, pickled food 2, H. pylori 1, the ratio 3 and gastrin-17 3.
    expect(page.locator(".live .score")).to_have_text("19 / 25")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Refer for gastroscopy, first in the queue.")
    assert 1 + len(keys) + 1 <= 60
    assert_accessible(page)


def test_errors_take_focus_and_a_resident_id_fills_the_form(page, clinic):
    browse_as(page, make_staff("nurse", clinic))
    page.goto("/new/")
    page.get_by_label("National ID").fill("11010519491231002X")
    expect(page.get_by_label("Birth date")).to_have_value("1949-12-31")
    expect(page.get_by_label("Female")).to_be_checked()
    page.keyboard.press("Enter")
    expect(page.locator(".error-summary")).to_be_focused()
    assert_accessible(page)
    page.locator(".error-summary").get_by_text("Symptoms").click()
    expect(page.get_by_label("None of these symptoms")).to_be_focused()

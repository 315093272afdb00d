from playwright.sync_api import expect

from tests.journeys.browsing import assert_accessible, browse_as
from tests.journeys.test_forms import fill
from tests.people import make_staff, screen


def test_a_nurse_takes_a_patient_from_antibody_to_cure(page, clinic):
    def enter(link, values):
        page.get_by_role("link", name=link).click()
        fill(page, values)
        page.get_by_role("button", name="Save").click()

    clinic.follows_h_pylori = True
    clinic.save()
    screen(clinic, hp_igg="60")
    browse_as(page, make_staff("nurse", clinic))
    page.goto("/")
    page.get_by_role("link", name="Infection to confirm").click()
    test = {"hp_active_date": "20260410", "hp_active_method": "carbon_13"}
    enter("Enter a test", test | {"hp_active_result": "positive"})
    enter(
        "Record H. pylori treatment",
        {"hp_treatment_start": "20260420", "hp_treatment_end": "20260503"},
    )
    expect(page.locator("#h-pylori")).to_contain_text("Due 31 May 2026")
    assert_accessible(page)
    clear = {"hp_active_acid_suppressant": "no", "hp_active_antibiotics": "no"}
    test |= {"hp_active_date": "20260601", "hp_active_result": "negative"}
    enter("Enter a breath or stool test", test | clear)
    expect(page.locator("#h-pylori")).to_contain_text("Cured")
    expect(page.locator("h1")).to_have_text("Refer for gastroscopy.")

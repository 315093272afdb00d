"""What a form's page shows is what would be saved."""

import pytest
from playwright.sync_api import expect

from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.models import Screening
from tests.journeys.browsing import assert_accessible, browse_as
from tests.people import P, follow, make_staff, record_of, screen

LOW = "No gastroscopy on this score"


@pytest.fixture
def page(page, clinic):
    browse_as(page, make_staff("clinician", clinic))
    return page


def fill(page, values):
    if "pg1" in values and page.locator("details:not([open]) #id_pg1").count():
        page.get_by_text("Blood results", exact=True).click()
    for name, value in values.items():
        if (option := page.locator(f".options [name={name}][value='{value}']")).count():
            option.check()
        elif (box := page.locator(f"#main-form [name={name}]")).count():
            box.fill(value)


def test_back_after_a_save_shows_nobodys_answers(page):
    page.goto("/new/")
    fill(page, P | {"consent": "yes"})
    page.get_by_role("button", name="Save and see").click()
    expect(page.locator("h1")).to_contain_text(LOW)
    page.go_back()
    expect(page.locator(".live")).to_contain_text("To settle the referral")
    expect(page.locator("#id_name")).to_have_value("")
    expect(page.locator("#main-form :checked")).to_have_count(0)


def test_a_result_that_is_out_of_date_is_not_shown(page):
    page.goto("/calculator/")
    fill(page, P | {"age": "55"})
    page.get_by_role("button", name="Show the full result").click()
    expect(page.locator(".verdict")).to_contain_text(LOW)
    expect(page.locator(".live .verdict-line")).to_contain_text(LOW)
    page.context.set_offline(True)
    fill(page, {"symptoms": "dysphagia"})
    assert not any(each.is_visible() for each in page.get_by_text(LOW).all())
    expect(page.locator(".live")).to_contain_text("the server did not answer")
    page.context.set_offline(False)
    expect(page.locator(".live")).to_contain_text("diagnostic gastroscopy now")


def test_typing_outlives_the_language_and_the_phone(page, clinic):
    def assert_kept():
        expect(page.locator(".banner")).to_contain_text("Zhang Wei")
        expect(page.locator("#id_pg1")).to_have_value("38.6")
        expect(page.locator("[value=dysphagia]")).to_be_checked()

    page.goto(f"/screenings/{screen(clinic).pk}/screen-again/")
    fill(page, {"pg1": "38.6", "symptoms": "dysphagia"})
    for language, title in (("中文", "再次筛查"), ("English", "Screen again")):
        page.get_by_role("button", name=language).click()
        expect(page.locator("h1")).to_have_text(title)
        assert_kept()
    assert "38.6" not in page.evaluate("JSON.stringify(sessionStorage)")
    page.get_by_role("button", name="Answer on the patient's phone").click()
    address = page.locator("#open-here").get_attribute("href")
    page.get_by_role("link", name="Go back to the form").click()
    assert_kept()

    phone = page.context.new_page()
    phone.goto(address)
    fill(phone, P | {"consent": "no"})
    phone.get_by_role("button", name="Send my answers").dblclick()
    expect(phone.locator("h1")).to_have_text("Thank you")
    page.reload()
    assert_kept()
    page.get_by_role("link", name="Discard these answers").click()
    assert_accessible(page)
    fill(page, {"reason": "Went home"})
    page.get_by_role("button", name="Discard these answers").click()
    expect(page.get_by_text("a clinician must see them")).to_have_count(0)
    page.get_by_text("Discarded answers").click()
    assert_accessible(page)
    page.get_by_role("button", name="Bring back").click()
    assert_kept()
    assert Screening.objects.count() == 1


def test_the_mouse_can_clear_an_optional_answer(page, clinic):
    screening, day = screen(clinic), "2026-04-10"
    cancer = {"on": day, "exam": day, "vienna": "5", "cancer_stage": "advanced"}
    follow(
        screening,
        ("gastroscopy", {"on": day, "seen": [], "biopsies": ["antrum"]}),
        ("pathology", cancer),
    )
    page.goto(f"/screenings/{screening.pk}/pathology/?exam=1")
    assert_accessible(page)
    page.locator("#id_cancer_stage").get_by_text("Clear").click()
    expect(page.locator("#id_cancer_stage :checked")).to_have_count(0)
    fill(page, {"vienna": "1", "reason": "Second opinion"})
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    state = FollowupState(record_of(screening).screenings[0])
    assert (state.finding, state.cancer) == ("normal_or_non_atrophic", {})

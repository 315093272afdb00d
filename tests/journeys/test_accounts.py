import time

import pytest
from django.contrib.sessions.backends.db import SessionStore
from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from gcscreen.accounts.models import Draft
from gcscreen.accounts.services import first_run
from gcscreen.clinics.models import Clinic
from tests.accounts.signing import NEW_PASSWORD, app_code
from tests.journeys.browsing import assert_accessible, browse_as
from tests.people import PASSWORD, make_staff, record_of, screen


def press(page, name):
    page.get_by_role("button", name=name).click()


def choose_password(page):
    page.fill("[name=new]", NEW_PASSWORD)
    page.fill("[name=again]", NEW_PASSWORD)


def sign_in_as(page, staff):
    page.fill("[name=username]", staff.username)
    page.fill("[name=password]", PASSWORD)
    press(page, "Sign in")


def stay_idle(page, minutes):
    """Let time pass for the server and for the browser."""
    for key in Session.objects.values_list("pk", flat=True):
        session = SessionStore(key)
        session["active_at"] -= minutes * 60
        session.save()
    page.clock.fast_forward(int(minutes * 60_000))


@pytest.fixture
def half_filled(page, clinic):
    """A nurse part of the way through a new screening."""
    nurse = make_staff("nurse", clinic)
    browse_as(page, nurse)
    page.clock.install(time=time.time())
    page.goto("/new/")
    page.fill("[name=name]", "张伟")
    page.check("[name=sex][value=male]")
    page.check("[name=symptoms][value=dysphagia]")
    page.check("[name=symptoms][value=melaena]")
    page.wait_for_load_state("networkidle")
    return nurse


def test_from_the_first_link_to_a_nurse_at_work(page):
    page.goto(first_run.link())
    page.fill("[name=name]", "Li Na")
    page.fill("[name=username]", "lina")
    choose_password(page)
    assert_accessible(page)
    press(page, "Make my account")

    page.fill("[name=code]", app_code(page.inner_text("#app-key")))
    page.fill("[name=current]", NEW_PASSWORD)
    press(page, "Turn on")
    expect(page.locator(".recovery-codes li")).to_have_count(10)
    press(page, "I have saved them")

    page.fill("[name=name]", "Riverside")
    page.fill("[name=code]", "R1")
    page.select_option("[name=time_zone]", "Asia/Shanghai")
    press(page, "Save")
    page.get_by_role("link", name="Invite someone").click()
    page.fill("[name=name]", "Wang Fang")
    page.fill("[name=username]", "wf")
    page.check("[name=roles][value=nurse]")
    assert_accessible(page)
    press(page, "Make the link")

    page.goto(page.input_value("#link"))
    choose_password(page)
    press(page, "Save and sign in")
    expect(page.locator(".topbar")).to_contain_text("Wang Fang")
    expect(page.locator(".topbar")).to_contain_text("Riverside")


def test_a_nurses_menu_holds_only_a_nurses_work(page, clinic):
    browse_as(page, make_staff("nurse", clinic))
    page.goto("/")
    expect(page.locator(".sidebar a:not(.brand)")).to_have_text(
        ["Home", "New screening", "Run of results", "Calculator"]
    )


def test_a_long_list_of_clinics_narrows_and_keeps_what_is_ticked(page):
    Clinic.objects.bulk_create(Clinic(code=f"H{n}", name=f"Hospital {n:03d}") for n in range(115))
    browse_as(page, make_staff("administrator", None))
    page.goto(reverse("invite"))
    page.get_by_label("Hospital 003").check()
    page.get_by_label("Type to narrow the list").fill("hospital 114")
    expect(page.locator("#id_clinics label:visible")).to_have_text(["Hospital 003", "Hospital 114"])


def test_the_warning_comes_first_and_typing_counts_as_activity(page, half_filled):
    stay_idle(page, 13.5)
    expect(page.get_by_role("dialog")).to_be_visible()
    with page.expect_response(lambda response: response.request.method == "POST"):
        press(page, "Stay signed in")
    expect(page.get_by_role("dialog")).to_be_hidden()
    stay_idle(page, 10)
    with page.expect_response("**/session/"):
        page.keyboard.press("Shift")
    stay_idle(page, 10)
    assert page.request.get("/session/").json()["seconds"] > 240
    expect(page.locator("[name=name]")).to_be_visible()


def test_only_the_same_user_gets_their_answers_back(page, clinic, half_filled):
    stay_idle(page, 15.1)
    page.wait_for_url("**/sign-in/**")
    assert "张伟" not in page.evaluate("JSON.stringify([localStorage, sessionStorage])")

    sign_in_as(page, make_staff("nurse", clinic))
    page.goto(f"/new/#draft-{Draft.objects.get().pk}")
    expect(page.locator("[name=name]")).to_have_value("")
    press(page, "Sign out")

    sign_in_as(page, half_filled)
    with page.expect_response("**/discard/**"):
        page.get_by_role("link", name="Open them").click()
    expect(page.locator("[name=name]")).to_have_value("张伟")
    expect(page.locator("[name=sex][value=male]")).to_be_checked()
    expect(page.locator("[name=symptoms]:checked")).to_have_count(2)
    assert not Draft.objects.exists()


def test_with_the_network_down_the_page_is_hidden_and_nothing_is_lost(page, half_filled):
    page.context.set_offline(True)
    stay_idle(page, 15.1)
    expect(page.locator("main")).to_be_hidden()
    page.context.set_offline(False)
    page.clock.fast_forward(6000)
    page.wait_for_url("**/sign-in/**")
    sign_in_as(page, half_filled)
    expect(page.locator("[name=name]")).to_have_value("张伟")
    expect(page.get_by_text("Your answers are back")).to_be_visible()


def test_restored_answers_do_not_undo_a_colleagues_change(page, clinic):
    nurse, screening = make_staff("nurse", clinic), screen(clinic)
    browse_as(page, nurse)
    page.clock.install(time=time.time())
    page.goto(reverse("correct", args=[screening.pk]))
    page.check("[name=fried_food][value=regular]")
    page.fill("[name=reason]", "Misheard")
    stay_idle(page, 15.1)
    page.wait_for_url("**/sign-in/**")
    screen(clinic, {"patient_id": "001", "screening_date": "2026-03-31"}, smoking="yes")

    sign_in_as(page, nurse)
    expect(page.get_by_text("Your answers are back")).to_be_visible()
    page.click("#main-form .btn-primary")
    page.wait_for_url(reverse("screening", args=[screening.pk]))
    inputs = record_of(screening).screening(screening.pk).inputs
    assert (inputs["fried_food"], inputs["smoking"]) == ("regular", "yes")

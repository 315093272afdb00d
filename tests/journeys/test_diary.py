"""From a decided result to a kept appointment, in each language."""

from datetime import timedelta
from pathlib import Path

import pytest
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from playwright.sync_api import expect

from gcscreen.followup.models import LONGEST_PREPARATION, Stationery
from gcscreen.followup.results.forms import MOST_LINES
from gcscreen.followup.results.sheets import FEW_LINES, SHORT_TEXT
from gcscreen.screening.models import Screening
from tests.appointments.diaries import booked, fresh, open_diary, place, referred, when
from tests.journeys.browsing import assert_accessible, browse_as, printed_pages
from tests.people import follow, make_staff

MOBILE = "10055501234"


def press(page, label, role="button"):
    page.locator("main").get_by_role(role, name=label, exact=True).click()


def open_task(page, label):
    page.goto("/")
    page.locator(".task", has_text=_(label)).click()


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_told_booked_reminded_missed_and_rebooked(page, clinic, language, monkeypatch):
    clinic.sends_texts = True
    clinic.save()
    unit, nurse = open_diary(clinic), make_staff("nurse", clinic)
    screening = referred(unit, "1", phone=MOBILE, language=language)
    follow(screening, ("decision", {"on": unit.today(), "refer": True, "must_be_told": True}))
    page.set_viewport_size({"width": 360, "height": 740})
    browse_as(page, nurse, language)
    with translation.override(language):
        open_task(page, "Give results")
        press(page, _("Told"), "link")
        expect(page.locator(".row-form")).to_contain_text(_("We recommend a gastroscopy"))
        page.get_by_label(_("By phone")).check()
        press(page, _("Save"))
        expect(page.locator(".empty")).to_contain_text(_("Everyone has been told"))

        open_task(page, "Book a gastroscopy")
        page.locator(".row-actions a").first.click()
        page.check(f"[value='{place(unit, 1, '08:20')}']")
        assert_accessible(page)
        page.locator(".form-actions button").click()
        expect(page.locator(".empty")).to_be_visible()
        assert when(screening) == (1, "08:20")

        page.goto(reverse("outbox"))
        press(page, _("Make a file of %(count)s") % {"count": 1})
        with page.expect_download() as saving:
            press(page, _("Save the file"))
        (text,) = Path(saving.value.path()).read_text("utf-8-sig").splitlines()[1:]
        reminder = _("A reminder: your appointment is on %(time)s at %(clinic)s.")
        assert MOBILE in text and "08:20" in text and reminder.split("%")[0] in text
        press(page, _("Mark as sent"))
        expect(page.locator(".empty")).to_contain_text(_("No text is due now."))

        now = timezone.now
        monkeypatch.setattr("django.utils.timezone.now", lambda: now() + timedelta(1))
        browse_as(page, nurse, language)
        open_task(page, "Record who arrives today")
        press(page, _("Missed"))
        expect(page.locator(".is-missed")).to_contain_text("08:20")
        assert_accessible(page)
        press(page, _("Book again"), "link")
        page.locator(".form-actions button").click()
        page.wait_for_url("**/days/*/")
        assert (when(screening), fresh(screening).to_tell) == ((1, "08:00"), None)


def test_20_people_are_booked_in_4_clicks_and_their_sheets_given_in_3(page, clinic):
    unit = open_diary(clinic, rooms=4)
    for number in range(20):
        referred(unit, f"{number}")
    browse_as(page, make_staff("nurse", clinic))
    page.goto("/")
    booking = ("text=Book a gastroscopy", "[data-tick-all] input", "text=Book those ticked")
    for click in (*booking, "text=Book these: 20"):
        page.click(click)
    expect(page.locator("h1")).to_have_text("Results to give")
    assert Screening.objects.filter(step="booked", to_tell="appointment").count() == 20
    for click in ("[data-tick-all] input", "text=Print result sheets", "text=Mark as given: 20"):
        page.click(click)
    expect(page.locator(".empty")).to_contain_text("Everyone has been told")


def test_the_fullest_result_sheets_print_a_page_each(page, clinic):
    clinic.name = "The Second Affiliated Hospital of Riverside Medical University"
    clinic.save()
    open_diary(clinic)
    for language in ("en", "zh-hans"):
        booked(clinic, language, language=language, hp_igg="90", locality="Mill Village")
    browse_as(page, make_staff("nurse", clinic))
    page.goto(reverse("results_to_give"))
    page.check("[data-tick-all] input")
    page.click("text=Print result sheets")
    page.wait_for_url("**/sheets/")
    # The most that each size of type is used for.
    for lines, length in ((0, 0), (FEW_LINES, SHORT_TEXT), (MOST_LINES, LONGEST_PREPARATION)):
        text = "\n".join(["示" * (length // lines - 1) for _line in range(lines)])
        Stationery(clinic.pk, shows_values=bool(lines), place="楼" * 30, preparation_zh=text).save()
        page.reload()
        expect(page.locator(".preparation")).to_have_count(2 if lines else 0)
        assert printed_pages(page) == 2, lines

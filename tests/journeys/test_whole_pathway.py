"""One patient, from a phone in the waiting room to the dashboard, in each language."""

import re

import pytest
from django.utils import translation
from django.utils.translation import gettext as _
from playwright.sync_api import expect

from tests.journeys.browsing import assert_accessible, browse_as, printed_pages
from tests.people import make_staff

TABLET, PHONE = {"width": 768, "height": 1024}, {"width": 360, "height": 740}


def choose(page, **answers):
    for name, value in answers.items():
        page.check(f"[name={name}][value='{value}']")


def press(page, label):
    page.locator("main").get_by_role("button", name=_(label), exact=True).click()


def follow(page, label):
    page.locator("main").get_by_role("link", name=_(label)).first.click()


def leads_with(page, sentence):
    expect(page.locator("h1")).to_have_text(_(sentence))
    if translation.get_language() == "en":  # test_every_page checks each page in Chinese too.
        assert_accessible(page)


def from_worklist(page, staff, language, title):
    browse_as(page, staff, language)
    page.goto("/")
    page.locator(".task", has=page.get_by_text(_(title), exact=True)).click()
    follow(page, "测试甲")


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_from_the_qr_code_to_the_dashboard(page, browser, clinic, language):
    nurse, lab, clinician = (make_staff(role, clinic) for role in ("nurse", "lab", "clinician"))
    page.set_viewport_size(TABLET)
    with translation.override(language):
        browse_as(page, nurse, language)
        page.goto("/new/")
        press(page, "Answer on the patient's phone")

        phone = browser.new_page(viewport=PHONE, locale=language)
        phone.goto(page.get_attribute("#open-here", "href"))
        assert_accessible(phone)
        phone.fill("[name=name]", "测试甲")
        phone.fill("[name=birth_date]", f"{clinic.today().year - 55}0101")
        choose(phone, sex="male", symptoms="none", exclusions="none", acid_suppressant="no")
        choose(phone, pickled_food="occasional", fried_food="occasional", consent="yes")
        press(phone, "Send my answers")
        leads_with(phone, "Thank you")
        phone.close()

        page.fill("[name=patient_id]", "00123")
        press(page, "Save and see the recommendation")
        leads_with(page, "Complete the screening: the referral is not settled yet.")

        browse_as(page, lab, language)
        page.goto("/results/")
        for name, value in {
            "identifier": "00123",
            "pg1": "30",
            "pg2": "10",
            "g17": "9",
            "hp_igg": "80",
        }.items():
            page.fill(f"[name=form-0-{name}]", value)
        expect(page.locator(".run")).to_contain_text("测试甲")
        page.select_option("[name=form-0-fasting]", "yes")
        page.select_option("[name=form-0-g17_delayed]", "no")
        press(page, "Save the run")

        from_worklist(page, clinician, language, "Accept plain referrals together")
        leads_with(page, "Refer for gastroscopy.")
        press(page, "Accept")

        from_worklist(page, nurse, language, "Book a gastroscopy")
        follow(page, "Book the gastroscopy")
        page.fill("[name=appointment]", str(clinic.today()))
        press(page, "Book")
        leads_with(page, "The gastroscopy is booked.")
        assert printed_pages(page) == 1
        for letter in ("Referral letter", "Result sheet"):
            follow(page, letter)
            expect(page.locator("article")).to_contain_text(re.compile("测试甲.*00123", re.DOTALL))
            assert printed_pages(page) == 1
            follow(page, "Back")
        page.goto("/paper-form/")
        assert printed_pages(page) == 1

        from_worklist(page, clinician, language, "See who is booked")
        follow(page, "Record a gastroscopy")
        choose(page, seen="suspected_cancer", biopsies="lesion")
        press(page, "Save")
        follow(page, "Enter pathology")
        choose(page, vienna="4.4", cancer_stage="early")
        page.select_option("[name=atrophy_antrum]", "3")
        page.select_option("[name=atrophy_corpus]", "2")
        press(page, "Save")
        leads_with(page, "Arrange treatment.")
        expect(page.locator("main")).to_contain_text("OLGA IV")

        page.get_by_role("link", name=_("Dashboard"), exact=True).click()
        page.locator("main a[href*='outcome=cancer']").first.click()
        expect(page.locator("main table")).to_contain_text("测试甲")

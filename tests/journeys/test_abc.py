"""A clinic changes to ABC, and a patient with no gastrin-17 goes through to recall."""

from dateutil.relativedelta import relativedelta
from playwright.sync_api import expect

from gcscreen.screening.models import Screening
from tests.journeys.browsing import assert_accessible, browse_as, printed_pages
from tests.journeys.test_whole_pathway import choose, follow, from_worklist, leads_with, press
from tests.people import make_staff


def test_from_the_choice_of_rule_to_recall(page, clinic):
    administrator, nurse, clinician = (
        make_staff(role, clinic) for role in ("administrator", "nurse", "clinician")
    )
    browse_as(page, administrator)
    page.goto("/clinics/")
    follow(page, "Cai 2019")
    assert_accessible(page)
    follow(page, "ABC (Miki)")
    expect(page.locator("main")).to_contain_text("Gastroscopy again in 24 months")
    assert_accessible(page)
    press(page, "Use ABC (Miki) at this clinic")

    browse_as(page, nurse)
    page.goto("/new/")
    expect(page.locator("[name=g17], [name=fried_food]")).to_have_count(0)
    page.get_by_text("Blood results", exact=True).click()
    typed = {"patient_id": "00123", "name": "测试甲", "pg1": "30", "pg2": "15", "hp_igg": "80"}
    for name, value in (typed | {"birth_date": f"{clinic.today().year - 45}0101"}).items():
        page.fill(f"[name={name}]", value)
    choose(page, sex="female", consent="yes")
    choose(page, symptoms="none", exclusions="none", acid_suppressant="no")
    expect(page.locator("aside.live")).to_contain_text("Group C")
    assert_accessible(page)
    press(page, "Save and see the recommendation")
    leads_with(page, "Refer for gastroscopy, first in the queue.")

    from_worklist(page, clinician, "en", "Accept plain referrals together")
    expect(page.get_by_text("China's national plan")).to_be_hidden()
    page.get_by_text("Other models").click()
    expect(page.get_by_text("Would offer a gastroscopy")).to_be_visible()
    press(page, "Accept")
    page.locator(".notice-success a").click()
    follow(page, "Referral letter")
    expect(page.locator("article")).to_contain_text("Group C")
    assert printed_pages(page) == 1
    follow(page, "Back")
    follow(page, "Record a gastroscopy")
    choose(page, seen="normal_or_non_atrophic", biopsies="none")
    press(page, "Save")
    leads_with(page, "Recall for gastroscopy when it is due.")
    expect(page.locator("main")).to_contain_text("ABC group C, after a gastroscopy")
    assert Screening.objects.get().due == clinic.today() + relativedelta(months=24)

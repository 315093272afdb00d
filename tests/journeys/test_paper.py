from django.urls import reverse
from playwright.sync_api import expect

from gcscreen.outreach.models import PaperQuestions
from gcscreen.screening.models import Screening
from gcscreen.screening.services import specimen_numbers
from scoring.forms import LIFESTYLE
from tests.journeys.browsing import CLIPPED, browse_as, printed_pages
from tests.outreach.test_paper import villager
from tests.people import make_staff, record_of


def test_forms_print_a_page_each_and_come_back_in_at_most_15_keystrokes(page, clinic):
    people = [villager(clinic, name) for name in ("An Ming", "Bai Hua", "Cao Lei")]
    first, second = specimen_numbers.issue(2)
    browse_as(page, make_staff("nurse", clinic))
    page.goto(reverse("paper_forms"))
    page.get_by_role("link", name="Print forms").click()
    expect(page.locator("article")).to_have_count(3)
    assert printed_pages(page) == 3
    page.set_viewport_size({"width": 360, "height": 740})
    assert not page.evaluate(CLIPPED)

    page.goto(reverse("paper_grid"))
    assert not page.evaluate("[...document.querySelectorAll('.cell input')].some(i => i.value)")
    page.keyboard.type("20260331\n")
    # Consent, symptoms, history, acid, two foods, three risks, and two about the blood.
    forms = [("10001000010", first), ("134\n2\n01110010", second), ("1000007\n00--\n", "")]
    for person, (keys, label) in zip(people, forms, strict=True):
        page.keyboard.type(f"{person.number}\n{keys}" + (label and f"{label}\n"))
        assert len(keys) <= 15
    expect(page.locator(".whose strong")).to_have_text([each.name for each in people])
    expect(page.locator(".paper-row .tag:visible")).to_have_count(1)
    page.keyboard.type("\n\n")

    expect(page.locator(".error-summary li")).to_contain_text(["Cao Lei · Family history"])
    assert Screening.objects.count() == 2
    page.locator(".error-summary a").click()
    page.keyboard.press("Control+a")
    page.keyboard.type("1")
    page.click("#save")
    expect(page.get_by_text("Forms saved: 1.")).to_be_visible()
    stored = [record_of(each).screenings[0].inputs for each in Screening.objects.order_by("id")]
    assert [
        (each["symptoms"], each["exclusions"], each["family_history"], each.get("specimen_id"))
        for each in stored
    ] == [
        ("none", "none", "no", first),
        ("dysphagia|melaena", "hp_eradication", "yes", second),
        ("none", "none", "yes", None),
    ]

    PaperQuestions.objects.create(clinic=clinic, names=LIFESTYLE)
    page.goto(reverse("blank_questionnaire"))
    assert printed_pages(page) == 1

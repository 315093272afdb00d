"""Each letter fits one A4 page, in each language, when the record gives it most to say."""

import re
import zlib
from datetime import timedelta

import pytest
from django.urls import reverse

from gcscreen.followup.letters.wording import WORDS
from gcscreen.followup.models import Stationery, Wording
from tests.journeys.browsing import browse_as, printed_pages
from tests.people import QUESTIONNAIRE, P, follow, make_staff, screen
from tests.register.lists import enrol

LONG_NAME = "Maria Magdalena Fernández de la Cruz Ouyang-Abdulrahman"
RISKS = {"family_history": "yes", "smoking": "yes", "hp_igg": "31"}
PATIENTS = {
    "low": P,
    "low, with reasons to refer": P | RISKS,
    "high": P | RISKS | {"pg1": "20", "g17": "9", "hp_igg": "90", "pickled_food": "regular"},
    "no blood yet": QUESTIONNAIRE | {"acid_suppressant": "yes"},
    "blood set aside": P | RISKS | {"acid_suppressant": "yes", "fasting": "no"},
    "urgent, with every caution": P
    | RISKS
    | {
        "symptoms": "abdominal_mass|weight_loss|dysphagia|melaena|haematemesis|vomiting|anaemia",
        "exclusions": "hp_eradication|renal_impairment|previous_cancer|gastroscopy_risk",
        "acid_suppressant": "yes",
        "fasting": "no",
        "g17_delayed": "yes",
    },
    "cancer": P | {"g17": "9", "gastroscopy_date": "2026-04-10", "finding": "gastric_cancer"},
}


@pytest.mark.parametrize("language", ["en", "zh-hans"])
def test_each_letter_is_one_page(page, clinic, language):
    clinic.name = "The Second Affiliated Hospital of Riverside Medical University"
    clinic.phone, clinic.other_kit = "010-5550 1234", "Another maker's chemiluminescence kit"
    clinic.save()
    urls = {"paper form": reverse("blank_questionnaire")}
    for number, (kind, values) in enumerate(PATIENTS.items()):
        screening = screen(clinic, values, patient_id=str(number), name=LONG_NAME)
        for letter in ("referral_letter", "result_sheet"):
            urls[f"{letter}: {kind}"] = reverse(letter, args=[screening.pk])
    browse_as(page, make_staff("nurse", clinic), language)
    pages = {}
    for name, url in urls.items():
        assert page.goto(url).ok
        pages[name] = printed_pages(page)
    assert pages == dict.fromkeys(urls, 1)


def texts_on_pages(page):
    """How many runs of text each printed page has."""
    streams = re.findall(
        rb"stream\n(x\x9c.*?)\nendstream", page.pdf(prefer_css_page_size=True), re.S
    )
    return [count for each in streams if (count := zlib.decompress(each).count(b"\nBT\n"))]


def test_the_longest_letters_keep_their_pages_and_the_signature_its_content(page, clinic):
    for name, words in WORDS.items():
        for language, word in (("en", "wordy "), ("zh-hans", "很长的话")):
            text = (word * words.longest)[: words.longest_in(language)]
            Wording.objects.create(clinic=clinic, letter=name, language=language, text=text)
    Stationery.objects.create(
        clinic=clinic, place="Block C", preparation_en="words " * 100, preparation_zh="准备" * 300
    )
    booking = {"on": "2026-04-01", "status": "booked", "appointment": clinic.today() + timedelta(9)}
    browse_as(page, make_staff("nurse", clinic))
    for number, language in enumerate(("en", "zh-hans")):
        details = {"name": LONG_NAME, "language": language, "address": "1 Long Lane, " * 9}
        values = PATIENTS["urgent, with every caution"] | details
        screening = screen(clinic, values, patient_id=str(number))
        follow(screening, ("referral", booking))
        enrol(clinic, **details)
        for name in ("letter", "result_sheet"):
            page.goto(reverse(name, args=[screening.pk]))
            assert printed_pages(page) == 1, name
    page.goto(reverse("print_invitations"))
    assert printed_pages(page) == 2

    # Wherever the page ends, the last one has more than a signature and a footer.
    page.goto(reverse("referral_letter", args=[screening.pk]))
    page.evaluate("document.querySelector('.booked').replaceChildren()")
    last_pages = []
    for height in range(0, 240, 40):
        page.evaluate(f"document.querySelector('.booked').style.height = '{height}px'")
        last_pages += texts_on_pages(page)[1:]
    assert min(last_pages) > 20

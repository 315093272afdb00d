"""Each letter fits one A4 page, in each language, when the record gives it most to say."""

import re
import zlib
from datetime import timedelta
from itertools import product

from django.urls import reverse

from gcscreen.followup.letters.wording import WORDS
from gcscreen.followup.models import Stationery, Wording
from tests.journeys.browsing import browse_as, printed_pages
from tests.people import QUESTIONNAIRE, P, follow, make_staff, screen
from tests.register.lists import enrol

LONG_NAME = "Maria Magdalena Fernández de la Cruz Ouyang-Abdulrahman"
LANGUAGES = ("en", "zh-hans")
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


# Printing is slow, so letters of one kind are printed together.
APPEND = """async (urls) => {
    for (const url of urls) {
        const text = await (await fetch(url)).text();
        const letter = new DOMParser().parseFromString(text, "text/html").querySelector("article");
        document.querySelector("main").append(letter);
    }
}"""
# Copies of the letter, each a little longer, so that the page ends at every part of it.
LENGTHEN = """(heights) => {
    const letter = document.querySelector("article");
    letter.querySelector(".booked").replaceChildren();
    letter.replaceWith(...heights.map((height) => {
        const copy = letter.cloneNode(true);
        copy.querySelector(".booked").style.height = `${height}px`;
        return copy;
    }));
}"""


def open_together(page, name, screenings):
    first, *others = (reverse(name, args=[each.pk]) for each in screenings)
    page.goto(first)
    page.evaluate(APPEND, others)


def test_each_letter_is_one_page(page, clinic):
    clinic.name = "The Second Affiliated Hospital of Riverside Medical University"
    clinic.phone, clinic.other_kit = "010-5550 1234", "Another maker's chemiluminescence kit"
    clinic.save()
    screenings = [
        screen(clinic, values, patient_id=str(number), name=LONG_NAME, language=language)
        for number, (values, language) in enumerate(product(PATIENTS.values(), LANGUAGES))
    ]
    nurse = make_staff("nurse", clinic)
    for language in LANGUAGES:
        browse_as(page, nurse, language)
        page.goto(reverse("blank_questionnaire"))
        assert printed_pages(page) == 1, language
    for name in ("referral_letter", "result_sheet"):
        open_together(page, name, screenings)
        assert printed_pages(page) == len(screenings), name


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
    screenings = []
    for language in LANGUAGES:
        details = {"name": LONG_NAME, "language": language, "address": "1 Long Lane, " * 9}
        values = PATIENTS["urgent, with every caution"] | details
        screenings.append(screen(clinic, values, patient_id=language))
        follow(screenings[-1], ("referral", booking))
        enrol(clinic, **details)
    browse_as(page, make_staff("nurse", clinic))
    for name in ("letter", "result_sheet"):
        open_together(page, name, screenings)
        assert printed_pages(page) == 2, name
    page.goto(reverse("print_invitations"))
    assert printed_pages(page) == 2

    open_together(page, "referral_letter", screenings[-1:])
    heights = list(range(0, 200, 20))
    page.evaluate(LENGTHEN, heights)
    texts = texts_on_pages(page)
    assert len(heights) < len(texts) < 2 * len(heights)  # Some need a second page.
    assert min(texts) > 20  # A signature and a footer have fewer than 10.

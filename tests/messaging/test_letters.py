"""Letters to patients and to the register, and a clinic's own wording."""

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from gcscreen.followup.letters import blanks
from gcscreen.followup.letters.wording import WORDS
from gcscreen.followup.models import Stationery, Wording
from gcscreen.patients.models import RegisterPerson
from gcscreen.register.services import standings
from gcscreen.screening.domain.entries.notices import LetterSent
from gcscreen.screening.models import Screening
from scoring.problems import Problem
from tests.forms import errors, opened
from tests.messaging.patients import REFER, TODAY, booked, booking, missed, patient, recalled
from tests.people import SYSTEM, follow, record_of
from tests.register.lists import enrol

LETTERS = ("letter", "referral_letter", "result_sheet")


def letter(client, screening, name="letter"):
    return client.get(reverse(name, args=[screening.pk])).text


def mark_as_sent(client, page):
    sent = {"everyone": " ".join(page.context["printed"])}
    return client.post(page.context["record_url"], sent)


def reword(client, clinic, name, **texts):
    url = reverse("letter_wording", args=[clinic.pk, name])
    return client.post(url, opened(client, "letter_wording", clinic.pk, name) | texts)


@pytest.mark.parametrize("name", LETTERS)
def test_each_gives_the_appointment_and_the_units_own_words_until_it_passes(
    clinic, other_clinic, sign_in, clock, name
):
    own = {"place": "Block C", "phone": "0571-5559", "preparation_en": "Bring <b>a friend</b>"}
    Stationery.objects.create(clinic=other_clinic, **own)
    nurse, screening = sign_in("nurse"), patient(clinic, g17="9")
    follow(screening, REFER, booking(TODAY, "10:30:00", unit=other_clinic.pk))
    facts = ("14 Apr 2026 10:30", "Block C", "0571-5559", "Bring &lt;b&gt;a friend")
    page = letter(nurse, screening, name)
    assert all(fact in page for fact in facts)
    clock("2026-04-14 10:31")
    page = letter(nurse, screening, name)
    assert not any(fact in page for fact in ("10:30", "Block C", "a friend"))


def test_a_list_gets_each_persons_letter_in_their_language(clinic, sign_in):
    to_book = patient(clinic, 4, language="zh-hans")
    follow(to_book, REFER)
    dead, passed = booked(clinic, 5, name="Dead Man"), booked(clinic, 6, "2026-04-13", name="Late")
    follow(dead, ("closure", {"on": TODAY, "reason": "died"}))
    people = [booked(clinic), missed(clinic, 2), recalled(clinic, 3), to_book, dead, passed]
    nurse, before = sign_in("nurse"), set(Screening.objects.values_list("id", "step", "to_tell"))
    page = nurse.post(reverse("print_letters"), {"chosen": [each.pk for each in people]})
    titles = ["Your gastroscopy appointment", "Your missed", "Your next screening", "请预约胃镜"]
    assert all(title in sheet for title, sheet in zip(titles, page.context["sheets"], strict=True))
    assert page.context["left_out"] == ["Dead Man (P5)", "Late (P6)"]
    for _twice in range(2):
        mark_as_sent(nurse, page)
    sent = [record_of(each).screenings[0].entries.of_kind(LetterSent) for each in people]
    assert [[each.letter for each in entries] for entries in sent] == [
        ["appointment"], ["missed"], ["next_screening"], ["please_book"], [], [],
    ]  # fmt: skip
    assert set(Screening.objects.values_list("id", "step", "to_tell")) == before


def test_another_clinics_people_get_no_letter_from_here(clinic, other_clinic, sign_in):
    theirs, person, nurse = booked(other_clinic), enrol(other_clinic), sign_in("nurse")
    assert nurse.post(reverse("print_letters"), {"chosen": theirs.pk}).status_code == 302
    assert not nurse.post(reverse("print_invitations"), {"chosen": person.pk}).context["sheets"]
    nurse.post(reverse("letters_sent"), {"chosen": [f"{theirs.pk}-missed", "x-y", "-"]})
    nurse.post(reverse("invitations_sent"), {"chosen": person.pk})
    assert not record_of(theirs).screenings[0].entries.of_kind(LetterSent)
    assert RegisterPerson.objects.get().standing == "not_invited"


def test_a_locality_is_invited_once(clinic, sign_in):
    for name, locality in (("An", "East"), ("Bo", "East"), ("Cai", "West")):
        enrol(clinic, name=name, locality=locality, address=f"{name} Lane")
    standings.mark(SYSTEM, RegisterPerson.objects.get(name="Bo"), "died")
    nurse, url = sign_in("nurse"), reverse("print_invitations", query={"locality": "East"})
    page = nurse.get(url)
    (sheet,) = page.context["sheets"]
    assert "Dear An," in sheet
    assert "An Lane" in sheet
    mark_as_sent(nurse, page)
    assert RegisterPerson.objects.get(standing="invited").name == "An"
    assert "Nobody here is due an invitation" in nurse.get(url).text


def test_a_clinic_writes_its_own_words_for_each_language(clinic, other_clinic, sign_in):
    manager = sign_in("manager")
    reword(manager, clinic, "appointment", en="Hello { Name } <i>%(x)s, ｛时间｝ at {locality}")
    english = letter(manager, booked(clinic, name="{clinic}"))
    assert "Hello {clinic} &lt;i&gt;%(x)s, 20 Apr 2026 09:30 at ________" in english
    assert "我们已为您预约" in letter(manager, booked(clinic, 2, language="zh-hans"))
    assert Wording.objects.count() == 1
    for name, page in (("referral", "referral_letter"), ("result_sheet", "result_sheet")):
        reword(manager, clinic, name, en="Parking is free at {clinic}.")
        assert "Parking is free at Riverside Clinic." in letter(manager, booked(clinic, 3), page)
    reword(manager, clinic, "appointment", en="")
    assert "We have booked" in letter(manager, booked(clinic, 3))
    assert "Parking" not in letter(
        sign_in("nurse", other_clinic), booked(other_clinic), "result_sheet"
    )


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Dear {nmae}", "no blank called {nmae}. It has: {name} {clinic}"),
        ("At {time}", "no blank called {time}"),
        ("{name.title}", "no blank called {name.title}"),
        ("{{ name }}", "A brace is not part of a blank"),
        ("Dear {name", "A brace is not part of a blank"),
        ("a\r\n" * 13, "at most 12 lines"),
        ("a" * 701, "at most 700 characters"),
    ],
)
def test_wrong_wording_is_refused_with_the_cause(clinic, sign_in, typed, message):
    assert message in errors(reword(sign_in("manager"), clinic, "missed", en=typed))["en"]
    assert not Wording.objects.exists()


def test_the_standard_words_pass_their_own_check_and_are_not_stored(clinic, sign_in):
    manager = sign_in("manager")
    assert {reword(manager, clinic, name).status_code for name in WORDS} == {302}
    assert not Wording.objects.exists()


@given(
    st.lists(st.sampled_from(["{", "}", "｝", "name", "{name}", "{姓名}", " ", "\n"])).map("".join)
)
def test_wording_that_passes_leaves_no_brace_on_a_letter(text):
    try:
        blanks.check(text, ["name"])
    except Problem:
        assert set(text) & set("{}｝")
    else:
        assert not set(blanks.filled(text, {"name": "An"})) & set("{}｝")

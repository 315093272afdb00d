"""Logging a call from a row."""

import pytest
from django.urls import reverse

from tests.followup.test_pathway import lists_of
from tests.forms import errors, save, send
from tests.lists.test_lists import TO_BOOK, referred
from tests.people import follow, screen


def call_from_row(client, url, headers=None, **typed):
    (line,) = client.get(url).context["table"].lines
    return client.post(line.buttons[-1].url, typed, headers=headers)


def test_a_call_leads_back_to_its_row_which_then_shows_it(sign_in, clinic):
    screening, nurse = referred(clinic, "1", phone="13800000001"), sign_in("nurse")
    url = f"{TO_BOOK}?tier=medium&sort=-since"
    assert call_from_row(nurse, url, outcome="no_answer").url == f"{url}#row-{screening.pk}"
    call_from_row(nurse, url, outcome="call_back", next=clinic.today())
    page = nurse.get(url).text
    assert "Asked to be called back" in page and "Calls:\xa02" in page


def test_a_mistake_is_shown_in_the_row(sign_in, clinic):
    referred(clinic, "1")
    page = call_from_row(sign_in("nurse"), TO_BOOK, {"HX-Request": "true"}, outcome="call_back")
    assert page.text.lstrip().startswith("<tr") and "Give the date" in page.text


@pytest.mark.parametrize("place", ["https://example.org/", "//example.org", "/\\example.org"])
def test_a_call_never_leads_to_another_site(sign_in, clinic, place):
    screening = referred(clinic, "1")
    url = reverse("call", args=[screening.pk], query={"next": place})
    response = sign_in("nurse").post(url, {"outcome": "agreed"})
    assert response.url == reverse("screening", args=[screening.pk])


def test_a_wrong_number_is_marked_until_it_is_changed(sign_in, clinic):
    screening, nurse = referred(clinic, "1", phone="13800000001"), sign_in("nurse")
    for outcome in ("wrong_number", "no_answer"):
        save(nurse, "call", screening, outcome=outcome)
        page = nurse.get(TO_BOOK).text
        assert "Wrong number" in page and "tel:" not in page
    save(nurse, "correct", screening, phone="13900000002", reason="From her son")
    page = nurse.get(TO_BOOK).text
    assert "Wrong number" not in page and "tel:13900000002" in page


def test_a_declined_gastroscopy_goes_to_a_clinician_and_an_alarm_stays_urgent(sign_in, clinic):
    plain, urgent = referred(clinic, "1"), screen(clinic, patient_id="2", symptoms="melaena")
    nurse = sign_in("nurse")
    assert lists_of(save(nurse, "call", plain, outcome="declined")) == {"plan"}
    assert "outcome" in errors(send(nurse, "call", urgent, outcome="refused"))
    assert lists_of(save(nurse, "call", urgent, outcome="declined")) == {"urgent", "plan"}
    assert "outcome" in errors(send(nurse, "call", plain, outcome="declined"))


def test_declined_screening_is_closed_with_that_reason(sign_in, clinic):
    screening, nurse = screen(clinic, fasting="no"), sign_in("nurse")
    assert "outcome" in errors(send(nurse, "call", screening, outcome="declined"))
    save(nurse, "call", screening, outcome="refused")
    assert (screening.step, screening.reason) == ("closed", "refused")


def test_nobody_who_has_withdrawn_can_be_called_from_a_list(sign_in, clinic):
    screening = screen(clinic, symptoms="melaena", phone="13800000001")
    follow(screening, ("consent", {"on": "2026-04-01", "given": False}))
    page = sign_in("nurse").get("/").text
    assert "Do not contact" in page and "13800000001" not in page and "Log a call" not in page

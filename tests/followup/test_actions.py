"""What a screening's page offers, and where a referral goes."""

from datetime import timedelta

import pytest
from django.urls import reverse

from gcscreen.clinics.models import Clinic
from tests.forms import errors, save, send
from tests.people import screen


def page_of(client, screening, name="screening", **query):
    return client.get(reverse(name, args=[screening.pk], query=query))


def offered(actions):
    rest = [link for _title, links in actions.others for link in links]
    return [link for link in (actions.due, *actions.likely, *rest) if link]


@pytest.fixture
def referral(clinic):
    return screen(clinic, g17="9")


def test_every_action_is_offered_once_with_the_due_one_first(sign_in, clinic, referral):
    doctor = sign_in("clinician")
    steps = [
        ("Decide on gastroscopy", "decide", {"refer": "refer"}),
        ("Book the gastroscopy", "book", {"appointment": clinic.today()}),
        ("Record a gastroscopy", "gastroscopy", {"seen": "suspected_cancer", "biopsies": "lesion"}),
        ("Enter pathology", "pathology", {"vienna": "5"}),
        ("Record treatment", "treatment", {"treatment": "surgery"}),
    ]
    for label, name, typed in steps:
        actions = page_of(doctor, referral).context["actions"]
        assert offered(actions)[0].label == label
        assert sorted(offered(actions)) == sorted(actions.links.values())
        save(doctor, name, referral, **typed)


def test_a_passed_appointment_is_not_called_booked(sign_in, clinic, referral, monkeypatch):
    doctor, today = sign_in("clinician"), clinic.today()
    save(doctor, "decide", referral, refer="refer")
    save(doctor, "book", referral, appointment=today)
    assert "The gastroscopy is booked." in page_of(doctor, referral).text
    monkeypatch.setattr(Clinic, "today", lambda self: today + timedelta(1))
    assert "The appointment has passed." in page_of(doctor, referral).text


def test_a_clinic_with_no_endoscopy_must_choose_a_unit(sign_in, clinic, other_clinic, referral):
    Clinic.objects.filter(pk=clinic.pk).update(has_endoscopy=False)
    doctor = sign_in("clinician")
    assert not page_of(doctor, referral).context["one_click"]
    assert set(errors(send(doctor, "decide", referral, refer="refer"))) == {"unit"}
    save(doctor, "decide", referral, refer="refer", unit=other_clinic.pk)
    assert save(doctor, "book", referral, appointment=clinic.today()).unit == other_clinic

    outside = save(doctor, "book", referral, appointment=clinic.today(), unit=clinic.pk)
    assert outside.unit is None
    assert "Endoscopy unit" not in page_of(doctor, outside, "referral_letter").text

    low = screen(clinic, patient_id="002")
    assert page_of(doctor, low).context["one_click"]
    assert save(doctor, "decide", low, refer="no_gastroscopy").step == "recall_screening"


def test_the_retraction_form_names_its_entry(sign_in, referral):
    doctor = sign_in("clinician")
    save(doctor, "gastroscopy", referral, seen="duodenal_ulcer", biopsies="antrum")
    entry = page_of(doctor, referral).context["timeline"][0].entry.id
    assert "Biopsy sites: Antrum" in page_of(doctor, referral, "retract", entry=entry).text


@pytest.mark.parametrize(("taking", "is_told"), [("yes", True), ("no", False)])
def test_the_result_sheet_explains_an_acid_suppressant(sign_in, clinic, taking, is_told):
    sheet = page_of(sign_in("nurse"), screen(clinic, acid_suppressant=taking), "result_sheet")
    assert ("after 14 days without it" in sheet.text) == is_told

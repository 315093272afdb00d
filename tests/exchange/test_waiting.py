from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from gcscreen.exchange.imports import retention
from gcscreen.exchange.imports.services import store_records
from gcscreen.exchange.imports.undo import undo_import
from gcscreen.exchange.models import HeldRow, Import, Upload
from gcscreen.screening.models import WaitingRow
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity.erase import erase
from tests.exchange.conftest import as_csv
from tests.exchange.test_web_import import press, upload
from tests.people import BLOOD, QUESTIONNAIRE, SYSTEM, P, record_of, screen, waiting_rows

STRAY = BLOOD | {"specimen_id": "S9", "name": "张伟", "sex": "female"}


def send(clinic, *records):
    outcomes = store_records(SYSTEM, [Change(clinic.pk, each) for each in records], "Laboratory")
    return [outcome.status for outcome in outcomes]


@pytest.fixture
def url(clinic):
    send(clinic, STRAY)
    return reverse("waiting_row", args=[WaitingRow.objects.get(is_repeat=False).pk])


def test_a_name_alone_never_matches_and_a_repeat_is_listed_once(clinic):
    screen(clinic, QUESTIONNAIRE)
    assert send(clinic, STRAY) == send(clinic, STRAY) == ["waiting"]
    assert len(waiting_rows()) == 1


def test_a_person_attaches_it_and_undo_takes_it_back(url, clinic, sign_in):
    screening, client = screen(clinic, QUESTIONNAIRE), sign_in("nurse")
    assert "Differs from the result in: Sex\n" in client.get(url).text
    client.post(url, {"screening": screening.pk})
    screening.refresh_from_db()
    assert (screening.score_min, screening.score_max) == (11, 11)
    assert record_of(screening).details["sex"] == "male"
    undo_import(SYSTEM, Import.objects.get())
    screening.refresh_from_db()
    assert (screening.score_min, screening.score_max) == (8, 16)


def test_it_cannot_be_attached_or_seen_at_another_clinic(url, other_clinic, sign_in):
    elsewhere = screen(other_clinic, QUESTIONNAIRE)
    sign_in("nurse").post(url, {"screening": elsewhere.pk, "find": "001"})
    assert waiting_rows()
    assert sign_in("nurse", other_clinic).get(url).status_code == 404


def test_a_discarded_row_comes_back_only_when_put_back(url, clinic, sign_in):
    client = sign_in("lab")
    client.post(url, {"action": "discard"})
    send(clinic, STRAY)
    assert WaitingRow.objects.get(is_repeat=False).closed_by == client.staff
    assert "Every result has found" in client.get(reverse("waiting")).text
    assert "Put back" in client.get(reverse("waiting") + "?discarded").text
    client.post(reverse("restore_waiting_row", args=[WaitingRow.objects.get(is_repeat=False).pk]))
    assert waiting_rows()


def test_it_joins_a_patient_as_soon_as_they_are_registered(url, clinic):
    screening = screen(clinic, QUESTIONNAIRE, specimen_id="S9", sex="female")
    assert screening.score_max == 7


def test_of_two_waiting_results_the_correction_wins(clinic):
    result = {"patient_id": "001", "specimen_id": "S9", "g17": "1"}
    send(clinic, result)
    store_records(SYSTEM, [Change(clinic.pk, result | {"g17": "9"}, corrects=True)], "Laboratory")
    screening = screen(clinic, QUESTIONNAIRE, specimen_id="S9")
    assert record_of(screening).screenings[0].inputs["g17"] == "9"


def test_erasure_reaches_uploads_and_rows_but_not_a_namesakes(clinic, sign_in):
    screening, client = screen(clinic), sign_in("manager")
    bad = [P | {"pg2": "0"}, P | {"patient_id": "002", "pg2": "0"}]
    press(client, upload(client, as_csv(*bad, BLOOD | {"name": P["name"]})), "confirm")
    upload(client, as_csv(P))
    erase(SYSTEM, screening.patient_id)
    assert [row.values["patient_id"] for row in HeldRow.objects.all()] == ["002"]
    assert not (Upload.objects.exists() or WaitingRow.objects.exists())


def test_only_what_still_waits_is_kept_for_long(url, sign_in):
    client = sign_in("manager")
    press(client, upload(client, as_csv(P, P | {"patient_id": "002", "pg2": "0"})), "confirm")
    upload(client, as_csv(P))
    Import.objects.update(at=timezone.now() - timedelta(days=31))
    retention.forget_old()
    assert [row.values for row in waiting_rows()] == [STRAY]
    assert not (HeldRow.objects.exists() or Upload.objects.exists())


def test_the_home_page_shows_waiting_rows_and_their_alarm_symptoms(url, other_clinic, sign_in):
    home, alarm = reverse("home"), "alarm symptom that could not be stored: 1."
    assert "could not be stored" not in sign_in("lab", other_clinic).get(home).text
    client = sign_in("nurse")
    page = client.get(home).text
    assert '<span class="number">1</span>' in page
    assert alarm not in page
    WaitingRow.objects.update(is_urgent=True)
    assert alarm in client.get(home).text

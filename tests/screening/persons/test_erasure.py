from datetime import timedelta

import pytest
from django.apps import apps
from django.urls import reverse
from django.utils import timezone

from gcscreen.accounts.models import Draft
from gcscreen.exchange.models import Import, Upload
from gcscreen.patients.models import Patient
from gcscreen.screening.models import Questionnaire, WaitingRow
from gcscreen.screening.services.identity.erase import erase
from tests.exchange.conftest import as_csv, page, press, run_jobs, upload
from tests.forms import confirmed, errors, save, send
from tests.people import SYSTEM, P, make_staff, record_of, screen
from tests.screening.persons.stories import CANCER, HIM, NO_ID, figures

HIS = HIM | {"patient_id": "ZX904", "phone": "10055501234"}
TRACES = ("吕长江", "ZX904", "10055501234", HIM["national_id"])
OTHER = P | {"patient_id": "002", "name": "王芳"}


def traces():
    tables = [model._base_manager.values() for model in apps.get_models() if model is not Upload]
    stored = str([*map(list, tables), list(Upload.objects.values("erased"))])
    return [trace for trace in TRACES if trace in stored]


def test_it_covers_every_linked_record_and_the_cancer_still_counts_once(
    sign_in, clinic, other_clinic
):
    administrator = sign_in("administrator")
    here, there = screen(clinic, HIS), screen(other_clinic, HIS | CANCER)
    again = screen(clinic, HIS | CANCER, screening_date="2026-04-02")
    asked = send(administrator, "erase", here, patient_id="ZX904")
    assert "Hillside Clinic" in errors(asked)["confirm_linked"]
    ticks = confirmed(asked, "confirm_linked") | confirmed(asked, "confirm_care")
    save(administrator, "erase", again, patient_id="ZX904", **ticks)
    assert (record_of(there).is_erased, traces(), figures()) == (True, [], (1, 1))


@pytest.mark.parametrize(
    ("typed", "answers", "is_his"),
    [
        ({}, {"name": "吕长江", "birth_date": "1970-06-15"}, True),
        ({}, {"name": "Lv Changjiang", "birth_date": "1970-06-15"}, True),
        ({}, {"name": "吕长江", "birth_date": "1970-06-16", "phone": HIS["phone"]}, True),
        ({"patient_id": "zx904"}, None, True),
        ({"name": "吕长江"}, None, True),
        ({}, {"name": "吕长江", "birth_date": "1955-01-01"}, False),
        ({}, {"name": "王芳", "birth_date": "1970-06-15", "phone": HIS["phone"]}, False),
        ({}, None, False),
    ],
)
def test_it_clears_his_phone_answers_and_drafts_only(clinic, typed, answers, is_his):
    screening, expires_at = screen(clinic, HIS), timezone.now() + timedelta(hours=1)
    Questionnaire.objects.create(clinic=clinic, expires_at=expires_at, typed=typed, answers=answers)
    form = {name: [value] for name, value in (typed | (answers or {})).items()}
    Draft.objects.create(
        staff=make_staff("nurse", clinic), path="/new/", forms={"": form}, was_sent=True
    )
    erase(SYSTEM, screening.patient_id)
    assert (Questionnaire.objects.exists(), Draft.objects.exists()) == (not is_his, not is_his)


def test_a_short_id_does_not_take_other_peoples_drafts(clinic):
    screening, staff = screen(clinic, NO_ID, patient_id="3"), make_staff("nurse", clinic)
    for form in ({"name": ["王芳"], "g17": ["3"]}, {"g17": ["3"]}):
        Draft.objects.create(staff=staff, path="/new/", forms={"": form}, was_sent=True)
    erase(SYSTEM, screening.patient_id)
    assert Draft.objects.count() == 2


def test_other_peoples_upload_can_still_be_confirmed(sign_in, clinic):
    manager, screening = sign_in("manager"), screen(clinic, HIS)
    pending = upload(manager, as_csv(OTHER))
    erase(SYSTEM, screening.patient_id)
    run_jobs()
    press(manager, pending, "confirm")
    assert Patient.objects.filter(name="王芳").exists()


@pytest.mark.parametrize("is_confirmed", [False, True])
@pytest.mark.parametrize("at", ["A", "B"])
def test_he_is_neither_shown_nor_imported_from_a_shared_upload(
    sign_in, clinic, other_clinic, at, is_confirmed
):
    manager, screening = sign_in("manager", at=None), screen(clinic, HIS)
    shared = as_csv(HIS | {"screening_date": "2026-06-01"}, OTHER)
    pending = upload(manager, shared, at)
    assert "吕长江" in page(manager, pending)
    if is_confirmed:
        sent = {"action": "confirm", "seen": pending.version}
        manager.post(reverse("import_act", args=[pending.pk]), sent)
    erase(SYSTEM, screening.patient_id)
    assert traces() == []
    run_jobs()
    if not is_confirmed:
        assert not Upload.objects.get().content and "Upload it again" in page(manager, pending)
        again = upload(manager, shared, at)
        assert "details were erased: 1" in page(manager, again)
        assert traces() == []
        press(manager, again, "confirm")
        press(manager, Import.objects.get(pk=pending.pk), "discard")
    assert set(Patient.objects.values_list("name", flat=True)) == {"", "王芳"}
    assert (traces(), WaitingRow.objects.count(), Upload.objects.count()) == ([], 0, 0)


def test_another_person_under_his_id_is_not_dropped(sign_in, clinic):
    manager, screening = sign_in("manager"), screen(clinic, HIS)
    upload(manager, as_csv(OTHER | {"patient_id": "ZX904"}))
    erase(SYSTEM, screening.patient_id)
    run_jobs()
    assert Import.objects.get().counts["waiting"] == 1

"""The lasting code, which anyone may answer."""

from datetime import timedelta

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from gcscreen.screening.models import Questionnaire, QueueCode, Screening
from gcscreen.screening.services import questionnaires
from gcscreen.screening.services.identity.erase import erase
from gcscreen.screening.views import queue
from tests.people import QUESTIONNAIRE, SYSTEM, resident_id, screen

ANSWERS = QUESTIONNAIRE | {"consent": "yes", "national_id": resident_id()}


@pytest.fixture
def link(clinic):
    return reverse("join_queue", args=[questionnaires.make_code(clinic).token])


def test_answers_count_only_once_a_nurse_confirms_them(link, sign_in):
    phone, nurse = Client(), sign_in("nurse")
    for resent in ("a", "a", "b"):
        assert "Thank you" in phone.post(link, ANSWERS | {"csrfmiddlewaretoken": resent}).text
    assert not Screening.objects.exists()
    confirm = reverse("confirm_questionnaire", args=[Questionnaire.objects.get().pk])
    assert confirm in nurse.post(reverse("find_person"), {"national_id": resident_id()}).text
    nurse.post(confirm, nurse.get(confirm).context["form"].initial)
    phone.post(link, ANSWERS | {"csrfmiddlewaretoken": "a"})
    assert Screening.objects.get().patient.national_id == resident_id()
    assert not Questionnaire.objects.exists()


def test_the_page_tells_nobody_who_is_a_patient(link, clinic):
    def reply(values):
        text = Client().post(link, values).text
        return [line for line in text.splitlines() if "value=" not in line]

    unknown = reply(ANSWERS)
    screen(clinic, national_id=resident_id())
    assert reply(ANSWERS | {"phone": "10055501234"}) == unknown
    assert clinic.name not in Client().get(link).text


def test_an_alarm_symptom_leads_a_long_queue_and_outlasts_it(link, clinic, sign_in):
    for number in range(10):
        questionnaires.join_queue(clinic, ANSWERS | {"name": f"Calm {number}"})
    alarming = ANSWERS | {"name": "Li Qiang", "symptoms": "melaena"}
    assert "see a doctor" in Client().post(link, alarming | {"fried_food": ""}).text
    assert "see a doctor" in Client().post(link, alarming).text
    nurse = sign_in("nurse")
    home = nurse.get(reverse("home")).text
    assert ("Li Qiang" in home, "Calm 9" in home) == (True, False)
    assert nurse.get(reverse("queue")).context["rows"][0].is_urgent
    ids = list(Questionnaire.objects.values_list("pk", flat=True))
    nurse.post(reverse("discard_from_queue"), {"chosen": ids[5:]})
    assert Questionnaire.objects.filter(discarded_at__isnull=False).count() == 5
    Questionnaire.objects.update(answered_at=timezone.now() - timedelta(days=61))
    questionnaires.forget_old()
    assert Questionnaire.objects.get().answers["name"] == "Li Qiang"


def test_a_revoked_code_stops_and_an_old_page_cannot_revoke_the_next(link, sign_in):
    nurse, old = sign_in("nurse"), QueueCode.objects.get().token
    Client().post(link, ANSWERS)
    for sent in ({"revoke": old}, {}, {"revoke": old}):
        nurse.post(reverse("queue_code"), sent)
    assert Client().post(link, ANSWERS | {"name": "Li Qiang"}).status_code == 410
    assert QueueCode.objects.get().token != old
    assert Questionnaire.objects.count() == 1


def test_the_limits_fit_a_queue_of_300_and_refuse_a_flood(link, monkeypatch):
    assert queue.PAGES_A_MINUTE >= 300 * 4
    assert min(queue.ANSWERS_AN_HOUR, questionnaires.LONGEST_QUEUE) >= 300 * 2
    monkeypatch.setattr(queue, "ANSWERS_AN_HOUR", 2)
    monkeypatch.setattr(queue, "PAGES_A_MINUTE", 4)
    monkeypatch.setattr(queue, "REQUESTS_A_MINUTE", 1)
    phone, guess = Client(), reverse("join_queue", args=["guess"])
    assert [phone.get(guess).status_code for _twice in range(2)] == [410, 429]
    sent = [phone.post(link, ANSWERS | {"name": name}).status_code for name in "ABC"]
    assert sent == [200, 200, 429]
    assert [phone.get(link).status_code for _twice in range(2)] == [200, 429]


def test_an_erasure_takes_the_persons_waiting_answers(link, clinic):
    Client().post(link, ANSWERS)
    erase(SYSTEM, screen(clinic, national_id=resident_id()).patient_id)
    assert not Questionnaire.objects.exists()

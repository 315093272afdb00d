"""Sending by file, on the web and on the command line."""

import csv
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.urls import reverse

from gcscreen.audit.models import AuditEvent
from gcscreen.messaging.models import Text, TextSettings
from gcscreen.messaging.services import downloads
from gcscreen.register.services import people as register
from gcscreen.screening.models import Entry
from gcscreen.screening.services.identity.erase import erase
from tests.forms import opened
from tests.messaging.patients import TODAY, booked, decided, due, phone
from tests.people import SYSTEM, follow
from tests.register.lists import enrol

WITHDRAWN = ("consent", {"on": TODAY, "given": False})


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def phones(content):
    return [row["phone"] for row in rows(content)]


def marked():
    sent = Entry.objects.filter(kind="text_sent").order_by("patient")
    return list(sent.values_list("patient__phone", flat=True))


def make_file(client, clinic):
    """Returns a function that presses one of the file's buttons."""
    client.post(reverse("start_download", args=[clinic.pk]))
    url = reverse("finish_download", args=[clinic.pk, Text.objects.latest("pk").download])
    return lambda action: client.post(url, {"action": action}, follow=True)


def test_exactly_what_was_in_the_file_is_marked_as_sent(clinic, sign_in):
    nurse, first, second = sign_in("nurse"), booked(clinic), booked(clinic, 2)
    press = make_file(nurse, clinic)
    assert "Save the file and send it first" in press("sent").text
    assert phones(press("save").content) == [phone(1), phone(2)]
    follow(second, WITHDRAWN)
    booked(clinic, 3)
    assert "No longer wanted since the file was saved: 1" in nurse.get(reverse("outbox")).text
    assert phones(press("save").content) == [phone(1)]
    assert "Marked as sent: 1" in press("sent").text
    for late in ("sent", "put_back", "save"):
        assert "dealt with already" in press(late).text
    assert marked() == [phone(1)]
    assert due(clinic) == [("appointment", phone(3))]
    assert AuditEvent.objects.filter(action="export_identified", patient_id=first.patient_id)
    assert "Text sent" in nurse.get(reverse("screening", args=[first.pk])).text
    assert phone(1) in nurse.get(reverse("text_history")).text


def test_a_file_that_was_not_sent_can_be_put_back(clinic, sign_in):
    booked(clinic)
    press = make_file(sign_in("nurse"), clinic)
    assert due(clinic) == []
    press("put_back")
    assert (due(clinic), marked()) == ([("appointment", phone(1))], [])


def test_home_leads_through_the_reminders_even_once_texts_are_off(clinic, sign_in):
    nurse = sign_in("nurse")
    booked(clinic, day="2026-04-15")
    assert "Send appointment reminders" in nurse.get("/").text
    make_file(nurse, clinic)
    type(clinic).objects.update(sends_texts=False)
    assert "Mark downloaded texts as sent" in nurse.get("/").text
    assert "Mark as sent" in nurse.get(reverse("outbox")).text


def test_a_text_does_not_make_an_open_form_stale(clinic, sign_in, tmp_path):
    nurse, screening = sign_in("nurse"), booked(clinic)
    form = opened(nurse, "referral", screening.pk)
    call_command("outbox", tmp_path / "out.csv", sent=True)
    typed = form | {"status": "declined", "reason": "Afraid"}
    assert nurse.post(reverse("referral", args=[screening.pk]), typed).status_code == 302


def test_takers_at_once_share_out_the_texts_within_the_cap(clinic, transactional_db):
    TextSettings.objects.update(daily_cap=3)
    for number in range(1, 6):
        booked(clinic, number)

    def start(_):
        try:
            return downloads.start(SYSTEM, clinic)
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(start, range(4)))
    assert Text.objects.count() == Text.objects.values("patient").distinct().count() == 3


def test_the_command_writes_what_is_due_until_it_is_marked(clinic, tmp_path, capsys):
    out = tmp_path / "out.csv"
    decided(clinic, phone="+44 7700 900123")
    second = booked(clinic, 2)
    call_command("outbox", out)
    assert rows(out.read_bytes())[1] == {
        "phone": "447700900123",
        "kind": "result_ready",
        "text": "Your health check report is ready. Please contact Riverside Clinic. "
        "Phone: 0571-5550123",
    }
    follow(second, WITHDRAWN)
    call_command("outbox", out)
    assert "replaces the last" in capsys.readouterr().err
    assert phones(out.read_bytes()) == ["447700900123"]
    booked(clinic, 3)
    call_command("outbox", sent=True)
    assert marked() == ["+44 7700 900123"]
    call_command("outbox", out)
    assert phones(out.read_bytes()) == [phone(3)]


def test_the_command_leaves_a_nurses_file_alone(clinic, sign_in, tmp_path):
    booked(clinic)
    make_file(sign_in("nurse"), clinic)
    call_command("outbox", tmp_path / "out.csv", sent=True)
    assert (tmp_path / "out.csv").read_text("utf-8-sig").split() == ["phone,kind,text"]
    assert marked() == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Name the file"),
        (["site.sqlite3"], "must end in .csv"),
        (["nowhere/out.csv"], "No such file"),
        (["out.csv", "--clinic", "Z"], "no clinic"),
    ],
)
def test_a_wrong_command_takes_nothing(clinic, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    booked(clinic)
    with pytest.raises(CommandError, match=message):
        call_command("outbox", *arguments)
    assert not Text.objects.exists()


def test_a_manager_chooses_the_topics_the_language_and_the_cap(clinic, sign_in):
    manager, url = sign_in("manager"), reverse("text_settings", args=[clinic.pk])
    booked(clinic), booked(clinic, 2), decided(clinic, 3)
    chosen = {"topics": ["appointment"], "language": "zh-hans", "daily_cap": "1"}
    assert manager.post(url, chosen | {"daily_cap": "0"}).status_code == 200
    page = manager.post(url, chosen, follow=True).text
    assert page.count("您的预约时间") == 2
    assert "over the daily limit of 1" in page
    assert phones(make_file(manager, clinic)("save").content) == [phone(1)]


def test_the_page_warns_that_a_saved_file_holds_people_who_were_erased(clinic, sign_in):
    nurse, erased, _kept = sign_in("nurse"), booked(clinic), booked(clinic, 2)
    invited = enrol(clinic, name="An", phone=phone(3))
    press = make_file(nurse, clinic)
    assert len(phones(press("save").content)) == 3
    erase(SYSTEM, erased.patient_id)
    register.erase(SYSTEM, invited)
    assert "No longer wanted since the file was saved: 2" in nurse.get(reverse("outbox")).text
    assert Text.objects.exclude(key=None, patient=None, invited=None).count() == 1
    assert phones(press("save").content) == [phone(2)]

"""Each gateway's real library, against a stand-in that accepts, refuses, throttles and hangs."""

import json
import logging

import pytest
from django.db import connection
from django.urls import reverse

from gcscreen.jobs.queue import enqueue
from gcscreen.jobs.signals import often
from gcscreen.messaging.gateways import site_gateway
from gcscreen.messaging.models import Text, TextSettings
from gcscreen.messaging.queries.taken import troubles
from gcscreen.messaging.services import downloads, sending
from gcscreen.messaging.services.sending import send_due
from gcscreen.messaging.services.taking import doubt_after_restore
from gcscreen.screening.domain.entries.notices import TextSent
from scoring.problems import Problem
from tests.messaging.patients import TODAY, booked, booking, due, phone
from tests.messaging.stand_in import SECRET
from tests.people import SYSTEM, follow, record_of

alibaba = pytest.mark.parametrize("gateway", ["alibaba"], indirect=True)


def numbers(gateway):
    return [number for number, _request in gateway.received]


def entries(screening):
    return record_of(screening).screenings[0].entries.of_kind(TextSent)


def test_an_accepted_text_goes_once_and_joins_the_record(gateway, clinic):
    screening = booked(clinic)
    often.send(None)
    often.send(None)
    ((number, request),) = gateway.received
    assert number == phone(1)
    if gateway.provider == "alibaba":
        assert (request["SignName"], request["TemplateCode"]) == ("河畔医院", "SMS_appointment")
        assert "Credential=made-up-id," in request["Authorization"]
        assert json.loads(request["TemplateParam"]) == {
            "clinic": "Riverside Clinic",
            "phone": "0571-5550123",
            "time": "20 Apr 2026 09:30",
        }
    else:
        assert request["message"] == (
            "Your appointment is on 20 Apr 2026 09:30 at Riverside Clinic. Phone: 0571-5550123"
        )
    assert [(str(each.on), each.about) for each in entries(screening)] == [(TODAY, "appointment")]
    assert not troubles([clinic])


@pytest.mark.parametrize(
    ("will", "shown"),
    [
        ("refuse", "Refused by the gateway"),
        ("refuse the key", "Refused by the gateway"),
        ("throttle", "over the gateway&#x27;s limit"),
        ("throttle the account", "over the gateway&#x27;s limit"),
        ("hang", "Not known whether sent"),
        ("break", "Not known whether sent"),
        ("talk nonsense", "Not known whether sent"),
    ],
)
def test_a_failure_is_shown_and_only_a_person_sends_it_again(
    gateway, clinic, sign_in, clock, will, shown, caplog, capfd, monkeypatch
):
    monkeypatch.setenv("DEBUG", "sdk")
    caplog.set_level(logging.WARNING)
    screening, gateway.will = booked(clinic), will
    with monkeypatch.context() as patch:
        if will == "hang":
            patch.setattr("gcscreen.messaging.gateways.base.TIMEOUT_SECONDS", 0.3)
        send_due()
    gateway.will = "accept"
    clock("2026-04-15 10:00")
    send_due()
    assert numbers(gateway) == [phone(1)]
    assert not entries(screening)
    nurse = sign_in("nurse")
    page = nurse.get(reverse("failed_texts")).text
    assert shown in page
    logged = caplog.text + "".join(capfd.readouterr())
    stored = str(list(Text.objects.values()))
    assert SECRET not in page + logged + stored + nurse.get(reverse("outbox")).text
    assert phone(1) not in logged + stored

    for _twice in range(2):
        nurse.post(reverse("send_texts_again"), {"chosen": Text.objects.order_by("pk")[0].pk})
        send_due()
    assert numbers(gateway) == [phone(1)] * 2
    assert len(entries(screening)) == 1


def test_a_killed_worker_leaves_a_text_in_doubt(gateway, clinic, sign_in, clock, monkeypatch):
    screening, kind = booked(clinic), type(site_gateway())
    send = kind.send

    def send_and_die(self, message):
        send(self, message)
        raise SystemExit

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(kind, "send", send_and_die)
        send_due()
    assert not troubles([clinic])  # For all that anyone knows, it is still on its way.
    clock("2026-04-14 10:03")
    send_due()
    nurse = sign_in("nurse")
    assert "Not known whether sent" in nurse.get(reverse("failed_texts")).text
    nurse.post(reverse("confirm_texts"), {"chosen": Text.objects.get().pk})
    send_due()
    assert (len(gateway.received), len(entries(screening))) == (1, 1)


@alibaba
def test_a_text_is_stored_before_the_gateway_hears_of_it(
    gateway, clinic, transactional_db, monkeypatch
):
    booked(clinic)
    kind, seen = type(site_gateway()), []
    send = kind.send

    def watched(self, message):
        seen.append((connection.in_atomic_block, Text.objects.get().state))
        return send(self, message)

    monkeypatch.setattr(kind, "send", watched)
    send_due()
    assert seen == [(False, "sending")]


@alibaba
@pytest.mark.parametrize(
    "news", [("closure", {"on": TODAY, "reason": "died"}), booking(time="11:00:00")]
)
def test_news_in_the_middle_of_a_round_stops_a_text(gateway, clinic, monkeypatch, news):
    booked(clinic)
    second, record_sent = booked(clinic, 2), sending.record_sent
    monkeypatch.setattr(
        sending, "record_sent", lambda *args: (record_sent(*args), follow(second, news))
    )
    send_due()
    assert numbers(gateway) == [phone(1)]


@alibaba
def test_texts_go_in_daytime_at_the_clinic_and_within_its_cap(gateway, clinic, clock):
    TextSettings.objects.update(daily_cap=2)
    for number in (1, 2):
        booked(clinic, number)
    booked(clinic, 3, "2026-04-15")
    for night in ("2026-04-14 08:59", "2026-04-14 19:00"):
        clock(night)
        send_due()
    assert not gateway.received
    for moment in ("2026-04-14 09:00", "2026-04-14 18:59"):
        clock(moment)
        send_due()
    assert numbers(gateway) == [phone(3), phone(1)]
    clock("2026-04-15 09:00")
    send_due()
    assert numbers(gateway)[2:] == [phone(2)]


@alibaba
def test_an_outage_does_not_use_up_the_outbox(gateway, clinic, clock, sign_in):
    for number in range(1, 7):
        booked(clinic, number)
    gateway.will = "refuse the key"
    send_due()
    send_due()
    assert len(gateway.received) == 3
    assert "It rests until 11:00" in sign_in("nurse").get(reverse("outbox")).text
    clock("2026-04-14 11:01")
    gateway.will = "throttle"
    send_due()
    assert len(gateway.received) == 4
    clock("2026-04-14 12:02")
    gateway.will = "accept"
    send_due()
    assert numbers(gateway) == [phone(number) for number in range(1, 7)]


@alibaba
def test_after_a_restore_only_a_person_sends_what_may_have_gone(gateway, clinic, clock, sign_in):
    TextSettings.objects.update(daily_cap=2)
    for number in range(1, 6):
        booked(clinic, number)
    clock("2026-04-15 10:00")
    assert doubt_after_restore() == 4  # As many as two days allow.
    send_due()
    assert numbers(gateway) == [phone(5)]
    nurse = sign_in("nurse")
    assert nurse.get(reverse("failed_texts")).text.count("before a backup was restored") == 4
    nurse.post(reverse("send_texts_again"), {"chosen": Text.objects.earliest("pk").pk})
    send_due()
    assert numbers(gateway) == [phone(5), phone(1)]


@alibaba
def test_a_round_gives_way_to_a_job(gateway, clinic):
    booked(clinic), booked(clinic, 2)
    enqueue(print, None)
    send_due()
    assert len(gateway.received) == 1


@alibaba
def test_a_downloaded_text_does_not_go_by_gateway_too(gateway, clinic):
    booked(clinic)
    downloads.start(SYSTEM, clinic)
    booked(clinic, 2)
    send_due()
    assert numbers(gateway) == [phone(2)]


@alibaba
@pytest.mark.parametrize(
    ("values", "settings_of_clinic", "why"),
    [
        ({"language": "zh-hans"}, {}, "no template for this text in this language"),
        ({"phone": "+44 7700 900123"}, {}, "only to mobile numbers in mainland China"),
        ({}, {"phone": ""}, "needs the clinic"),
        ({}, {"name": "R" * 36}, "at most 35 characters"),
    ],
)
def test_what_alibaba_would_refuse_waits_for_a_file(
    gateway, clinic, sign_in, values, settings_of_clinic, why
):
    type(clinic).objects.update(**settings_of_clinic or {"code": "A"})
    booked(clinic, **values)
    send_due()
    assert not gateway.received
    assert len(due(clinic)) == 1
    assert why in sign_in("nurse").get(reverse("outbox")).text


@alibaba
@pytest.mark.parametrize(
    "wrong",
    [
        {"KEY_ID": ""},
        {"KEY_SECRET": ""},
        {"TEMPLATES": "reminder=SMS_1"},
        {"ENDPOINT": "127.0.0.1"},
        {"GATEWAY": f"nothing://{SECRET}@127.0.0.1/{{phone}}"},
        {"GATEWAY": f"smseagle://{SECRET}@127.0.0.1/10000000001"},
    ],
)
def test_a_wrong_variable_is_named_and_nothing_is_taken(
    gateway, clinic, settings, sign_in, caplog, wrong
):
    settings.SMS |= wrong
    with pytest.raises(Problem, match=f"GCSCREEN_SMS_{next(iter(wrong))}"):
        site_gateway()
    booked(clinic)
    send_due()
    page = sign_in("nurse").get(reverse("outbox")).text
    assert "The gateway is set up wrongly" in page
    assert SECRET not in page + caplog.text
    assert not Text.objects.exists()

"""Which texts the record calls for, and all that stops one."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gcscreen.followup.models import Stationery
from gcscreen.messaging.domain.phones import for_portal, mobile_number
from gcscreen.messaging.domain.wording import template
from gcscreen.messaging.models import State, Text, TextSettings
from gcscreen.messaging.queries.due import Outbox
from gcscreen.messaging.queries.taken import downloaded, troubles
from gcscreen.messaging.services import downloads
from gcscreen.messaging.services.taking import forget_undone, record_sent, take
from gcscreen.patients.models import RegisterPerson
from gcscreen.register.services import standings
from gcscreen.screening.domain.entries.notices import TextSent, Topic
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.worklists import WORKLISTS, worklist
from gcscreen.screening.services.changes import Change, Noted
from gcscreen.screening.services.identity import transfer
from gcscreen.screening.services.identity.erase import erase
from gcscreen.screening.services.identity.merge import merge
from gcscreen.screening.services.submit import submit, submit_one
from gcscreen.screening.services.undo import undo
from tests.messaging.patients import (
    REFER,
    TODAY,
    booked,
    booking,
    decided,
    due,
    missed,
    patient,
    phone,
    recalled,
    texts,
)
from tests.people import KINDS, SYSTEM, P, follow, record_of, resident_id
from tests.register.lists import enrol

WRONG_NUMBER = ("call", {"on": TODAY, "outcome": "wrong_number"})
DIED = ("closure", {"on": TODAY, "reason": "died"})


def send_all(clinic):
    downloads.start(SYSTEM, clinic)
    return record_sent(SYSTEM, downloaded([clinic]))


def correct(screening, **values):
    change = Change(screening.clinic_id, values, by_hand=True, is_edit=True)
    submit_one(SYSTEM, change.but(screening_id=screening.pk))


def one_of_each(clinic):
    enrol(clinic, name="Li Na", phone=phone(6))
    return [
        recalled(clinic, 5),
        decided(clinic, 4),
        missed(clinic, 3),
        booked(clinic, 2),
        booked(clinic, 1, "2026-04-15"),
    ]


def test_each_topic_goes_once_and_takes_nobody_off_a_list(clinic):
    one_of_each(clinic)
    before = {name: worklist(name, clinic).count() for name in WORKLISTS}
    assert due(clinic) == [(topic, phone(at)) for at, topic in enumerate(Topic.values, 1)]
    assert send_all(clinic) == 6
    assert due(clinic) == []
    assert {name: worklist(name, clinic).count() for name in WORKLISTS} == before
    assert Screening.objects.filter(to_tell="result").count() == 1
    assert RegisterPerson.objects.get().standing == "invited"


def test_they_are_off_until_turned_on_and_each_topic_can_be(clinic):
    one_of_each(clinic)
    TextSettings.objects.update(topics_off=Topic.values[1:])
    assert due(clinic) == [("reminder", phone(1))]
    type(clinic).objects.update(sends_texts=False)
    assert due(clinic) == []


def test_turning_them_on_sends_no_backlog(clinic):
    missed(clinic, 1, "2026-03-30"), booked(clinic, 2, "2026-04-13"), booked(clinic, 3, TODAY)
    decided(clinic, 4, "2026-03-30", screening_date="2026-03-01")
    recalled(clinic, 5, "2026-03-30"), recalled(clinic, 6, "2026-04-15")
    assert due(clinic) == []


def test_an_appointment_is_followed_by_one_reminder(clinic, clock):
    booked(clinic)
    assert send_all(clinic) == 1
    clock("2026-04-18 18:00")
    assert due(clinic) == []
    for moment in ("2026-04-19 00:01", "2026-04-20 09:29"):
        clock(moment)
        assert due(clinic) == [("reminder", phone(1))]
    assert send_all(clinic) == 1
    assert due(clinic) == []


def test_a_clinic_in_china_writes_in_chinese_until_a_manager_chooses(clinic):
    decided(clinic)
    assert "Your health check report is ready" in texts(clinic)[0]
    TextSettings.objects.all().delete()
    assert "您的健康检查报告已出" in texts(clinic)[0]


def test_two_results_of_one_patient_make_one_text(clinic):
    for day in ("2026-03-30", "2026-03-31"):
        decided(clinic, refer=True, screening_date=day, g17="9")
    assert Screening.objects.filter(to_tell="result").count() == 2
    assert due(clinic) == [("result_ready", phone(1))]


def test_a_moved_appointment_is_sent_anew_and_an_unmoved_one_is_not(clinic):
    screening = booked(clinic)
    for day, sent in (("20", 1), ("20", 0), ("22", 1), ("20", 1), ("20", 0)):
        follow(screening, booking(f"2026-04-{day}"))
        assert [f"{day} Apr" in text for text in texts(clinic)] == [True] * sent
        send_all(clinic)


@pytest.mark.parametrize(
    "news",
    [
        DIED,
        ("closure", {"on": TODAY, "reason": "died", "is_proposal": True}),
        ("closure", {"on": TODAY, "reason": "refused"}),
        ("closure", {"on": TODAY, "reason": "in_error"}),
        ("consent", {"on": TODAY, "given": False}),
        WRONG_NUMBER,
        "erasure",
    ],
    ids=str,
)
def test_no_text_of_any_topic_follows(clinic, news):
    for screening in one_of_each(clinic):
        erase(SYSTEM, screening.patient_id) if news == "erasure" else follow(screening, news)
    assert due(clinic) == [("invitation", phone(6))]


@pytest.mark.parametrize(
    "news",
    [
        ("referral", {"on": TODAY, "status": "cancelled"}),
        ("referral", {"on": TODAY, "status": "declined"}),
        ("unbooking", {"on": TODAY, "why": "unit_closed"}),
        ("decision", {"on": TODAY, "refer": False}),
    ],
    ids=str,
)
def test_no_text_follows_the_end_of_an_appointment(clinic, news):
    follow(booked(clinic), news)
    assert due(clinic) == []


def test_someone_who_refused_contact_or_has_been_told_gets_none(clinic):
    decided(clinic, 1, consent="no")
    follow(decided(clinic, 2), ("told", {"on": TODAY, "how": "in_person"}))
    assert due(clinic) == []


@pytest.mark.parametrize(
    "news",
    [DIED, (DIED[0], DIED[1] | {"is_proposal": True}), WRONG_NUMBER],
    ids=str,
)
def test_what_another_clinic_of_the_person_heard_stops_it(clinic, other_clinic, news):
    booked(clinic, national_id=resident_id())
    there = patient(other_clinic, national_id=resident_id(), screening_date="2025-01-01")
    assert len(due(clinic)) == 1
    follow(there, news)
    assert due(clinic) == []


def test_a_wrong_number_holds_until_there_is_another(clinic):
    screening = booked(clinic)
    send_all(clinic)
    follow(screening, WRONG_NUMBER, booking("2026-04-21"))
    for typed, expected in (("100 0000 0001", 0), (phone(2), 1), (phone(1), 0)):
        correct(screening, phone=typed)
        assert due(clinic) == [("appointment", phone(2))] * expected


def test_a_merge_sends_nothing_twice_and_a_waiting_text_joins_the_kept_record(clinic):
    other, kept = booked(clinic), patient(clinic, 2, phone=phone(1))
    downloads.start(SYSTEM, clinic)
    merge(SYSTEM, kept.patient_id, other.patient_id, "one man")
    assert due(clinic) == []
    record_sent(SYSTEM, downloaded([clinic]))
    assert len(record_of(kept).screenings[0].entries.of_kind(TextSent)) == 1


def test_after_a_transfer_only_the_new_clinic_sends_and_nothing_twice(clinic, other_clinic):
    sent = recalled(clinic)
    send_all(clinic)
    waiting = recalled(clinic, 2)
    token = downloads.start(SYSTEM, clinic)
    transfer.offer(SYSTEM, [sent.patient_id, waiting.patient_id], other_clinic, "moved")
    assert downloads.messages_in(SYSTEM, clinic, token) == due(clinic) == due(other_clinic) == []
    type(clinic).objects.update(sends_texts=True)
    assert due(other_clinic) == [("recall", phone(2))]
    assert "Hillside Clinic" in texts(other_clinic)[0]


def test_a_failed_text_follows_its_patient_to_the_new_clinic(clinic, other_clinic):
    moved, stayed = recalled(clinic), recalled(clinic, 2)
    take(clinic, list(Outbox(clinic).due()), state=State.REFUSED)
    transfer.offer(SYSTEM, [moved.patient_id], other_clinic, "moved")
    assert troubles([other_clinic]).get().patient_id == moved.patient_id
    assert troubles([clinic]).get().patient_id == stayed.patient_id


def test_an_undo_leaves_nobody_to_text_and_the_file_again_sends_nothing_twice(clinic, clock):
    history = tuple(Noted(KINDS[kind].checked(data)) for kind, data in (REFER, booking()))
    change = Change(clinic.pk, P | {"phone": phone(1)}, entries=history)
    submit(SYSTEM, [change], import_id=1)
    assert send_all(clinic) == 1
    undo(SYSTEM, 1)
    assert not Screening.objects.exists()
    submit(SYSTEM, [change], import_id=2)
    assert due(clinic) == []
    clock("2026-08-01 10:00")
    forget_undone()
    assert not Text.objects.exists()


def test_an_erasure_leaves_no_row(clinic):
    screening = booked(clinic)
    send_all(clinic)
    erase(SYSTEM, screening.patient_id)
    assert not Text.objects.exists()


def test_the_register_is_invited_once_a_year_and_only_those_still_awaited(clinic, clock):
    for number, name in enumerate(("An", "Bo", "Cai"), 1):
        enrol(clinic, name=name, phone=phone(number), locality="East" if number < 3 else "West")
    TextSettings.objects.update(invited_localities=["East"])
    token = downloads.start(SYSTEM, clinic)
    standings.mark(SYSTEM, RegisterPerson.objects.get(name="Bo"), "died")
    assert [each.number[3:] for each in downloads.messages_in(SYSTEM, clinic, token)] == [phone(1)]
    send_all(clinic)
    for day, expected in (("2026-06-01", 0), ("2027-01-02", 0), ("2027-04-15", 1)):
        clock(f"{day} 10:00")
        assert len(due(clinic)) == expected


def test_no_result_can_be_read_from_the_wording(clinic):
    decided(clinic, 1, g17="1")
    decided(clinic, 2, refer=True, pg1="20", g17="9", hp_igg="90", pickled_food="regular")
    decided(clinic, 3, refer=True, symptoms="melaena")
    recalled(clinic, 4), recalled(clinic, 5, action="gastroscopy")
    found = texts(clinic)
    assert len(found) == 5
    assert len(set(found[:3])) == len(set(found[3:])) == 1
    telling = "gastr|cancer|stomach|scop|risk|refer|urgent|胃|癌|镜|危|风险|转诊|阳性"
    for topic in Topic:
        for language in ("en", "zh-hans"):
            assert not re.search(telling, template(topic, language), re.I)


def test_a_text_is_in_the_patients_language_and_names_the_unit(clinic, other_clinic):
    Stationery.objects.create(clinic=other_clinic, place="Endoscopy, floor 3", phone="0571-5559")
    follow(patient(clinic, language="zh-hans"), REFER, booking(unit=other_clinic.pk))
    assert texts(clinic) == [
        "您的预约时间为2026年4月20日 09:30，地点为Hillside Clinic。咨询电话：0571-5559"
    ]


@pytest.mark.parametrize(
    ("typed", "in_china", "elsewhere"),
    [
        ("100 0000 0001", "10000000001", "10000000001"),
        ("+86 100-0000-0001", "10000000001", "8610000000001"),
        ("008610000000001", "10000000001", "8610000000001"),
        ("１００００００００0１", "10000000001", "10000000001"),
        ("0571-55501234，10000000001", "10000000001", "057155501234"),
        ("10000000001 10000000002", "10000000001", "10000000001"),
        ("+44 (0)7700 900123", "447700900123", "447700900123"),
        ("0571-55501234", "", "057155501234"),
        ("1000000001", "", "1000000001"),
        ("100****0001", "", ""),
        ("=1+1", "", ""),
    ],
)
def test_a_phone_as_people_type_it(typed, in_china, elsewhere):
    for zone, expected in (("Asia/Shanghai", in_china), ("Europe/London", elsewhere)):
        assert for_portal(mobile_number(typed, zone), zone) == expected


@given(st.text("0123456789+-=@ ,/()٣１a", max_size=40), st.sampled_from(["Asia/Shanghai", "UTC"]))
def test_a_portal_gets_one_number_of_digits_or_none(typed, zone):
    assert re.fullmatch("([0-9]{8,15})?", for_portal(mobile_number(typed, zone), zone))


def test_a_person_who_is_removed_and_listed_again_gets_no_second_invitation(clinic):
    person = enrol(clinic, name="An", phone=phone(1))
    assert send_all(clinic) == 1
    person.delete()
    enrol(clinic, name="An", phone=phone(1))
    assert due(clinic) == []


def test_only_a_persons_own_invitation_of_the_last_year_stops_another(clinic, clock):
    for number, name in enumerate(("An", "Bo"), 1):
        enrol(clinic, name=name, phone=phone(number))
    booked(clinic, 9)  # Its text names nobody on the register.
    assert send_all(clinic) == 3
    Text.objects.filter(invited__name="Bo").update(key=None)  # As "Send again" does.
    enrol(clinic, name="Cai", phone=phone(3))
    for day, numbers in (("2027-04-13", [2, 3]), ("2027-04-14", [1, 2, 3])):
        clock(f"{day} 10:00")
        assert due(clinic) == [("invitation", phone(number)) for number in numbers]

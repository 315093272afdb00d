import html
import json
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from gcscreen.audit.models import AuditEvent
from gcscreen.patients.models import Patient, RegisterPerson
from gcscreen.register import queries
from gcscreen.register.models import Invitation, RegisterList, Upload, Way
from gcscreen.register.services import people, standings
from gcscreen.screening.models import Screening
from tests.jobs.running import run_jobs
from tests.people import QUESTIONNAIRE, SYSTEM, resident_id, screen
from tests.register.lists import enrol

ANSWERS = {name: value for name, value in QUESTIONNAIRE.items() if name != "patient_id"}
ANSWERS |= {"consent": "yes"}


def found(client, **typed):
    page = client.post(reverse("find_person"), typed).text
    fills = re.findall(r'data-known="(\w+)"\s+data-value="([^"]*)"', page)
    return page, dict(fills)


def test_every_figure_opens_exactly_those_people(sign_in, clinic):
    ages = [50, 51, 52, 53, 54, 20, 21, None]
    listed = [enrol(clinic, name=f"P{age}", age=age, locality="East") for age in ages]
    enrol(clinic, national_id=resident_id())
    screen(clinic, national_id=resident_id())
    standings.record_invitations(SYSTEM, [p.pk for p in listed[2:6]], Way.CALL, clinic.today())
    for person, mark in zip(listed[:3] + listed[6:], [*standings.MARKS, "declined"], strict=False):
        standings.mark(SYSTEM, person, mark)
    client = sign_in("nurse")
    page = client.get(reverse("register")).text
    links = re.findall(r'href="(/register/people/[^"]*)">(\d+)<', page)
    assert len(links) > 15
    for url, count in links:
        assert len(client.get(html.unescape(url)).context["rows"]) == int(count), url


@pytest.mark.parametrize(("most", "shown"), [(3, "3"), (2, "2+")])
def test_home_says_when_it_has_stopped_counting(sign_in, clinic, monkeypatch, most, shown):
    monkeypatch.setattr("gcscreen.register.views.overview.MOST_COUNTED", most)
    for age in (50, 51, 52):
        enrol(clinic, name=f"P{age}", age=age)
    page = sign_in("nurse").get("/").text
    assert re.search(r">([\d+]+)</span>\s*<span>Invite people", page)[1] == shown


def test_lists_and_pages_are_audited_under_the_persons_name(sign_in, clinic):
    person, client = enrol(clinic), sign_in("manager")
    client.get(reverse("register_people"))
    client.get(reverse("register_person", args=[person.pk]))
    assert "Zhang Wei" in client.post(reverse("search"), {"query": "zhang wei"}).text
    seen = AuditEvent.objects.filter(patient_id=person.pk).order_by("id")
    assert [each.action for each in seen] == ["list", "view", "list"]
    assert person.number in client.get(reverse("clinic_audit")).text
    assert "Zhang Wei" in client.get(reverse("patient_audit", args=[person.pk])).text


def test_inviting_from_a_stale_list_leaves_out_the_dead_and_other_clinics(
    sign_in, clinic, other_clinic
):
    alive, dead, theirs = enrol(clinic), enrol(clinic, name="Li Na"), enrol(other_clinic)
    client = sign_in("nurse")
    client.post(reverse("mark_on_register", args=[dead.pk]), {"mark": "died"})
    client.post(reverse("invited_by_phone"), {"chosen": [alive.pk, dead.pk, theirs.pk]})
    invitation = Invitation.objects.get()
    assert invitation.person == alive
    client.post(reverse("take_back_invitation", args=[alive.pk, invitation.pk]))
    client.post(reverse("mark_on_register", args=[dead.pk]), {"mark": "none"})
    assert queries.due_invitation([clinic]).count() == 2


def test_someone_screened_meanwhile_cannot_be_marked_or_erased_here(sign_in, clinic):
    person, client = enrol(clinic, national_id=resident_id()), sign_in("administrator")
    screen(clinic, national_id=resident_id())
    marked = client.post(reverse("mark_on_register", args=[person.pk]), {"mark": "died"})
    assert "Record it on the patient" in marked.text
    assert "Erase the patient" in client.post(reverse("erase_from_register", args=[person.pk])).text


def test_a_correction_left_open_changes_only_what_was_typed(sign_in, clinic):
    person, client = enrol(clinic, phone="10055501234"), sign_in("nurse")
    shown = queries.details_of(person)
    people.correct(SYSTEM, person, {"phone": "10055504321"})
    sent = shown | {"address": "No. 3", "shown": json.dumps(shown)}
    client.post(reverse("correct_on_register", args=[person.pk]), sent)
    person.refresh_from_db()
    assert (person.phone, person.address) == ("10055504321", "No. 3")


def test_an_id_finds_nobody_at_a_clinic_where_the_nurse_does_not_work(sign_in, other_clinic):
    person = enrol(other_clinic, national_id=resident_id())
    screen(other_clinic, national_id=resident_id())
    client = sign_in("nurse")
    assert found(client, national_id=resident_id())[1] == {
        "birth_date": "1970-06-15",
        "sex": "male",
    }
    assert found(client, national_id=person.number)[1] == {}
    saved = client.post(reverse("intake"), ANSWERS | {"national_id": person.number})
    assert "This register number finds nobody" in saved.text


@pytest.mark.parametrize(("listed", "is_used"), [("00123", True), ("tj26-7", True), ("7", False)])
def test_a_lists_own_id_becomes_the_patients_unless_it_counts_rows(
    sign_in, clinic, listed, is_used
):
    person = enrol(clinic, patient_id=listed)
    _page, fills = found(sign_in("nurse"), national_id=person.number)
    assert fills["patient_id"] == (listed.upper() if is_used else person.number)


def test_a_name_only_suggests_people(sign_in, clinic):
    right = enrol(clinic, name="张伟", birth_date="1970-06-15")
    wrong = enrol(clinic, name="张伟", birth_date="1960-01-01")
    page, fills = found(sign_in("nurse"), name="Zhang Wei", birth_date="1970-06-15")
    assert (right.number in page, wrong.number in page, fills) == (True, False, {})


def test_a_patient_whom_the_id_found_is_screened_again_with_no_question(sign_in, clinic):
    first, client = screen(clinic, national_id=resident_id()), sign_in("nurse")
    page, fills = found(client, national_id=resident_id())
    assert reverse("screening", args=[first.pk]) in page
    sent = ANSWERS | fills | {"screening_date": "2026-09-01"}
    assert "It is the same person" in client.post(reverse("intake"), sent).text
    client.post(reverse("intake"), sent | {"found_patient": first.patient_id})
    assert Patient.objects.get().screenings.count() == 2


def test_fasting_asked_at_the_draw_makes_a_later_low_result_routine(sign_in, import_file):
    client, drawn = sign_in("nurse"), ANSWERS | {"specimen_id": "S1"}
    assert "Answer this when blood is drawn" in client.post(reverse("intake"), drawn).text
    client.post(reverse("intake"), drawn | {"fasting": "yes", "g17_delayed": "no"})
    import_file({"specimen_id": "S1", "pg1": "100", "pg2": "10", "g17": "1", "hp_igg": "10"})
    screening = Screening.objects.get()
    assert (screening.recommendation, screening.routine) == ("no_referral", True)


def upload(client, content):
    file = SimpleUploadedFile("village.csv", content.encode("gbk"))
    client.post(reverse("register_lists"), {"file": file, "clinic": "A"})
    run_jobs()
    return Upload.objects.latest("id")


def press(client, sent, action, **answers):
    url = reverse("register_upload", args=[sent.pk])
    client.post(url, {"action": action, "seen": sent.job_id, **answers})
    run_jobs()
    return client.get(url)


def test_a_list_on_the_web_is_previewed_stored_once_and_removed(sign_in):
    client = sign_in("manager")
    sent = upload(
        client, "姓名,性别,小组,身份证号\n王伟,1,东村三组,\n李娜,2,西村,11010119700615001\n"
    )
    assert not RegisterPerson.objects.exists()
    page = press(client, sent, "check", answer0="1=male,2=female", answer3="locality")
    assert "Row 3: 身份证号: A resident ID has 18 characters" in page.text
    sent.refresh_from_db()
    for _twice in range(2):
        page = press(client, sent, "store")
    assert "New people: 1. Bad rows: 1." in page.text
    assert list(RegisterPerson.objects.values_list("sex", "locality")) == [("male", "东村三组")]
    assert not Upload.objects.get().content
    client.post(reverse("remove_list", args=[RegisterList.objects.get().pk]))
    run_jobs()
    assert "People removed: 1." in client.get(reverse("register_lists")).text


def test_an_upload_is_its_senders_alone_and_leaves_out_someone_erased_meanwhile(sign_in, clinic):
    person, client = enrol(clinic, name="王伟", national_id=resident_id()), sign_in("manager")
    sent = upload(client, f"姓名,身份证号\n王伟,{resident_id()}\n李娜,\n")
    people.erase(SYSTEM, person)
    assert "王伟" not in press(client, sent, "check").text
    sent.refresh_from_db()
    press(client, sent, "store")
    assert RegisterPerson.objects.get().name == "李娜"
    assert sign_in("manager").get(reverse("register_upload", args=[sent.pk])).status_code == 404

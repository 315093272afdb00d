"""Sealed entries arriving: stored once, or held for a person, and never dropped."""

import time
from datetime import UTC, datetime, timedelta
from unittest.mock import patch
from zoneinfo import ZoneInfo

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from gcscreen.clinics.models import Membership
from gcscreen.outreach.domain.clock import time_of_visit
from gcscreen.outreach.models import SealingKey
from gcscreen.register.services import people
from gcscreen.screening.models import Screening, Statement, WaitingRow
from gcscreen.screening.queries.worklists import unmatched_rows
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity.erase import erase
from gcscreen.screening.services.submit import submit, submit_one
from tests.forms import confirmed, errors, opened
from tests.outreach.devices import Device, parcel, send
from tests.people import (
    BLOOD,
    LOW,
    SYSTEM,
    follow,
    force_sign_in,
    make_staff,
    record_of,
    resident_id,
    screen,
)
from tests.register.lists import enrol

DAY = 24 * 3600
BY_PHONE = {"how": "phone"}
NAMESAKE = {"specimen_id": "T-2", "national_id": "", "sex": "male", "birth_date": "19700615"}


@pytest.fixture
def nurse(sign_in):
    return sign_in("nurse")


@pytest.fixture
def device(nurse):
    """Its page was opened five days ago."""
    with patch("gcscreen.outreach.services.keys.time") as clock:
        clock.time.return_value = time.time() - 5 * DAY
        return Device(nurse)


def colleague(role, clinic):
    client = Client()
    client.staff = make_staff(role, clinic)
    force_sign_in(client, client.staff)
    return client


def upload(client, text):
    file = SimpleUploadedFile("outreach.json", text if isinstance(text, bytes) else text.encode())
    return client.post(reverse("outreach_file"), {"file": file})


def the_held_row():
    assert not Screening.objects.exists()
    return WaitingRow.objects.get(hold="outreach")


def test_an_entry_has_the_day_of_the_visit_and_the_name_of_who_took_it(nurse, device, clinic):
    taken, sender = time.time() - 3 * DAY, colleague("clinician", clinic)
    assert send(sender, device.seal(taken, symptoms=["melaena", "anaemia"])) == ["stored"]
    screening, when = (
        Screening.objects.get(),
        datetime.fromtimestamp(taken, ZoneInfo("Asia/Shanghai")),
    )
    assert (screening.date, screening.recommendation) == (when.date(), "urgent")
    assert (screening.specimen_id, screening.patient.sex) == ("T-1", "male")
    assert Statement.objects.get().user == nurse.staff
    page = nurse.get(reverse("screening", args=[screening.pk])).text
    assert f"taken by Test nurse at {when:%Y-%m-%d %H:%M}, and sent by Test clinician" in page


def test_sending_twice_or_by_file_and_then_by_network_is_harmless(nurse, device):
    entries = device.seal(), device.seal(national_id="123", name="Li Na")
    assert upload(nurse, "\ufeff" + parcel(*entries)).context["fates"] == {"stored": 1, "held": 1}
    assert send(nurse, *entries, *entries) == ["repeat"] * 4
    assert (Screening.objects.count(), WaitingRow.objects.count()) == (1, 1)


@pytest.mark.parametrize("why", ["closed", "moved", "sent from elsewhere"])
def test_an_entry_without_the_right_is_held_at_its_own_clinic(
    why, nurse, device, clinic, other_clinic
):
    at_home, outsider = colleague("nurse", clinic), colleague("nurse", other_clinic)
    if why == "closed":
        nurse.staff.is_active = False
        nurse.staff.save()
    if why == "moved":
        Membership.objects.filter(staff=nurse.staff).update(clinic=other_clinic)
    assert send(outsider if why == "sent from elsewhere" else at_home, device.seal()) == ["held"]
    row = the_held_row()
    address = reverse("outreach_held", args=[row.pk])
    assert outsider.get(address).status_code == 404
    assert "Zhang Wei" not in outsider.get(reverse("waiting")).text
    assert "Zhang Wei" not in colleague("lab", clinic).get(reverse("waiting")).text
    assert at_home.get(reverse("waiting_row", args=[row.pk])).url == address

    form = opened(at_home, "outreach_held", row.pk)
    saved = at_home.post(address, form)
    assert saved.url == at_home.post(address, form).url
    screening = Screening.objects.get(clinic=clinic, specimen_id="T-1")
    assert "taken by Test nurse" in record_of(screening).screenings[0].entries[0].origin.note
    assert "Zhang Wei" not in at_home.get(reverse("waiting")).text


def test_a_claim_that_the_site_did_not_sign_is_held(nurse, device, clinic):
    device.site["ticket"] += "x"
    assert send(nurse, device.seal()) == ["held"]
    assert the_held_row().reason == "The site cannot tell who took this entry."


def test_an_entry_for_a_clinic_that_is_gone_waits_with_its_sender(nurse, device, clinic):
    clinic.code = "NEW"
    clinic.save()
    assert send(nurse, device.seal()) == ["held"]
    assert "the clinic A," in the_held_row().reason


def test_what_cannot_be_read_is_kept_as_it_was_typed(nurse, device):
    entry = device.seal(national_id="", sex="male", birth_date="31 Feb 1960", name="Zhang\0 Wei")
    assert send(nurse, entry) == ["held"]
    form = opened(nurse, "outreach_held", the_held_row().pk)
    assert (form["birth_date"], form["name"]) == ("31 Feb 1960", "Zhang Wei")


def test_an_older_page_that_asked_less_gives_an_incomplete_screening(nurse, device):
    assert send(nurse, device.seal(exclusions="", a_question_since_removed="yes")) == ["stored"]
    assert "exclusions" not in record_of(Screening.objects.get()).screenings[0].inputs


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        ({"specimen_id": "T-2"}, "may be a duplicate"),
        (NAMESAKE, "registered already"),
        ({"name": "Li Qiang", "national_id": resident_id(2)}, "Another tube has this number"),
    ],
)  # fmt: skip
def test_a_possible_duplicate_waits(nurse, device, second, reason):
    assert send(nurse, device.seal(), device.seal(**second)) == ["stored", "held"]
    assert reason in WaitingRow.objects.get().reason
    assert Screening.objects.count() == 1


def test_a_namesake_is_registered_once_a_person_says_so(nurse, device):
    send(nurse, device.seal(), device.seal(**NAMESAKE))
    pk = WaitingRow.objects.get().pk
    address, form = reverse("outreach_held", args=[pk]), opened(nurse, "outreach_held", pk)
    assert reverse("screening", args=[Screening.objects.get().pk]) in nurse.get(address).text
    asked = nurse.post(address, form)
    assert list(errors(asked)) == ["confirm_identity"]
    assert nurse.post(address, form | confirmed(asked, "confirm_identity")).status_code == 302
    assert Screening.objects.values("patient").distinct().count() == 2


def test_another_persons_resident_id_waits(nurse, device, clinic):
    screen(clinic, national_id=resident_id(), name="Wang Gang")
    assert send(nurse, device.seal()) == ["held"]


def test_a_held_alarm_comes_first_and_only_a_clinician_discards_it(nurse, device, clinic):
    low = screen(clinic, LOW, national_id=resident_id(), screening_date=str(clinic.today()))
    entries = device.seal(name="Li Na", national_id="1"), device.seal(symptoms="dysphagia")
    assert send(nurse, *entries) == ["held", "held"]
    assert unmatched_rows().get().patient_id == low.patient_id  # So it is not routine.
    urgent = nurse.get(reverse("waiting")).context["rows"][0].row
    assert urgent.is_urgent
    assert "alarm symptom" in nurse.get(reverse("home")).text.lower()

    discard = reverse("outreach_discard", args=[urgent.pk])
    nurse.post(reverse("waiting_row", args=[urgent.pk]), {"action": "discard"})
    assert "only a clinician" in nurse.post(discard, follow=True).text
    colleague("clinician", clinic).post(discard)
    urgent.refresh_from_db()
    assert urgent.status == "discarded"


@pytest.mark.parametrize("symptoms", ["dysphagia", ["none", "dysphagia"]])
def test_no_low_result_is_given_while_an_alarm_is_held(nurse, device, clinic, symptoms):
    today = str(clinic.today())
    low = screen(clinic, LOW, national_id=resident_id(), screening_date=today)
    follow(low, ("decision", {"on": today, "refer": False, "must_be_told": True}))
    assert send(nurse, device.seal(symptoms=symptoms)) == ["held"]
    assert "Do not tell yet" in nurse.get(reverse("results_to_give")).text
    assert "A doctor will review" in nurse.get(reverse("result_sheet", args=[low.pk])).text
    assert not nurse.post(reverse("result_sheets"), {"chosen": low.pk}).context["sheets"]
    refusal = nurse.post(reverse("tell", args=[low.pk]), opened(nurse, "tell", low.pk) | BY_PHONE)
    assert "Unmatched results" in errors(refusal)["__all__"]

    nurse.post(reverse("outreach_symptoms", args=[WaitingRow.objects.get().pk]))
    doctor = colleague("clinician", clinic)
    (row,) = doctor.get(reverse("worklist", args=["urgent"])).context["rows"]
    assert (row.id, row.screening.inputs["symptoms"]) == (low.pk, "dysphagia")
    assert not unmatched_rows().exists()


def test_a_held_visit_is_not_given_up_for_the_screening_of_an_earlier_round(nurse, device, clinic):
    screen(clinic, LOW, national_id=resident_id(), screening_date="2024-03-31")
    assert send(nurse, device.seal(symptoms="dysphagia", fasting="unreadable")) == ["held"]
    nurse.post(reverse("outreach_symptoms", args=[WaitingRow.objects.get().pk]))
    assert unmatched_rows().exists()


def test_the_private_key_is_on_no_page_and_in_no_log(nurse, device, caplog):
    caplog.set_level("DEBUG")
    send(nurse, device.seal(), device.seal(), "AAAA")
    names = ("outreach", "outreach_send", "outreach_file", "waiting")
    pages = [nurse.get(reverse(name)).text for name in names]
    pages.append(nurse.get(reverse("outreach_held", args=[WaitingRow.objects.get().pk])).text)
    secret = SealingKey.objects.get().secret
    assert all(secret not in text for text in (*pages, caplog.text))


def test_only_a_clinician_saves_a_held_entry_without_its_alarm(nurse, device, clinic):
    assert send(nurse, device.seal(symptoms="dysphagia", sex="unreadable")) == ["held"]
    pk = WaitingRow.objects.get().pk
    form = opened(nurse, "outreach_held", pk) | {"sex": "male", "symptoms": "none"}
    address = reverse("outreach_held", args=[pk])
    assert "Only a clinician" in errors(nurse.post(address, form))["symptoms"]
    assert colleague("clinician", clinic).post(address, form).status_code == 302


def test_a_later_round_joins_the_patient_and_keeps_a_newer_phone(nurse, device, clinic):
    old = screen(clinic, national_id=resident_id(), phone="111")
    entry = device.seal(time.time() - DAY, phone="111")
    edit = Change(clinic.pk, {"phone": "222"}, screening_id=old.pk, by_hand=True, is_edit=True)
    submit_one(SYSTEM, edit)
    assert send(nurse, entry) == ["stored"]
    patient = record_of(old)
    assert (len(patient.screenings), patient.details["phone"]) == (2, "222")


@pytest.mark.parametrize("is_scanned", [False, True])
def test_the_register_fills_in_what_the_device_did_not_ask(nurse, device, clinic, is_scanned):
    person = enrol(clinic, national_id=resident_id(), locality="East Village", phone="111")
    entry = device.seal(national_id=person.number if is_scanned else resident_id(), phone="222")
    assert send(nurse, entry) == ["stored"]
    patient = Screening.objects.get().patient
    assert (patient.locality, patient.phone) == ("East Village", "222")
    assert (patient.code, patient.national_id) == (person.number, resident_id())


def test_results_that_came_first_join_the_entry(nurse, device, clinic):
    submit(SYSTEM, [Change(clinic.pk, BLOOD | {"specimen_id": "T-1"})], import_id=1)
    assert send(nurse, device.seal()) == ["stored"]
    assert Screening.objects.get().score_min is not None
    assert not WaitingRow.objects.exists()


def test_erasure_removes_what_is_held_and_nothing_brings_it_back_unasked(nurse, device):
    entries = device.seal(), device.seal(specimen_id="T-2")
    unsent = device.seal(specimen_id="T-3"), device.seal(specimen_id="T-4", sex="unreadable")
    send(nurse, *entries)
    erase(SYSTEM, Screening.objects.get().patient_id)
    assert send(nurse, *entries) == ["repeat", "repeat"]
    assert not WaitingRow.objects.exists()
    assert send(nurse, *unsent) == ["held", "held"]
    assert WaitingRow.objects.filter(reason__contains="erased").count() == 2
    for row in WaitingRow.objects.all():
        nurse.post(reverse("outreach_discard", args=[row.pk]))
    assert send(nurse, *unsent) == ["repeat", "repeat"]
    assert not WaitingRow.objects.exists()
    assert Screening.objects.count() == 1


def test_a_wrong_clock_is_corrected_where_it_can_be_and_otherwise_asked_about(
    nurse, device, clinic
):
    a_year_slow = time.time() - 365 * DAY
    assert send(nurse, device.seal(a_year_slow - 2 * DAY), now=a_year_slow) == ["stored"]
    assert Screening.objects.get().date == clinic.today() - timedelta(days=2)
    other = {"name": "Li Qiang", "national_id": resident_id(2), "specimen_id": "T-2"}
    assert send(nurse, device.seal(a_year_slow, **other)) == ["held"]
    assert not opened(nurse, "outreach_held", WaitingRow.objects.get().pk).get("screening_date")


@given(st.floats(0, 30 * DAY), st.floats(0, 30 * DAY), st.floats(-1e9, 1e12), st.booleans())
def test_a_clock_that_is_steadily_wrong_never_gives_another_day(before, after, error, is_fixed):
    issued = 1.8e9
    visit = issued + before
    now = visit + after
    found = time_of_visit(visit + error, issued, now, now + error * (not is_fixed), UTC)
    assert found is None or issued - 1 <= found.timestamp() <= now + 1
    if found and not is_fixed:
        assert abs(found.timestamp() - visit) <= 601


@pytest.mark.parametrize("lost", ["secret key", "stored key", "both"])
def test_entries_open_unless_both_keys_are_lost(lost, nurse, device, settings, clinic):
    entry, secret_key = device.seal(), settings.SECRET_KEY
    if lost != "secret key":
        SealingKey.objects.all().delete()
    if lost != "stored key":
        settings.SECRET_KEY = "another"
    assert send(colleague("nurse", clinic), entry) == ["unreadable" if lost == "both" else "stored"]
    settings.SECRET_KEY = secret_key
    assert send(colleague("nurse", clinic), entry) == ["stored" if lost == "both" else "repeat"]


def test_a_damaged_entry_does_not_stop_the_others(nurse, device):
    entry = device.seal()
    assert send(nurse, "", "AAAA", entry[:-8], entry) == [*["unreadable"] * 3, "stored"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,age\n", "not a whole outreach file"),
        (parcel("AAAA")[:-3], "not a whole outreach file"),
        (parcel("not base64"), "not a whole outreach file"),
        ('{"x":' + "[" * 100_000, "not a whole outreach file"),
        (b"\xff\xfe{\0", "not a whole outreach file"),
        (parcel(*["AAAA"] * 1001), "at most 1,000 entries"),
    ],
    ids=range(6),
)
def test_another_file_is_refused_in_plain_words(nurse, text, message):
    assert message in errors(upload(nurse, text))["file"]


@pytest.mark.parametrize("by_number", [True, False])
def test_an_erased_person_with_no_resident_id_is_recognised(nurse, device, clinic, by_number):
    person = enrol(clinic, name="Li Qiang", birth_date="" if by_number else "1970-06-15")
    who = NAMESAKE | {"name": "Li Qiang", "national_id": person.number if by_number else ""}
    entry = device.seal(**who)
    people.erase(SYSTEM, person)
    assert send(nurse, entry) == ["held"]
    row = WaitingRow.objects.get(reason__contains="erased")
    nurse.post(reverse("outreach_discard", args=[row.pk]))
    assert not WaitingRow.objects.exists()


@pytest.mark.parametrize(("chosen", "stored"), [("", "zh-hans"), ("en", "en")])
def test_a_new_patient_gets_the_language_of_the_page(nurse, device, chosen, stored):
    send(nurse, device.seal(page_in="zh-hans", language=chosen))
    assert Screening.objects.get().patient.language == stored

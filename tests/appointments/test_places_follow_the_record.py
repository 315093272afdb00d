"""Whatever ends or moves a booking frees or carries its place. None comes back to a taken one."""

import csv
from contextlib import suppress
from random import Random

import pytest
from django.core.management import call_command
from django.urls import reverse

from gcscreen.appointments.queries import Diary
from gcscreen.appointments.services.booking import unbook
from gcscreen.appointments.services.together import book_list
from gcscreen.clinics.access import Can
from gcscreen.exchange.models import Import
from gcscreen.followup import services
from gcscreen.followup.together import editing_each, open_each
from gcscreen.screening.counts.rebuild import counts_are_right, recount
from gcscreen.screening.domain.entries.person import Consent
from gcscreen.screening.models import Entry, Screening
from gcscreen.screening.services.bulk import staged
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity import transfer
from gcscreen.screening.services.identity.erase import erase
from gcscreen.screening.services.identity.merge import merge
from gcscreen.screening.services.identity.move_screening import move_screening
from gcscreen.screening.services.submit import submit
from gcscreen.screening.services.undo import undo
from scoring.problems import Problem
from tests.appointments.diaries import booked, free, fresh, in_days, referred, when
from tests.forms import save
from tests.people import SYSTEM, P, follow, screen

ON = {"on": "2026-04-05"}
ALL, BUT_THE_FIRST = ["08:00", "08:20", "08:40"], ["08:20", "08:40"]
SCOPED = P | {"g17": "9", "name": "", "gastroscopy_date": "2026-04-10", "finding": "gastric_polyp"}


@pytest.mark.parametrize(
    "entry",
    [
        *(("closure", ON | {"reason": why}) for why in ("died", "moved", "in_error")),
        *(("referral", ON | {"status": status}) for status in ("cancelled", "declined")),
        ("consent", ON | {"given": False}),
        ("decision", ON | {"refer": False}),
        ("gastroscopy", ON | {"seen": ["normal_or_non_atrophic"], "biopsies": []}),
        ("unbooking", ON | {"why": "asked"}),
        ("hand_back", ON),
    ],
)
def test_an_ending_frees_the_place(unit, entry):
    screening = booked(unit, "1")
    assert free(unit) == BUT_THE_FIRST
    follow(screening, entry)
    assert (free(unit), fresh(screening).appointment) == (ALL, None)


def test_undoing_the_import_of_a_booked_patient_keeps_the_place_for_a_clinician(sign_in, unit):
    values = P | {"patient_id": "1", "g17": "9"}
    submit(SYSTEM, [Change(unit.pk, values)], import_id=5)
    screening = Screening.objects.get()
    follow(screening, ("decision", ON | {"refer": True}))
    book_list(SYSTEM, [screening.pk])
    assert undo(SYSTEM, 5) == {"kept": 1}
    assert (when(screening), free(unit), fresh(screening).changed) == (
        (1, "08:00"),
        BUT_THE_FIRST,
        True,
    )
    day_list = sign_in("nurse").get(reverse("day_list", args=[unit.pk, in_days(unit, 1)]))
    assert "Changed" in day_list.text


def test_an_erasure_frees_it(unit):
    erase(SYSTEM, booked(unit, "1").patient_id)
    assert free(unit) == ALL


def test_a_decision_for_another_unit_frees_it_and_the_patient_is_told(unit, other_clinic):
    screening = booked(unit, "1")
    follow(screening, ("told", ON | {"how": "phone"}), ("decision", ON | {"refer": True}))
    assert when(screening) == (1, "08:00")
    follow(screening, ("decision", ON | {"refer": True, "unit": other_clinic.pk}))
    row = fresh(screening)
    assert (free(unit), row.step, row.to_tell) == (ALL, "to_book", "appointment")


def test_a_transfer_carries_it(unit, other_clinic):
    screening = booked(unit, "1")
    transfer.offer(SYSTEM, [screening.patient_id], other_clinic, "")
    assert (when(screening), fresh(screening).unit, free(unit)) == ((1, "08:00"), unit, ALL[1:])


@pytest.mark.parametrize("day", ["2026-03-31", "2025-01-01"])
def test_a_merge_carries_it(unit, day):
    kept = screen(unit, patient_id="kept", screening_date=day)
    merge(SYSTEM, kept.patient_id, booked(unit, "1").patient_id, "")
    row = Screening.objects.get(room=1)
    assert (row.patient_id, when(row), free(unit)) == (kept.patient_id, (1, "08:00"), ALL[1:])


def test_a_merge_of_two_bookings_for_one_visit_keeps_one(unit):
    merge(SYSTEM, booked(unit, "1").patient_id, booked(unit, "2").patient_id, "")
    assert (len(free(unit)), Screening.objects.get().step) == (2, "booked")


def test_a_move_carries_it_to_someone_who_has_yet_to_be_told(unit):
    right, wrong = screen(unit, patient_id="2", screening_date="2025-01-01"), booked(unit, "1")
    follow(wrong, ("told", ON | {"how": "phone"}))
    move_screening(SYSTEM, wrong.pk, wrong.patient_id, right.patient_id, "")
    assert (when(wrong), fresh(wrong).to_tell, free(unit)) == ((1, "08:00"), "appointment", ALL[1:])


def close_and_reopen(doctor, screening):
    save(doctor, "close", screening, closure="moved")
    yield
    save(doctor, "reopen", screening)


def withdraw_and_agree(doctor, screening):
    follow(screening, ("consent", ON | {"given": False}))
    yield
    follow(screening, ("consent", ON | {"given": True}))


def scope_and_retract(doctor, screening):
    follow(screening, ("gastroscopy", ON | {"seen": ["normal_or_non_atrophic"], "biopsies": []}))
    yield
    save(doctor, "retract", screening, entry=Entry.objects.get(kind="gastroscopy").pk, reason="No")


def import_and_undo(doctor, screening):
    """Whoever took the place meanwhile is in the same import."""
    second = referred(screening.clinic, "2")
    changes = [
        Change(
            screening.clinic_id,
            {name: text for name, text in SCOPED.items() if text} | {"patient_id": "1"},
        ),
        Change(
            second.clinic_id,
            P | {"patient_id": "2", "name": "Name 2", "g17": "9", "smoking": "yes"},
        ),
    ]
    with staged(SYSTEM, changes, 77) as work, work.publish():
        pass
    yield
    undo(SYSTEM, 77)


@pytest.mark.parametrize("is_taken", [False, True])
@pytest.mark.parametrize(
    "story", [close_and_reopen, withdraw_and_agree, scope_and_retract, import_and_undo]
)
def test_a_booking_comes_back_only_to_a_free_place(sign_in, unit, story, is_taken):
    first = booked(unit, "1")
    steps = story(sign_in("clinician"), first)
    next(steps)
    assert free(unit) == ALL
    holder = booked(unit, "2") if is_taken else first
    next(steps, None)
    assert (when(holder), free(unit)) == ((1, "08:00"), BUT_THE_FIRST)
    if is_taken:
        assert (fresh(first).step, fresh(first).to_tell) == ("to_book", "appointment")
    assert counts_are_right()


@pytest.mark.django_db(transaction=True)
def test_a_place_taken_while_an_import_brings_its_booking_back_blocks_nothing(unit):
    first = booked(unit, "1")
    follow(first, ("consent", ON | {"given": False}))
    agrees = {"patient_id": "1", "name": "Name 1", "screening_date": "2026-06-01", "consent": "yes"}
    with staged(SYSTEM, [Change(unit.pk, P | agrees)], 77) as work:
        second = booked(unit, "2")
        with work.publish():
            pass
    assert (when(second), fresh(first).step) == ((1, "08:00"), "to_book")


@pytest.mark.django_db(transaction=True)
def test_recount_restores_a_place_unless_it_has_been_given_away(unit):
    first, second = booked(unit, "1"), booked(unit, "2")
    Screening.objects.update(appointment=None, appointment_time=None, room=None)
    third = booked(unit, "3")
    recount(mend=True)
    assert [when(each) for each in (first, second, third)] == [None, (1, "08:20"), (1, "08:00")]
    assert counts_are_right()


def test_an_export_carries_the_time_and_takes_nobodys_place(sign_in, unit, import_file, tmp_path):
    first, path = booked(unit, "1"), tmp_path / "out.csv"
    call_command("export_file", str(path), "--identified")
    (row,) = csv.DictReader(path.open(encoding="utf-8-sig"))
    assert (row["due_date"], row["appointment_time"]) == (str(in_days(unit, 1)), "08:00")
    entries = Entry.objects.count()
    assert not import_file(path=path).failed
    assert (Entry.objects.count(), fresh(first).room) == (entries, 1)

    history = row["history"].replace('"patient_id":"1"', '"patient_id":"9"')
    assert not import_file(row | {"patient_id": "9", "name": "Other", "history": history}).failed
    copy = Screening.objects.get(patient__code="9")
    assert (when(copy), copy.room, fresh(first).room) == ((1, "08:00"), None, 1)
    assert Diary.of(unit).displaced() == [copy.pk]
    assert "lost their place" in sign_in("nurse").get(reverse("home")).text
    undo(SYSTEM, Import.objects.latest("id").pk)
    assert (Diary.of(unit).displaced(), when(first)) == ([], (1, "08:00"))


@pytest.mark.parametrize("seed", range(2))
def test_in_any_order_nobody_shares_a_place_and_none_is_held_for_nobody(unit, seed):
    random, people = Random(seed), [referred(unit, code) for code in "1234"]
    acts = [
        lambda each: services.close(each, "", closure="moved", by_clinician=True),
        lambda each: services.reopen(each, ""),
        lambda each: unbook(each, ""),
        lambda each: each.patient.entries.add(
            Consent(on=each.today, given=each.patient.has_withdrawn)
        ),
    ]
    ids = [each.pk for each in people]
    for _turn in range(25):
        book_list(SYSTEM, random.sample(ids, 2))
        with editing_each(SYSTEM, random.sample(ids, 2), Can.CONTACT) as followups:
            for each in followups:
                with suppress(Problem):
                    random.choice(acts)(each)
        promised = [each.booking for each in open_each(SYSTEM, ids, Can.VIEW) if each.booking]
        held = Screening.objects.filter(room=1).values_list("appointment", "appointment_time")
        assert sorted((each.appointment, each.time) for each in promised) == sorted(set(held))

"""Booking one patient, and a list of them."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, time
from threading import Barrier

import pytest
from django.db import IntegrityError, connection, transaction
from django.urls import reverse
from django.utils import timezone

from gcscreen.appointments.models import Policy
from gcscreen.appointments.queries import capacities
from gcscreen.appointments.services.together import book_list
from gcscreen.clinics.models import Clinic
from gcscreen.screening.models import Screening
from tests.appointments.diaries import (
    booked,
    free,
    fresh,
    in_days,
    open_diary,
    place,
    referred,
    when,
)
from tests.forms import errors, opened, save, send
from tests.people import SYSTEM, follow


@pytest.mark.django_db(transaction=True)
def test_50_bookings_at_once_for_10_places_give_exactly_10(clinic):
    # A session that falls once in the weeks on offer.
    day = in_days(clinic, 7 * 26 - 1)
    open_diary(clinic, [day.weekday()], end=time(9, 40), rooms=2)
    waiting, barrier = [referred(clinic, f"{number}").pk for number in range(50)], Barrier(50)

    def book(screening_id):
        barrier.wait(60)
        try:
            return book_list(SYSTEM, [screening_id], day)[0].slot
        finally:
            connection.close()

    with ThreadPoolExecutor(50) as pool:
        given = [slot for slot in pool.map(book, waiting) if slot]
    held = Screening.objects.filter(step="booked").values_list("appointment_time", "room")
    assert len(given) == len(set(given)) == len(held) == len(set(held)) == 10
    assert Screening.objects.filter(step="to_book").count() == 40


def test_the_database_itself_refuses_two_in_one_place(unit):
    first, second = booked(unit, "1"), booked(unit, "2")
    with pytest.raises(IntegrityError), transaction.atomic():
        Screening.objects.filter(pk=second.pk).update(appointment_time=first.appointment_time)


def test_a_place_that_was_taken_after_the_page_opened_is_refused(sign_in, unit):
    nurse, slow = sign_in("nurse"), referred(unit, "slow")
    booked(unit, "quick")
    refused = send(nurse, "book", slow, place=place(unit, 1, "08:00"))
    assert errors(refused) == {"place": "That place is no longer free. Choose another."}
    assert place(unit, 1, "08:00") not in refused.text
    assert when(save(nurse, "book", slow, place=place(unit, 1, "08:20"))) == (1, "08:20")
    assert when(save(nurse, "book", slow, place=place(unit, 2, "08:40"))) == (2, "08:40")
    assert free(unit) == ["08:20", "08:40"]


@pytest.mark.parametrize("sent", ["", "soon", "0001-01-01T08:00", "9999-12-31T08:00", "1T08:10"])
def test_only_a_place_on_offer_can_be_booked(sign_in, unit, sent):
    sent = place(unit, 1, "08:10") if sent == "1T08:10" else sent
    assert "place" in errors(send(sign_in("nurse"), "book", referred(unit, "1"), place=sent))


def test_a_referring_clinic_sees_only_what_is_free(sign_in, unit, other_clinic):
    booked(unit, "secret")
    nurse, theirs = sign_in("nurse", other_clinic), referred(other_clinic, "2", unit)
    page = nurse.get(reverse("book", args=[theirs.pk]), {"from": in_days(unit, 1), "extra": 1}).text
    assert place(unit, 1, "08:20") in page
    assert place(unit, 1, "08:00") not in page and "secret" not in page
    assert "place" in errors(
        send(nurse, "book", theirs, appointment=in_days(unit, 1), time="13:00")
    )
    assert nurse.get(reverse("day_list", args=[unit.pk, in_days(unit, 1)])).status_code == 404
    assert save(nurse, "book", theirs, place=place(unit, 1, "08:20")).unit == unit
    assert free(unit) == ["08:40"]


def test_a_unit_with_no_diary_takes_a_typed_date_and_time(sign_in, unit, other_clinic):
    nurse, screening = sign_in("nurse"), booked(unit, "1")
    url = reverse("book", args=[screening.pk], query={"unit": other_clinic.pk})
    typed = {"appointment": in_days(unit, 3), "time": "14:05", "unit": other_clinic.pk}
    assert nurse.post(url, opened(nurse, "book", screening.pk) | typed).status_code == 302
    assert (when(screening), fresh(screening).unit) == ((3, "14:05"), other_clinic)
    assert free(unit) == ["08:00", "08:20", "08:40"]


def test_the_units_own_staff_add_an_extra_only_outside_the_sessions(sign_in, unit):
    nurse, screening = sign_in("nurse"), referred(unit, "1")
    url = reverse("book", args=[screening.pk], query={"extra": 1})
    typed = opened(nurse, "book", screening.pk) | {"appointment": in_days(unit, 1), "unit": unit.pk}
    for at in ("", "08:10"):
        assert "time" in errors(nurse.post(url, typed | {"time": at}))
    nurse.post(url, typed | {"time": "09:00"})
    assert (when(screening), len(free(unit))) == ((1, "09:00"), 3)


def test_bookings_from_before_the_diary_count_against_its_day(unit):
    typed = {"on": "2026-04-03", "status": "booked", "appointment": str(in_days(unit, 1))}
    follow(referred(unit, "no time"), ("referral", typed))
    assert free(unit) == ["08:00", "08:20"]
    follow(referred(unit, "a time"), ("referral", typed | {"time": "08:10:00"}))
    assert free(unit) == ["08:20"]


def test_kept_places_go_only_to_urgent_patients_until_they_are_released(clinic):
    unit = open_diary(clinic, urgent_places=1)
    assert [free(unit), free(unit, is_urgent=True)[-1]] == [["08:00", "08:20"], "08:40"]
    policy = Policy.objects.create(unit=unit, release_days=1)
    assert [free(unit, 1)[-1], free(unit, 2)[-1]] == ["08:40", "08:20"]
    policy.delete()
    ordinary = [booked(unit, code) for code in "123"]
    assert list(map(when, ordinary)) == [(1, "08:00"), (1, "08:20"), (2, "08:00")]
    assert when(booked(unit, "urgent", days=9, symptoms="dysphagia")) == (1, "08:40")


def test_times_are_the_units(clinic, monkeypatch):
    """00:10 UTC is 08:10 in Shanghai, and still the day before in Honolulu."""
    monkeypatch.setattr(
        "django.utils.timezone.now", lambda: datetime(2027, 3, 2, 0, 10, tzinfo=UTC)
    )
    unit = open_diary(clinic)
    far = Clinic.objects.create(code="F", name="Far", time_zone="Pacific/Honolulu")
    with timezone.override(far.time_zone):
        assert free(unit, 0) == ["08:20", "08:40"]
        (offer,) = book_list(SYSTEM, [referred(far, "1", unit).pk])
    assert offer.slot.key == "2027-03-03T08:00"


def test_a_list_is_booked_by_urgency_and_names_whoever_changed(sign_in, unit, other_clinic):
    people = {code: referred(unit, code) for code in ("plain", "corrected", "dead")}
    people["high"] = referred(unit, "high", birth_date="1955-01-01", pg1="20", hp_igg="90")
    people["urgent"] = referred(unit, "urgent", symptoms="dysphagia")
    people["elsewhere"] = referred(unit, "elsewhere", other_clinic)
    strangers = referred(other_clinic, "stranger", unit=None)
    nurse = sign_in("nurse")
    shown = nurse.get(reverse("worklist", args=["to_book"])).context["shown_at"]
    ticked = {"chosen": [each.pk for each in (*people.values(), strangers)], "shown_at": shown}
    assert "Book these: 5" in nurse.post(reverse("book_together"), ticked).text
    assert not Screening.objects.filter(step="booked").exists()

    follow(people["dead"], ("closure", {"on": "2026-04-05", "reason": "died"}))
    follow(people["corrected"], ("decision", {"on": "2026-04-05", "refer": True}))
    page = nurse.post(reverse("book_together"), ticked | {"book": ""}, follow=True).text
    assert "the record has changed: Name corrected (corrected)" in page
    assert "is needed now: Name dead (dead)" in page
    assert "keeps no diary: Name elsewhere (elsewhere)" in page
    assert "stranger" not in page
    expected = {"urgent": (1, "08:00"), "high": (1, "08:20"), "plain": (1, "08:40")}
    for again in ({}, {"from": "another tab"}):
        nurse.post(reverse("book_together"), ticked | {"book": ""} | again)
        assert {code: when(each) for code, each in people.items() if when(each)} == expected
    assert {fresh(people[code]).to_tell for code in expected} == {"appointment"}


def test_booked_is_in_time_order(sign_in, unit):
    nurse, urgent = sign_in("nurse"), referred(unit, "urgent", symptoms="dysphagia")
    save(nurse, "book", urgent, place=place(unit, 1, "08:40"))
    order = [booked(unit, "1").pk, booked(unit, "2").pk, urgent.pk, booked(unit, "3").pk]
    page = nurse.get(reverse("worklist", args=["booked"]))
    assert [row.id for row in page.context["rows"]] == order
    assert "08:40" in page.text


def test_the_wait_for_the_next_free_place(clinic, other_clinic):
    unit = open_diary(clinic, [in_days(clinic, 2).weekday()], end=time(8, 20))
    booked(unit, "1")
    assert capacities([unit, other_clinic]) == {unit.pk: (in_days(unit, 9), 9, 1)}

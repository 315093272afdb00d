"""Sessions, closed days and the day list."""

from datetime import date, time, timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from gcscreen.appointments.domain import Booking, Day
from gcscreen.appointments.models import Closure, Session
from gcscreen.appointments.queries import Diary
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
from tests.forms import errors, opened, save
from tests.people import LOW, follow

MORNING = {"start": "08:00", "end": "09:00", "minutes": 20, "rooms": 1, "urgent_places": 0}


def test_a_session_is_added_on_several_days_with_the_guidelines_slot(sign_in, clinic):
    manager, url = sign_in("manager"), reverse("new_session", args=[open_diary(clinic, []).pk])
    assert opened(manager, "new_session", clinic.pk)["minutes"] == 20
    manager.post(url, MORNING | {"weekdays": [0, 2], "end": "09:10", "rooms": 2})
    assert Diary.of(clinic).places_a_week == 2 * 3 * 2
    for field, typed in [
        ("start", {"start": "08:40", "end": "10:00"}),
        ("end", {"end": "08:00"}),
        ("minutes", {"minutes": 61}),
        ("minutes", {"minutes": 0}),
        ("urgent_places", {"urgent_places": 4}),
        ("weekdays", {"weekdays": []}),
    ]:
        assert list(errors(manager.post(url, MORNING | {"weekdays": [2]} | typed))) == [field]


def test_changing_a_session_drops_nobody(sign_in, unit):
    manager, people = sign_in("manager"), [booked(unit, code, days=2) for code in "123"]
    session = Session.objects.get(weekday=in_days(unit, 2).weekday())
    url, rebook = reverse("session", args=[unit.pk, session.pk]), reverse("rebook", args=[unit.pk])
    assert manager.post(url, MORNING | {"minutes": 30}).url == rebook
    assert list(map(when, people)) == [(2, "08:00"), (2, "08:20"), (2, "08:40")]
    assert (free(unit, 2), Diary.of(unit).displaced()) == ([], [people[1].pk])

    assert manager.post(url, {"remove": ""}).url == rebook
    ids = manager.get(rebook).context["ids"]
    manager.post(rebook, {"everyone": " ".join(map(str, ids))})
    assert list(map(when, people)) == [(3, "08:00"), (3, "08:20"), (3, "08:40")]


def test_removing_the_last_session_drops_nobody(clinic):
    screening = booked(open_diary(clinic), "1")
    Session.objects.all().delete()
    assert Diary.of(clinic).displaced() == [screening.pk]


def test_a_cancelled_session_is_rebooked_and_its_people_are_to_be_told(sign_in, unit, other_clinic):
    nurse, url = sign_in("nurse"), reverse("close_diary", args=[unit.pk])
    ours, theirs = booked(unit, "1", days=3), booked(other_clinic, "2", days=3, unit=unit)
    for each in (ours, theirs):
        follow(each, ("told", {"on": "2026-04-05", "how": "phone"}))
    session = {"first": in_days(unit, 3), "start": "08:00", "end": "09:00"}
    seen = session | {"everyone": " ".join(map(str, nurse.get(url, session).context["ids"]))}
    late = booked(unit, "late", days=3)
    assert "Name late" in nurse.post(url, seen).text
    assert not Closure.objects.exists()

    seen["everyone"] += f" {late.pk}"
    page = nurse.post(url, seen, follow=True)
    assert list(map(when, (ours, theirs, late))) == [(4, "08:00"), (4, "08:20"), (4, "08:40")]
    assert len(page.context["rows"]) == 3 and "New appointment" in page.text
    assert "Name 2" in sign_in("nurse", other_clinic).get(reverse("results_to_give")).text
    assert free(unit, 3) == []
    sign_in("nurse").post(reverse("open_diary", args=[unit.pk, Closure.objects.get().pk]))
    assert len(free(unit, 3)) == 3


def test_with_no_place_left_they_go_back_to_be_booked(sign_in, unit):
    screening, nurse = booked(unit, "1"), sign_in("nurse")
    year = {"first": in_days(unit, 1), "last": in_days(unit, 300), "everyone": screening.pk}
    page = nurse.post(reverse("close_diary", args=[unit.pk]), year, follow=True).text
    assert "no free place: Name 1 (1)" in page
    assert (fresh(screening).step, fresh(screening).to_tell) == ("to_book", "appointment")
    assert "has been cancelled" in nurse.get(reverse("result_sheet", args=[screening.pk])).text


@pytest.mark.parametrize(
    ("field", "typed"),
    [("first", {"first": -1}), ("last", {"last": 0}), ("last", {"last": 400}), ("end", {})],
)
def test_a_closure_is_checked(sign_in, unit, field, typed):
    days = {name: in_days(unit, ahead) for name, ahead in ({"first": 1} | typed).items()}
    times = {} if typed else {"start": "10:00", "end": "09:00"}
    sent = sign_in("nurse").post(reverse("close_diary", args=[unit.pk]), days | times)
    assert list(errors(sent)) == [field]


def test_the_day_list_takes_arrivals_and_a_missed_one_is_offered_a_new_time(
    sign_in, unit, monkeypatch
):
    first, second, day = booked(unit, "1"), booked(unit, "2"), in_days(unit, 1)

    def tap(screening, status):
        url = reverse("attendance", args=[unit.pk, day, screening.pk])
        page = nurse.post(url, {"status": status}, follow=True)
        return [line.status for line in page.context["lines"] if line.row]

    nurse = sign_in("nurse")
    assert tap(first, "attended") == ["booked", "booked"]
    tomorrow = timezone.now() + timedelta(1)
    monkeypatch.setattr("django.utils.timezone.now", lambda: tomorrow)
    nurse = sign_in("nurse")
    assert tap(first, "attended") == tap(first, "attended") == ["attended", "booked"]
    assert tap(first, "missed") == ["missed", "booked"]
    assert tap(first, "booked") == ["booked", "booked"]
    follow(first, ("gastroscopy", {"on": day, "seen": ["normal_or_non_atrophic"], "biopsies": []}))
    assert tap(second, "missed") == tap(first, "missed") == ["scoped", "missed"]
    assert when(save(nurse, "book", second, place=place(unit, 1, "08:40"))) == (1, "08:40")
    assert tap(second, "attended") == ["scoped"]
    assert fresh(second).step == "booked"


def test_the_day_list_says_why_someone_with_a_low_score_comes(sign_in, unit):
    booked(unit, "medium"), booked(unit, "low", **LOW)
    page = sign_in("nurse").get(reverse("day_list", args=[unit.pk, in_days(unit, 1)]))
    assert page.text.count("Referred on a clinician") == 1


def test_an_appointment_can_be_cancelled_without_ending_the_referral(sign_in, unit):
    row = save(sign_in("nurse"), "unbook", booked(unit, "1"))
    assert (row.step, row.to_tell, len(free(unit))) == ("to_book", None, 3)


def test_turning_the_diary_off_keeps_its_bookings(sign_in, unit):
    screening, manager = booked(unit, "1"), sign_in("manager")
    manager.post(reverse("clinic_features", args=[unit.pk]), {"off": "keeps_diary"})
    assert "08:00" in manager.get(reverse("worklist", args=["booked"])).text
    assert (
        "appointment"
        in manager.get(reverse("book", args=[referred(unit, "2").pk])).context["form"].fields
    )
    assert when(screening) == (1, "08:00")


TIMES = st.builds(time, st.integers(7, 10), st.sampled_from([0, 10, 20, 30, 40]))


@given(
    st.sampled_from([10, 20, 25]),
    st.integers(1, 2),
    st.sets(st.tuples(TIMES, st.integers(1, 3)), max_size=8),
    st.lists(st.none() | TIMES, max_size=8),
)
def test_no_place_is_free_that_the_database_would_refuse(minutes, rooms, held, typed):
    monday = date(2027, 1, 4)
    session = Session(weekday=0, start=time(8), end=time(10), minutes=minutes, rooms=rooms)
    places = [*sorted(held), *((at, None) for at in typed)]
    bookings = [Booking(id, *each) for id, each in enumerate(places)]
    day = Day(monday, [session], [], bookings)
    assert not held & {(slot.time, slot.room) for slot in day.free}
    assert len(set(day.taken.values())) == len(day.taken) == session.size - len(day.free)
    assert {each for each in bookings if each.room} <= {*day.taken.values(), *day.displaced}

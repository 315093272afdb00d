"""Nobody comes for an appointment that has ended, or misses one that has come back."""

from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from gcscreen.screening.models import Entry
from tests.appointments.diaries import booked, fresh
from tests.forms import save
from tests.people import follow

ON = {"on": "2026-04-05"}
TOLD = "told", ON | {"how": "phone"}
TEXTED = "text_sent", ON | {"about": "appointment"}
CANCELLED = "referral", ON | {"status": "cancelled"}
MOVED_AWAY = "closure", ON | {"reason": "moved"}


def retract(screening, kind):
    entry = Entry.objects.filter(kind=kind).latest("pk")
    follow(screening, ("retraction", {"entry": entry.pk}))


@pytest.mark.parametrize(
    ("heard", "ending"),
    [
        (TOLD, CANCELLED),
        (TOLD, MOVED_AWAY),
        (TOLD, ("unbooking", ON | {"why": "asked"})),
        (TEXTED, ("closure", ON | {"reason": "in_error"})),
        (("letter_sent", ON | {"letter": "appointment"}), CANCELLED),
    ],
)
def test_whoever_heard_the_time_is_listed_until_told(sign_in, unit, heard, ending):
    nurse, screening = sign_in("nurse"), booked(unit, "1")
    follow(screening, heard, ending)
    assert "Appointment cancelled" in nurse.get(reverse("results_to_give")).text
    assert "Appointment cancelled" in nurse.get(reverse("tell", args=[screening.pk])).text
    save(nurse, "tell", screening, how="phone")
    assert fresh(screening).to_tell is None


@pytest.mark.parametrize(
    "entries",
    [
        [CANCELLED],
        [TOLD, ("referral", ON | {"status": "declined"})],
        [TOLD, ("closure", ON | {"reason": "died"})],
        [TOLD, ("consent", ON | {"given": False})],
    ],
)
def test_nobody_is_called_who_never_heard_or_knows_or_may_not_be_called(unit, entries):
    screening = booked(unit, "1")
    follow(screening, *entries)
    assert fresh(screening).to_tell is None


def test_a_text_marked_as_sent_after_the_cancellation_still_counts(unit):
    screening = booked(unit, "1")
    follow(screening, CANCELLED, TEXTED)
    assert fresh(screening).to_tell == "appointment"


def test_an_ending_after_the_day_is_no_news(unit, monkeypatch):
    screening, later = booked(unit, "1"), timezone.now() + timedelta(3)
    follow(screening, TOLD)
    monkeypatch.setattr(timezone, "now", lambda: later)
    follow(screening, MOVED_AWAY)
    assert fresh(screening).to_tell is None


def test_a_retraction_that_ends_a_booking_or_brings_it_back_is_told(unit):
    screening = booked(unit, "1")
    follow(screening, TOLD, MOVED_AWAY, TOLD)
    retract(screening, "closure")
    assert (fresh(screening).step, fresh(screening).to_tell) == ("booked", "appointment")
    follow(screening, TOLD)
    assert fresh(screening).to_tell is None
    retract(screening, "referral")
    assert (fresh(screening).step, fresh(screening).to_tell) == ("to_book", "appointment")


def test_the_sheet_of_someone_no_longer_referred_promises_no_other_time(sign_in, unit):
    screening = booked(unit, "1")
    follow(screening, TEXTED, ("decision", ON | {"refer": False, "must_be_told": True}))
    sheet = sign_in("nurse").get(reverse("result_sheet", args=[screening.pk])).text
    assert "Your appointment has been cancelled.</p>" in sheet

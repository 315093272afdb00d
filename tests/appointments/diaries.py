"""A unit with a diary, and patients who wait for it."""

from datetime import time, timedelta

from gcscreen.appointments.models import Session
from gcscreen.appointments.queries import Diary
from gcscreen.appointments.services.together import book_list
from gcscreen.clinics.models import Clinic
from gcscreen.screening.models import Screening
from tests.people import SYSTEM, follow, screen


def open_diary(unit, weekdays=range(7), start=time(8), end=time(9), **session):
    """By default, three places every day: 08:00, 08:20 and 08:40."""
    Clinic.objects.filter(pk=unit.pk).update(keeps_diary=True)
    unit.keeps_diary = True
    for weekday in weekdays:
        Session.objects.create(unit=unit, weekday=weekday, start=start, end=end, **session)
    return unit


def in_days(unit, days):
    return unit.today() + timedelta(days)


def referred(clinic, code, unit=None, **values):
    screening = screen(clinic, **{"patient_id": code, "name": f"Name {code}", "g17": "9"} | values)
    where = {"unit": unit.pk} if unit else {}
    follow(screening, ("decision", {"on": "2026-04-02", "refer": True} | where))
    return fresh(screening)


def booked(clinic, code, days=1, **values):
    """In the first free place that many days ahead."""
    screening = referred(clinic, code, **values)
    (offer,) = book_list(SYSTEM, [screening.pk], in_days(clinic, days))
    assert offer.slot, offer.why_not
    return fresh(screening)


def fresh(screening):
    return Screening.objects.get(pk=screening.pk)


def when(screening):
    """Days ahead and the time, such as (1, "08:00"), while it is booked."""
    row = fresh(screening)
    if row.step != "booked":
        return None
    at = row.appointment_time and f"{row.appointment_time:%H:%M}"
    return (row.appointment - row.clinic.today()).days, at


def free(unit, days=1, is_urgent=False):
    slots = Diary.of(Clinic.objects.get(pk=unit.pk)).free_on(in_days(unit, days), is_urgent)
    return [f"{slot.time:%H:%M}" for slot in slots]


def place(unit, days, at):
    return f"{in_days(unit, days)}T{at}"

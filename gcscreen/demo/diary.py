"""Synthetic diaries for the first units, and results that nobody has given yet."""

from datetime import date, time, timedelta

from more_itertools import map_reduce
from msgspec.structs import replace

from gcscreen.appointments.models import Closure, Session
from gcscreen.appointments.queries import Diary, appointments_at
from gcscreen.appointments.services.booking import take
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.followup.models import Stationery
from gcscreen.followup.together import editing_each
from gcscreen.screening.domain.entries.decisions import Decision
from gcscreen.screening.services.changes import Noted

UNITS = 3
# So that today's list has arrivals to take.
HERE_TODAY = 4
UNTOLD_FOR = timedelta(days=7)
# After the last appointment that a story makes.
CLOSED_AFTER = timedelta(days=38)


def not_told_yet(entries: tuple[Noted, ...], today: date) -> tuple[Noted, ...]:
    """A story that has only just reached its decision."""
    if len(entries) == 1:
        (noted,) = entries
        if isinstance(noted.content, Decision) and today - noted.content.on < UNTOLD_FOR:
            return (noted._replace(content=replace(noted.content, must_be_told=True)),)
    return entries


def keep_diaries(clinics: list[Clinic]) -> None:
    for unit in clinics[:UNITS]:
        unit.keeps_diary = True
        unit.save(update_fields=["keeps_diary"])
        _set_up(unit)
        _give_places(unit)


def _set_up(unit: Clinic) -> None:
    mornings = (
        Session(weekday=day, start=time(8), end=time(11), urgent_places=1) for day in range(7)
    )
    afternoons = (Session(weekday=day, start=time(14), end=time(16), rooms=2) for day in (1, 3))
    for session in (*mornings, *afternoons):
        session.unit = unit
        session.save()
    closed = unit.today() + CLOSED_AFTER
    Closure.objects.create(unit=unit, first=closed, last=closed + timedelta(1))
    Stationery(
        unit.pk,
        shows_values=True,
        place="Outpatient building, floor 3 (synthetic)",
        preparation_zh="示例文字。内镜中心在此填写自己的检查前准备要求。",
        preparation_en="Sample text. Here the unit writes its own instructions.",
    ).save()


def _give_places(unit: Clinic) -> None:
    """The stories chose only days. Each gets a place on its day, while there is one."""
    diary = Diary.of(unit)
    coming = appointments_at(unit).filter(step="booked", appointment__gte=diary.today)
    with editing_each(Actor.of(None), coming.values_list("id", flat=True), Can.CONTACT) as found:
        by_day = map_reduce(found[HERE_TODAY:], lambda each: each.step.due or diary.today)
        by_day[diary.today] = found[:HERE_TODAY] + by_day.get(diary.today, [])
        for day, booked in by_day.items():
            slots = [slot for slot in diary.day(day).slots if not slot.is_kept]
            for followup, slot in zip(booked, slots, strict=False):
                take(followup, "", diary, slot, must_be_told=False)

"""Units' diaries as they stand, and what is free in them."""

from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import NamedTuple

from django.db.models import QuerySet
from more_itertools import first, map_reduce

from gcscreen.appointments.domain import Booking, Day, Slot
from gcscreen.appointments.models import RELEASE_DAYS, Closure, Policy, Session
from gcscreen.clinics.models import Clinic
from gcscreen.screening.models import AT_UNIT, Screening

# How far ahead places are offered.
WEEKS_AHEAD = 26
_DAYS_READ_AT_ONCE = 35


def appointments_at(unit: Clinic) -> QuerySet[Screening]:
    return Screening.objects.alias(at=AT_UNIT).filter(at=unit.pk, appointment__isnull=False)


class Diary:
    """It reads the bookings when they are first needed, and then remembers them."""

    def __init__(
        self,
        unit: Clinic,
        sessions: list[Session],
        closures: list[Closure],
        release_days: int | None,
    ) -> None:
        self.unit, self.sessions, self.closures = unit, sessions, closures
        self.release_days = release_days
        self.now = unit.now()
        self.today = self.now.date()
        self.last_day = self.today + timedelta(weeks=WEEKS_AHEAD)
        self._bookings: dict[date, list[Booking]] = {}
        self._days: dict[date, Day] = {}

    @classmethod
    def of(cls, unit: Clinic) -> "Diary":
        return cls.of_each([unit])[unit.pk]

    @classmethod
    def of_each(cls, units: Iterable[Clinic]) -> dict[int, "Diary"]:
        """That of a unit which keeps none is empty."""
        units = list(units)
        kept = [unit.pk for unit in units if unit.keeps_diary and unit.has_endoscopy]
        sessions = map_reduce(Session.objects.filter(unit__in=kept), lambda each: each.unit_id)
        closures = map_reduce(Closure.objects.filter(unit__in=kept), lambda each: each.unit_id)
        release = dict(Policy.objects.filter(unit__in=kept).values_list("unit", "release_days"))
        return {
            unit.pk: cls(
                unit,
                sessions.get(unit.pk, []),
                closures.get(unit.pk, []),
                release.get(unit.pk, RELEASE_DAYS),
            )
            for unit in units
        }

    @property
    def is_kept(self) -> bool:
        return bool(self.sessions)

    @property
    def places_a_week(self) -> int:
        return sum(session.size for session in self.sessions)

    def day(self, day: date) -> Day:
        if day not in self._bookings:
            self._read(day, day + timedelta(_DAYS_READ_AT_ONCE))
        if day not in self._days:
            self._days[day] = Day(day, self.sessions, self.closures, self._bookings[day])
        return self._days[day]

    def free_on(self, day: date, is_urgent: bool) -> list[Slot]:
        """What may be offered, earliest first. At any one time, a kept place is used first."""
        if not (self.today <= day <= self.last_day):
            return []
        may_take_kept = is_urgent or self.is_released(day)
        free = (
            slot
            for slot in self.day(day).free
            if (may_take_kept or not slot.is_kept)
            and (day > self.today or slot.time >= self.now.time())
        )
        return sorted(free, key=lambda slot: (slot.time, slot.is_kept != is_urgent))

    def free_from(self, day: date, is_urgent: bool) -> Iterator[list[Slot]]:
        """Each day's, for the days that have any."""
        days = _days(max(day, self.today), self.last_day) if self.is_kept else ()
        return filter(None, (self.free_on(each, is_urgent) for each in days))

    def first_free(self, day: date, is_urgent: bool) -> Slot | None:
        return first((free[0] for free in self.free_from(day, is_urgent)), None)

    def is_released(self, day: date) -> bool:
        return self.release_days is not None and (day - self.today).days <= self.release_days

    def pencil_in(self, slot: Slot, screening_id: int) -> None:
        """So that it is not offered again. Nothing is stored."""
        self._bookings[slot.day].append(Booking(screening_id, slot.time, slot.room))
        self._days.pop(slot.day, None)

    def displaced(self) -> list[int]:
        """The screenings whose appointment cannot be kept as it stands, earliest first."""
        if not (self.unit.keeps_diary and self.unit.has_endoscopy):
            return []
        days = self._read(self.today, date.max)
        return [each.screening_id for day in sorted(days) for each in self.day(day).displaced]

    def displaced_by(self, closure: Closure) -> list[int]:
        """Those who would be displaced on its days."""
        after = self.with_closure(closure)
        days = (after.day(day) for day in _days(closure.first, closure.last))
        return [booking.screening_id for day in days for booking in day.displaced]

    def with_closure(self, closure: Closure) -> "Diary":
        return Diary(self.unit, self.sessions, [*self.closures, closure], self.release_days)

    def _read(self, since: date, until: date) -> list[date]:
        """Returns the days that have bookings."""
        rows = appointments_at(self.unit).filter(appointment__range=(since, until))
        columns = ("appointment", "id", "appointment_time", "room", "step")
        found = map_reduce(rows.values_list(*columns), lambda row: row[0], self._booking)
        for day in (*found, *_days(since, min(until, since + timedelta(_DAYS_READ_AT_ONCE)))):
            self._bookings.setdefault(day, found.get(day, []))
        return list(found)

    def _booking(self, row: tuple) -> Booking:
        day, screening_id, time, room, step = row
        is_expected = step == "booked" or (day > self.today and step not in ("missed", "report"))
        return Booking(screening_id, time, room, is_expected)


def _days(since: date, until: date) -> Iterator[date]:
    return (since + timedelta(number) for number in range((until - since).days + 1))


class Capacity(NamedTuple):
    # For a patient who is not urgent. Both are None if the diary is full.
    next_free: date | None
    wait_days: int | None
    places_a_week: int


def capacities(units: Iterable[Clinic]) -> dict[int, Capacity]:
    """By the ID of each of these units that keeps a diary."""
    found = {}
    for unit_id, diary in Diary.of_each(units).items():
        if diary.is_kept:
            slot = diary.first_free(diary.today, is_urgent=False)
            wait = (slot.day - diary.today).days if slot else None
            found[unit_id] = Capacity(slot.day if slot else None, wait, diary.places_a_week)
    return found

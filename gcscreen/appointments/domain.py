"""One day of a diary: its places, and who has which."""

import datetime
from collections.abc import Iterable, Iterator
from datetime import date, time
from typing import NamedTuple

from gcscreen.appointments.models import Closure, Session


class Slot(NamedTuple):
    """A place for one patient."""

    day: date
    time: time
    room: int
    end: datetime.time
    is_kept: bool  # For urgent patients.

    @property
    def key(self) -> str:
        """What a form sends. Any room will do."""
        return f"{self.day}T{self.time:%H:%M}"


class Booking(NamedTuple):
    screening_id: int
    # One that was typed has no room, and may have no time.
    time: time | None
    room: int | None
    # Otherwise the patient has come, or has missed it.
    is_expected: bool = True


class Day:
    """A booking with a time takes the place of that time. One without takes the day's last."""

    def __init__(
        self,
        day: date,
        sessions: Iterable[Session],
        closures: Iterable[Closure],
        bookings: Iterable[Booking],
    ) -> None:
        self.date = day
        self.sessions = [each for each in sessions if each.weekday == day.weekday()]
        self.closures = [each for each in closures if each.first <= day <= each.last]
        self.bookings = sorted(bookings, key=_in_time_order)
        self.slots = [slot for slot in self._all_slots() if not self._is_cancelled(slot)]
        self.taken: dict[Slot, Booking] = {}
        self._unseated = self._seat()

    @property
    def is_closed(self) -> bool:
        is_emptied = bool(self.closures and self.sessions) and not self.slots
        return is_emptied or any(each.is_all_day for each in self.closures)

    @property
    def open_sessions(self) -> list[Session]:
        starts = [slot.time for slot in self.slots]
        return [each for each in self.sessions if any(each.start <= at < each.end for at in starts)]

    @property
    def has_rooms(self) -> bool:
        return any(slot.room > 1 for slot in self.slots)

    @property
    def free(self) -> list[Slot]:
        return [slot for slot in self.slots if slot not in self.taken]

    @property
    def displaced(self) -> list[Booking]:
        """Those who are expected when the unit is closed, or who have lost their place."""
        return [
            each
            for each in self.bookings
            if each.is_expected
            and (self.is_closed_at(each.time) or (each in self._unseated and self._needs_one(each)))
        ]

    def is_closed_at(self, at: time | None) -> bool:
        if at is None:
            return self.is_closed
        return any(each.start <= at < each.end for each in self.closures)

    def is_in_session(self, at: time) -> bool:
        return any(each.start <= at < each.end for each in self.sessions)

    def _needs_one(self, booking: Booking) -> bool:
        """An extra appointment, outside the sessions, needs no place."""
        return bool(booking.room or (booking.time and self.is_in_session(booking.time)))

    def _all_slots(self) -> Iterator[Slot]:
        for session in self.sessions:
            rooms = range(1, session.rooms + 1)
            places = [(start, room, end) for start, end in session.slots for room in rooms]
            ordinary = len(places) - session.urgent_places
            for number, place in enumerate(places):
                yield Slot(self.date, *place, is_kept=number >= ordinary)

    def _is_cancelled(self, slot: Slot) -> bool:
        return any(each.start < slot.end and slot.time < each.end for each in self.closures)

    def _seat(self) -> set[Booking]:
        """Returns those for whom there is no place."""
        by_key: dict[tuple, Slot] = {(slot.time, slot.room): slot for slot in self.slots}
        others, unseated = [], set()
        for booking in self.bookings:
            if slot := by_key.get((booking.time, booking.room)):
                self.taken[slot] = booking
            else:
                others.append(booking)
        for booking in others:
            if at := booking.time:
                fitting = [slot for slot in self.free if slot.time <= at < slot.end]
            else:
                fitting = self.free[::-1]
            if fitting:
                self.taken[min(fitting, key=lambda slot: slot.is_kept)] = booking
            else:
                unseated.add(booking)
        return unseated


def _in_time_order(booking: Booking) -> tuple:
    return booking.time or time.max, booking.room or 0, booking.screening_id

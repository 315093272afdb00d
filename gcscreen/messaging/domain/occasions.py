"""Which texts a patient's record calls for now."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import groupby
from typing import NamedTuple

from gcscreen.screening.domain.codes import News
from gcscreen.screening.domain.entries.decisions import Acknowledgement, Decision, Referral
from gcscreen.screening.domain.entries.notices import Topic
from gcscreen.screening.domain.pathway import Step, play, steps
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.domain.promises import news_for
from gcscreen.screening.domain.surveillance import Months
from gcscreen.screening.queries.worklists import RECALL_STEPS

# Older news is left to the call lists, so turning texts on sends no backlog.
FRESH = timedelta(days=14)
RESULT_NEWS = (News.RESULT, News.BOTH)


class Occasion(NamedTuple):
    topic: Topic
    # It differs for each occasion of a topic. It holds no record's ID, which a merge may change.
    mark: str
    screening_id: int | None = None
    booking: Referral | None = None
    unit_id: int | None = None


def occasions(patient: PatientRecord, months: Months, now: datetime) -> Iterator[Occasion]:
    """`now` is on the clinic's clock."""
    played, today = play(patient), now.date()
    results = []
    for (screening, state), step in zip(played, steps(patient, played, months), strict=True):
        if state.booking and (topic := _about_booking(state.booking, step, now)):
            unit_id = state.unit_id or patient.clinic.pk
            mark = _mark(screening, state.booking, unit_id)
            yield Occasion(topic, mark, screening.id, state.booking, unit_id)
        is_untold = news_for(patient, played, state, step) in RESULT_NEWS
        if is_untold and _is_fresh(_decided_on(screening), today):
            results.append(Occasion(Topic.RESULT, str(screening.date), screening.id))
        if step.name in RECALL_STEPS and _is_fresh(step.due, today) and not state.is_changed:
            yield Occasion(Topic.RECALL, str(step.due), screening.id)
    # After a merge, two results may wait. The words would be the same.
    yield from results[-1:]


def _is_fresh(day: date | None, today: date) -> bool:
    return day is not None and today - FRESH <= day <= today


def _about_booking(booking: Referral, step: Step, now: datetime) -> Topic | None:
    """A passed appointment with nothing recorded may have been kept, so it gets no text."""
    day, today = booking.appointment, now.date()
    if step.name == "missed":
        return Topic.MISSED if _is_fresh(day, today) else None
    if step.name != "booked" or not day or (day, booking.time or time.min) <= (today, now.time()):
        return None
    return Topic.REMINDER if (day - today).days <= 1 else Topic.APPOINTMENT


def _mark(screening: ScreeningRecord, booking: Referral, unit_id: int) -> str:
    """An appointment that was moved, and moved back, is news again."""
    booked = (each for each in screening.entries.of_kind(Referral) if each.appointment)
    times = [when for when, _same in groupby((each.appointment, each.time) for each in booked)]
    when = booking.appointment, booking.time
    return f"{when[0]} {when[1]} {unit_id} {times.count(when)}"


def _decided_on(screening: ScreeningRecord) -> date | None:
    said = (entry.content for entry in screening.entries.in_force())
    days = (each.on for each in said if isinstance(each, Decision | Acknowledgement))
    return max(days, default=None)

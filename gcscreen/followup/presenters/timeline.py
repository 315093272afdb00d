"""A patient's history in words, newest first."""

from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext, pgettext
from more_itertools import map_reduce

from gcscreen.clinics.models import Clinic, Staff
from gcscreen.screening.domain.codes import Cause
from gcscreen.screening.domain.entries.assessments import Assessed
from gcscreen.screening.domain.entries.base import Content, Dated, labelled
from gcscreen.screening.domain.entries.decisions import AtUnit
from gcscreen.screening.domain.patient_record import Entry, Origin, PatientRecord, ScreeningRecord


@dataclass
class Moment:
    entry: Entry
    on: date
    lines: list[str]
    who: str
    screening_id: int | None
    is_retracted: bool

    @property
    def title(self) -> Any:
        return self.entry.content.title

    @property
    def origin(self) -> Origin:
        return self.entry.origin

    @property
    def is_retractable(self) -> bool:
        return self.entry.content.is_retractable and not self.is_retracted


def timeline(patient: PatientRecord) -> list[Moment]:
    entries = [entry for _screening, log in patient.logs() for entry in log]
    staff = Staff.objects.in_bulk({entry.origin.user_id for entry in entries} - {None})
    units = Clinic.objects.in_bulk({_unit_id(entry.content) for entry in entries} - {None})
    moments = []
    for screening, log in patient.logs():
        in_force, latest = set(log.in_force()), dict[type, Content]()
        for entry in log:
            content, origin = entry.content, entry.origin
            previous, latest[type(content)] = latest.get(type(content)), content
            # A joined screening's values were never an edit of this one's.
            lines = list(content.lines(None if origin.cause is Cause.MERGE else previous))
            if unit := units.get(_unit_id(content)):
                lines.append(unit.name)
            if origin.cause:
                lines.append(str(origin.cause.label))
            is_first = previous is None or (
                origin.cause is Cause.MERGE and bool(origin.statement_id)
            )
            who, on = str(staff.get(origin.user_id, "")), _day(entry, is_first)
            screening_id = screening.id if screening else None
            moments.append(Moment(entry, on, lines, who, screening_id, entry not in in_force))
    return sorted(moments, key=lambda each: (each.on, each.origin.at))[::-1]


class Round(NamedTuple):
    title: str
    screening: ScreeningRecord | None
    moments: list[Moment]


def by_round(patient: PatientRecord, moments: list[Moment]) -> list[Round]:
    """The newest round first, then what is about the person. A single round needs no heading."""
    if len(patient.screenings) == 1:
        return [Round("", patient.screenings[0], moments)]
    grouped = map_reduce(moments, lambda moment: moment.screening_id)
    rounds = [
        Round(labelled(pgettext("date", "Screened"), each.date), each, grouped[each.id])
        for each in reversed(patient.screenings)
    ]
    if about_person := grouped.get(None):
        rounds.append(Round(gettext("About the patient"), None, about_person))
    return rounds


def _day(entry: Entry, is_first: bool) -> date:
    if isinstance(entry.content, Dated):
        return entry.content.on
    if isinstance(entry.content, Assessed) and is_first:
        return date.fromisoformat(entry.content.inputs["screening_date"])
    return timezone.localdate(entry.origin.at)


def _unit_id(content: Content) -> int | None:
    return content.unit_after(None) if isinstance(content, AtUnit) else None

"""Charts to and from the database, many at a time."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

import orjson
from django.db import connection
from django.utils import timezone

from gcscreen.audit.log import audit_rows
from gcscreen.audit.models import Action
from gcscreen.clinics.models import Clinic, recall_months
from gcscreen.core.rows import Rows, put, reserve_ids
from gcscreen.patients.keys import name_key, phone_key, turned_name_key
from gcscreen.patients.models import Patient
from gcscreen.screening import tally
from gcscreen.screening.chart import Case, Chart, Event
from gcscreen.screening.history import carry_forward
from gcscreen.screening.models import Entry, Screening
from gcscreen.screening.pathway import Months, play, statuses
from gcscreen.screening.profile import counted
from scoring.rules.assessment import RECOMMENDATIONS, Assessment

# Field name: column.
_DETAIL_COLUMNS = {"patient_id": "code"} | {
    name: name for name in ("name", "national_id", "phone", "sex", "language", "birth_date")
}
_LOADED = ("id", "clinic_id", "revision", "merged_into_id", *_DETAIL_COLUMNS.values())
_PATIENT = (*_LOADED, "name_key", "turned_name_key", "phone_key")
_SCREENING = (
    "id", "patient_id", "clinic_id", "date", "specimen_id", "age", "recommendation", "tier",
    "score_min", "score_max", "routine", "priority", "step", "since", "due", "next_call", "changed",
    "unit_id", "referred_on", "profile",
)  # fmt: skip
_ENTRY = ("patient_id", "screening_id", "kind", "data", "note", "id", "at", "user_id", "batch")


def load(patient_ids: Collection[int], lock: bool = False) -> list[Chart]:
    """Charts in order of ID. Pass a few thousand at most. It checks no permission."""
    patients = Patient.objects.filter(id__in=patient_ids).order_by("id")
    if lock:
        patients = patients.select_for_update(no_key=True)
    rows = list(patients.values_list(*_LOADED))
    clinics = Clinic.objects.in_bulk({row[1] for row in rows})
    charts = {}
    for id, clinic_id, revision, merged_into, *values in rows:
        details = {
            name: str(value) for name, value in zip(_DETAIL_COLUMNS, values, strict=True) if value
        }
        charts[id] = Chart(clinics[clinic_id], details, id, revision, merged_into)
    cases = {}
    screenings = Screening.objects.filter(patient_id__in=charts).order_by("patient_id", "date")
    for id, patient_id, day, profile in screenings.values_list(
        "id", "patient_id", "date", "profile"
    ):
        cases[id] = Case(day, id, (day, profile))
        charts[patient_id].cases.append(cases[id])
    entries = Entry.objects.filter(patient_id__in=charts).order_by("patient_id", "id")
    for patient_id, screening_id, kind, text, *rest in entries.values_list(*_ENTRY):
        event = Event(kind, orjson.loads(text), *rest)
        if screening_id is None:
            charts[patient_id].events.append(event)
        elif case := cases.get(screening_id):
            case.events.append(event)
            if kind == "assessment":
                case.inputs = event.data["inputs"]
                case.assessment = Assessment(**event.data["result"])
    return list(charts.values())


@dataclass
class Writes:
    """All that storing some charts takes."""

    tables: list[Rows]
    movements: tally.Movements

    def put(self) -> None:
        for rows in self.tables:
            put(rows)
        tally.fold_in(self.movements.rows())


def writes(
    charts: list[Chart],
    user_id: int | None,
    action: Action | None = Action.CHANGE,
    batch: int | None = None,
) -> Writes:
    """Give new records their IDs, work out where each screening stands, and make the rows."""
    for chart in charts:
        carry_forward(chart)
    _number(Patient, charts)
    _number(Screening, [case for chart in charts for case in chart.cases])
    months, movements = recall_months(), tally.Movements()
    screenings = [row for chart in charts for row in _screening_rows(chart, months, movements)]
    audited = [
        (str(action if chart.revision else Action.CREATE), *chart.key) for chart in charts if action
    ]
    tables = [
        Rows(Patient, _PATIENT, list(map(_patient_row, charts))),
        Rows(Screening, _SCREENING, screenings),
        Rows(Entry, _ENTRY, _entry_rows(charts, user_id, batch)),
        audit_rows(user_id, audited),
    ]
    return Writes(tables, movements)


def _number(model: Any, records: list[Any]) -> None:
    new = [record for record in records if record.id is None]
    for record, id in zip(new, reserve_ids(model, len(new)), strict=True):
        record.id = id


def _patient_row(chart: Chart) -> tuple:
    get, name = chart.details.get, chart.details.get("name", "")
    return (
        chart.id, chart.clinic.pk, chart.revision + 1, chart.merged_into, get("patient_id"), name,
        get("national_id"), get("phone", ""), get("sex", ""), get("language", ""),
        get("birth_date"), name_key(name) or None, turned_name_key(name) or None,
        phone_key(get("phone", "")) or None,
    )  # fmt: skip


def _screening_rows(chart: Chart, months: Months, movements: tally.Movements) -> Iterator[tuple]:
    clinic_id = chart.clinic.pk
    played = play(chart)
    cancers = [
        (found, case.id)
        for case, course in played
        if (found := course.cancer_date) and not course.is_in_error
    ]
    holder = min(cancers)[1] if cancers else None
    for case in (*chart.cases, *chart.removed):
        if case.stored:
            movements.add(case.id, clinic_id, *case.stored, -1)
    for (case, course), status in zip(played, statuses(chart, played, months), strict=True):
        profile, referred_on = counted(case, course, status, case.id == holder)
        movements.add(case.id, clinic_id, case.date, profile, +1)
        result, is_open = case.assessment, status.step != "closed"
        may_call = course.call and is_open and not chart.has_withdrawn
        yield (
            case.id, chart.id, clinic_id, case.date.isoformat(), case.inputs.get("specimen_id"),
            int(case.inputs["age"]), result.recommendation, result.tier, result.score_min,
            result.score_max, result.is_routine and not course.is_changed,
            RECOMMENDATIONS.index(result.recommendation), status.step, _text(status.since),
            _text(status.due), course.call.get("next") if course.call and may_call else None,
            course.is_changed and is_open, course.unit_id, _text(referred_on), profile,
        )  # fmt: skip


def _text(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _entry_rows(charts: list[Chart], user_id: int | None, batch: int | None) -> list[tuple]:
    new = [
        (chart.id, screening_id, event.kind, orjson.dumps(event.data).decode(), event.note)
        for chart in charts
        for screening_id, events in [(None, chart.events), *((c.id, c.events) for c in chart.cases)]
        for event in events
        if event.id is None
    ]
    at = connection.ops.adapt_datetimefield_value(timezone.now())
    ids = reserve_ids(Entry, len(new))
    return [(*row, id, at, user_id, batch) for row, id in zip(new, ids, strict=True)]


def save(charts: list[Chart], user_id: int | None, action: Action | None = Action.CHANGE) -> None:
    """Store charts that were loaded with a lock in the present transaction."""
    if removed := [case.id for chart in charts for case in chart.removed if case.id]:
        patient_ids = [chart.id for chart in charts if chart.id]
        Entry.objects.filter(patient_id__in=patient_ids, screening_id__in=removed).delete()
        Screening.objects.filter(id__in=removed).delete()
    writes(charts, user_id, action).put()

"""Patients' records as rows of the tables that hold them."""

from collections.abc import Iterator
from datetime import date, datetime
from functools import lru_cache
from typing import Any

import msgspec
from django.db import connection
from django.utils import timezone

from gcscreen.clinics.models import recall_months
from gcscreen.core.rows import Rows
from gcscreen.patients.domain.keys import KEY_COLUMNS, keys_of
from gcscreen.patients.models import Patient
from gcscreen.screening import models
from gcscreen.screening.counts import tally
from gcscreen.screening.counts.endoscopy import BY_SCORE, case_of, marks_of
from gcscreen.screening.counts.profile import counted
from gcscreen.screening.domain.bulk_decisions import why_look
from gcscreen.screening.domain.entries.base import Content
from gcscreen.screening.domain.entries.decisions import Referral
from gcscreen.screening.domain.entries.moves import Joined
from gcscreen.screening.domain.entries.person import FurtherId
from gcscreen.screening.domain.entries.tubes import Rejected
from gcscreen.screening.domain.h_pylori import course_of
from gcscreen.screening.domain.pathway import Step, play, priority, status_at, steps
from gcscreen.screening.domain.patient_record import Entry, PatientRecord, ScreeningRecord
from gcscreen.screening.domain.promises import news_for, standing_booking
from gcscreen.screening.domain.surveillance import Months, Played
from gcscreen.screening.domain.tubes import TubeRecord, tubes_of
from scoring.resident_id import OLD_LENGTH, has_its_shape, long_form

# Field name: column.
_DETAILS = ("name", "national_id", "phone", "sex", "language", "birth_date", "locality", "address")
DETAIL_COLUMNS = {"patient_id": "code"} | {name: name for name in _DETAILS}
_PATIENT = (
    "id", "clinic_id", "revision", "merged_into_id", *DETAIL_COLUMNS.values(), "code_key",
    *KEY_COLUMNS,
)  # fmt: skip
_SCREENING = (
    "id", "patient_id", "clinic_id", "date", "specimen_id", "age", "recommendation", "tier",
    "score_min", "score_max", "routine", "priority", "step", "since", "due", "next_call", "changed",
    "unit_id", "referred_on", "profile", "hp_step", "hp_due", "hp_reason", "person_id",
    "locality", "appointment", "appointment_time", "room", "to_tell", "tube", "reason",
)  # fmt: skip
_EXAMINATION = (
    "id", "patient_id", "unit_id", "date", "endoscopist", "marks", "clinic_id", "screening_id",
    "found", "treated_on",
)  # fmt: skip
_PROFILE = _SCREENING.index("profile")
_TUBE = (
    "id", "patient_id", "screening_id", "clinic_id", "number", "status", "drawn_on", "sent_on",
    "shipment", "received_on", "rejection",
)  # fmt: skip
_ENTRY = (
    "id", "patient_id", "screening_id", "position", "kind", "data", "note", "cause", "stamps", "at",
    "user_id", "import_id", "statement_id",
)  # fmt: skip


def as_json(content: Any) -> str:
    return msgspec.json.encode(content).decode()


@lru_cache(maxsize=64)
def as_stored(moment: datetime) -> Any:
    return connection.ops.adapt_datetimefield_value(moment)


def patients(records: list[PatientRecord]) -> Rows:
    return Rows(Patient, _PATIENT, list(map(_patient_row, records)))


def _patient_row(patient: PatientRecord) -> tuple:
    get, name, code = patient.details.get, patient.details.get("name", ""), patient.ids[0]
    # Release 1.0.0 kept a 15-digit resident ID as it came, and its 18 digits would not find it.
    if (number := get("national_id")) and len(number) == OLD_LENGTH:
        number = long_form(number) if has_its_shape(long_form(number)) else number
    latest = patient.screenings[-1].inputs if patient.screenings else {}
    return (
        patient.id, patient.clinic.pk, patient.revision + 1, patient.merged_into, code, name,
        number, get("phone", ""), get("sex", ""), get("language", ""), get("birth_date"),
        get("locality"), get("address"), code.upper(), *keys_of(patient.details, latest),
    )  # fmt: skip


def screenings(records: list[PatientRecord], movements: tally.Movements) -> list[Rows]:
    """With their gastroscopies and tubes. It also notes how each one moves in the counts."""
    months, rows, exams, tubes = recall_months(), list[tuple](), list[tuple](), list[tuple]()
    for patient in records:
        played = play(patient)
        own = list(_screening_rows(patient, played, months, movements, tubes))
        rows += own
        exams += _examination_rows(patient, played, [row[_PROFILE] for row in own], movements)
    return [
        Rows(models.Screening, _SCREENING, rows),
        Rows(models.Examination, _EXAMINATION, exams),
        Rows(models.Tube, _TUBE, tubes),
    ]


def _examination_rows(
    patient: PatientRecord, played: Played, profiles: list[str], movements: tally.Movements
) -> Iterator[tuple]:
    for (screening, state), profile in zip(played, profiles, strict=True):
        case = case_of(state, profile) if state.exams else None
        for stored in screening.stored_exams:
            movements.add_gastroscopy(screening.id, *stored, -1)
        for exam in state.exams:
            report = exam.endoscopy
            is_counted = not (state.is_in_error or (report and report.is_outside))
            unit_id = (exam.unit_id or patient.clinic.pk) if is_counted else None
            marks = marks_of(
                exam,
                by_score=exam is state.exams[0] and screening.assessment.recommendation in BY_SCORE,
                referred_in=unit_id != patient.clinic.pk,
            )
            if unit_id:
                movements.add_gastroscopy(screening.id, unit_id, exam.date, marks, +1)
            name = report.endoscopist if report else ""
            found = (
                (case.found, _text(case.treated_on)) if case and case.exam is exam else (None, None)
            )
            yield (
                exam.entry_id, patient.id, unit_id, _text(exam.date), name, marks,
                patient.clinic.pk if profile else None, screening.id, *found,
            )  # fmt: skip
        # Rows are only ever added or replaced, so one for a retracted entry is blanked.
        if (in_force := screening.entries.in_force()) is not screening.entries:
            for entry in set(screening.entries).difference(in_force):
                if entry.content.is_retractable:
                    yield entry.id, patient.id, None, None, "", 0, None, None, None, None


def _screening_rows(
    patient: PatientRecord,
    played: Played,
    months: Months,
    movements: tally.Movements,
    tube_rows: list[tuple],
) -> Iterator[tuple]:
    clinic_id = patient.clinic.pk
    cancers = [
        (found, screening.id)
        for screening, state in played
        if (found := state.cancer_date) and not state.is_in_error
    ]
    linked = [each.patient_id for each in patient.elsewhere.records]
    person_id = min([patient.key[1], *linked]) if linked or len(played) > 1 else None
    holder = min(cancers)[1] if cancers and not patient.elsewhere.counts_cancer else None
    course = course_of(patient, played)
    all_steps = steps(patient, played, months)
    for (screening, state), step in zip(played, all_steps, strict=True):
        started = course if course and course.screening is screening else None
        profile, referred_on = counted(screening, state, step, screening.id == holder, started)
        if screening.stored:
            movements.add(screening.id, clinic_id, *screening.stored, -1)
        movements.add(screening.id, clinic_id, screening.date, profile, +1)
        result, is_open = screening.assessment, step.name != "closed"
        h_pylori: tuple[str | None, ...] = (None, None, None)
        if started:
            h_pylori = started.step.value, _text(started.due), started.reason
        unsettled = None
        if tubes := tubes_of(screening):
            tube_rows += (_tube_row(patient, screening, step, t) for t in tubes if t.is_tracked)
            unsettled = tubes.unsettled
        yield (
            screening.id, patient.id, clinic_id, screening.date.isoformat(),
            screening.inputs.get("specimen_id", "").upper() or None, int(screening.inputs["age"]),
            result.recommendation, result.tier, result.score_min, result.score_max,
            step.name == "decision" and not why_look(patient, screening, state, all_steps),
            priority(screening, state, step), step.name, _text(step.since),
            _text(step.due), _text(step.next_call), state.is_changed and is_open, state.unit_id,
            _text(referred_on), profile, *h_pylori, person_id, patient.details.get("locality"),
            *_appointment(standing_booking(patient, state, step)),
            news_for(patient, played, state, step),
            unsettled and status_at(step, unsettled).value, str(step.reason) or None,
        )  # fmt: skip


def _tube_row(
    patient: PatientRecord, screening: ScreeningRecord, step: Step, tube: TubeRecord
) -> tuple:
    sent, received, ended = tube.sent, tube.received, tube.ended
    return (
        tube.entry and tube.entry.id, patient.id, screening.id, patient.clinic.pk,
        "" if tube.is_struck_out else tube.number, status_at(step, tube).value,
        _text(tube.drawn_on), sent and _text(sent.on), sent and sent.shipment,
        received and _text(received.on), ended.reason.value if type(ended) is Rejected else None,
    )  # fmt: skip


def _appointment(booking: Referral | None) -> tuple:
    if booking is None:
        return None, None, None
    return _text(booking.appointment), booking.time and booking.time.isoformat(), booking.room


def _text(day: date | None) -> str | None:
    return day.isoformat() if day else None


def entries(records: list[PatientRecord], user_id: int | None) -> Rows:
    """Those that are not stored yet. One that has no time was made by this user, now."""
    now = timezone.now()
    rows = [
        (entry.id, patient.id, screening and screening.id, position, *_said(entry, now, user_id))
        for patient in records
        for screening, log in patient.logs()
        for position, entry in enumerate(log)
        if not entry.is_stored
    ]
    return Rows(models.Entry, _ENTRY, rows)


def _said(entry: Entry, now: datetime, user_id: int | None) -> tuple:
    note, cause, stamps, at, author, import_id, statement_id = entry.origin
    return (
        entry.content.kind(), as_json(entry.content), note, cause and cause.value,
        as_json(stamps) if stamps else None, as_stored(at or now), author if at else user_id,
        import_id, statement_id,
    )  # fmt: skip


def further_ids(records: list[PatientRecord]) -> Rows:
    rows = [
        (entry.id, patient.id, patient.clinic.pk, key)
        for patient in records
        for _screening, log in patient.logs()
        for entry in log.in_force()
        if not entry.is_stored and (key := _further_key(entry.content))
    ]
    return Rows(models.FurtherId, ("id", "patient_id", "clinic_id", "key"), rows)


def _further_key(content: Content) -> str:
    if type(content) is Joined and (specimen := content.not_used.get("specimen_id")):
        return models.FurtherId.of_specimen(specimen)
    return content.code.upper() if type(content) is FurtherId else ""

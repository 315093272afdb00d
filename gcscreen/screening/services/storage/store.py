"""Patients' records to and from the database, many at a time."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import msgspec
from django.db.models import F, TextField
from django.db.models.functions import Cast

from gcscreen.audit.log import audit_rows
from gcscreen.audit.models import Action
from gcscreen.clinics.models import Clinic
from gcscreen.core.rows import Rows, among, put, reserve_ids
from gcscreen.patients.domain.ids import new_patient_id
from gcscreen.patients.models import Patient
from gcscreen.screening import models
from gcscreen.screening.counts import tally
from gcscreen.screening.domain.carry_forward import carry_forward
from gcscreen.screening.domain.codes import Cause
from gcscreen.screening.domain.entries import KINDS
from gcscreen.screening.domain.entries.assessments import Assessed
from gcscreen.screening.domain.patient_record import Entry, Origin, PatientRecord, ScreeningRecord
from gcscreen.screening.services.identity import persons
from gcscreen.screening.services.storage import places, table_rows
from gcscreen.screening.services.storage.table_rows import DETAIL_COLUMNS

_DECODERS = {kind: msgspec.json.Decoder(content).decode for kind, content in KINDS.items()}
# The time comes as text, because Django would convert it anew for each entry of an import.
_ORIGIN = ("note", "cause", "stamps", Cast("at", TextField()), "user", "import_id", "statement_id")


def load(patient_ids: Collection[int], lock: bool = False) -> list[PatientRecord]:
    """In order of ID. Pass a few thousand at most. It checks no permission."""
    found = Patient.objects.filter(among("id", patient_ids)).order_by("id")
    if lock:
        found = found.select_for_update(no_key=True)
    columns = ("id", "clinic_id", "revision", "merged_into_id", *DETAIL_COLUMNS.values())
    rows = list(found.values_list(*columns))
    clinics = Clinic.objects.in_bulk({row[1] for row in rows})
    patients = {}
    for id, clinic_id, revision, merged_into, *values in rows:
        details = {
            name: str(value) for name, value in zip(DETAIL_COLUMNS, values, strict=True) if value
        }
        patients[id] = PatientRecord(clinics[clinic_id], details, id, revision, merged_into)
    screenings, theirs = {}, among("patient_id", patients)
    dated = models.Screening.objects.filter(theirs).order_by("patient_id", "date")
    for id, patient_id, day, profile in dated.values_list("id", "patient_id", "date", "profile"):
        screenings[id] = ScreeningRecord(day, id, (day, profile))
        patients[patient_id].screenings.append(screenings[id])
    for screening_id, exam in _counted_exams(patients):
        if screening := screenings.get(screening_id):
            screening.stored_exams += (exam,)
    entries = models.Entry.objects.filter(theirs).order_by(
        "patient_id", F("position").asc(nulls_first=True), "id"
    )
    for id, patient_id, screening_id, kind, data, *origin in entries.values_list(
        "id", "patient_id", "screening_id", "kind", "data", *_ORIGIN
    ):
        content = _DECODERS[kind](data)
        entry = Entry(content, _origin(*origin), id, True)
        if screening_id is None:
            patients[patient_id].entries.append(entry)
        elif screening := screenings.get(screening_id):
            screening.entries.append(entry)
            if isinstance(content, Assessed):
                screening.inputs, screening.assessment = content.inputs, content.result
    return list(patients.values())


def _origin(note: str, cause: str | None, stamps: str | None, at: str, *source: Any) -> Origin:
    marks = tuple(msgspec.json.decode(stamps)) if stamps else ()
    return Origin(note, Cause(cause) if cause else None, marks, _moment(at), *source)


@lru_cache(maxsize=64)
def _moment(text: str) -> datetime:
    """SQLite stores UTC, and names no zone."""
    moment = datetime.fromisoformat(text)
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def _counted_exams(patient_ids: Collection[int]) -> list[tuple[Any, tuple[Any, Any, int]]]:
    """Each one's screening, with the unit, date and marks under which the tallies count it."""
    found = models.Examination.objects.filter(among("patient_id", patient_ids))
    rows = found.values_list("screening", "unit", "date", "marks")
    return [(row[0], row[1:]) for row in rows if row[1]]


@dataclass
class Writes:
    """All that storing some records takes."""

    tables: list[Rows]
    movements: tally.Movements
    saved: "persons.Saved"

    def put(self) -> None:
        for rows in self.tables:
            put(rows)
        tally.fold_in(self.movements.rows())
        self.saved.tell_other_records()


def writes(
    patients: list[PatientRecord],
    user_id: int | None,
    action: Action | None = Action.CHANGE,
    repeated: Sequence[PatientRecord] = (),
) -> Writes:
    """Give new records their IDs, work out each screening's step, and make the rows.

    `repeated` are patients of whom nothing new was said. Only their revision moves.
    """
    for patient in patients:
        carry_forward(patient)
        if "patient_id" not in patient.details:
            patient.details = {**patient.details, "patient_id": new_patient_id()}
    places.give_up_taken(patients)
    _number(Patient, patients)
    _number(models.Screening, [each for patient in patients for each in patient.screenings])
    logs = (entries for patient in patients for _screening, entries in patient.logs())
    _number(models.Entry, [entry for entries in logs for entry in entries])
    movements = tally.Movements()
    audited = [
        (str(action if patient.revision else Action.CREATE), *patient.key)
        for patient in patients
        if action
    ]
    tables = [
        table_rows.patients([*patients, *repeated]),
        *table_rows.screenings(patients, movements),
        table_rows.entries(patients, user_id),
        table_rows.further_ids(patients),
        audit_rows(user_id, audited),
    ]
    return Writes(tables, movements, persons.Saved.among(patients))


def save(
    patients: list[PatientRecord], user_id: int | None, action: Action | None = Action.CHANGE
) -> None:
    """Store records that were loaded with a lock in the present transaction."""
    writes(patients, user_id, action).put()


def replace(
    patient_ids: Collection[int], patients: list[PatientRecord], user_id: int | None, action: Action
) -> None:
    """Store these records whole, in place of all that the locked patients' IDs hold now."""
    places.give_up_taken(patients, replacing=patient_ids)
    leaving = tally.Movements()
    screenings = models.Screening.objects.filter(patient__in=patient_ids)
    for id, clinic_id, day, profile in screenings.values_list("id", "clinic", "date", "profile"):
        leaving.add(id, clinic_id, day, profile, -1)
    for id, exam in _counted_exams(patient_ids):
        leaving.add_gastroscopy(id, *exam, -1)
    for model in (
        models.Entry,
        models.FurtherId,
        models.Examination,
        models.Tube,
        models.Screening,
    ):
        model.objects.filter(patient__in=patient_ids).delete()
    Patient.objects.filter(id__in=set(patient_ids) - {each.id for each in patients}).delete()
    for patient in patients:
        for screening, entries in patient.logs():
            if screening:
                screening.stored, screening.stored_exams = None, ()
            for entry in entries:
                entry.is_stored = False
    made = writes(patients, user_id, action)
    made.movements.extend(leaving)
    # A record that is gone may have been linked.
    linked = models.LinkedPatient.objects.filter(id__in=patient_ids)
    made.saved.with_links += linked.values_list("id", flat=True)
    made.saved.ids += set(patient_ids).difference(made.saved.ids)
    made.put()


def _number(model: type, records: Sequence[PatientRecord | ScreeningRecord | Entry]) -> None:
    new = [record for record in records if record.id is None]
    for record, id in zip(new, reserve_ids(model, len(new)), strict=True):
        record.id = id

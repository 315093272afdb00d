"""Statements that have joined no screening. Each is tried again when its patient changes."""

from collections.abc import Collection, Iterable
from itertools import groupby

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.crypto import salted_hmac
from more_itertools import chunked

from gcscreen.clinics.models import Clinic
from gcscreen.core.rows import reserve_ids
from gcscreen.screening.domain.holds import FINAL_HOLDS, Hold
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.models import Entry, WaitingRow
from gcscreen.screening.services.changes import Statement
from gcscreen.screening.services.matching.patient_index import resident_id_in
from gcscreen.screening.services.matching.transferred import transferred_among, who_left
from gcscreen.screening.services.matching.which_clinic import placed
from gcscreen.screening.services.plan import as_received, planner_for, writes_for
from gcscreen.screening.services.planner import Result
from gcscreen.screening.services.storage.statements import decode_change
from gcscreen.screening.services.storage.table_rows import as_json
from scoring.rules.assessment import is_alarming

AT_A_TIME = 2000
Status = WaitingRow.Status
_NOBODY_HERE = (Hold.UNKNOWN_PATIENT, Hold.UNKNOWN_SPECIMEN)


def row_for(
    statement: Statement, hold: Hold, field: str = "", patient_id: int | None = None
) -> WaitingRow:
    change = statement.change
    said = change.values | {f"-{name}": value for name, value in change.withdrawn.items()}
    said |= {"held": "yes"} if change.is_held else {}
    said |= {"rejects": change.rejects.value} if change.rejects else {}
    content = repr((change.among or change.clinic_id, sorted(said.items())))
    return WaitingRow(
        statement_id=statement.id,
        data=as_json(change),
        at=statement.at,
        user_id=statement.user_id,
        import_id=statement.import_id or 0,
        clinic_id=change.clinic_id,
        hold=hold,
        field=field,
        patient_id=patient_id,
        code_key=change.values.get("patient_id", "").upper() or None,
        resident_id=resident_id_in(change.values) or None,
        specimen_key=change.values.get("specimen_id", "").upper() or None,
        is_urgent=is_alarming(change.values),
        fingerprint=salted_hmac("held row", content, algorithm="sha256").hexdigest(),
    )


def rows_for(results: Iterable[Result]) -> list[WaitingRow]:
    """Call it once the records have their IDs."""
    return [
        row_for(each.statement, each.hold, each.problem.field, each.patient_id)
        for each in results
        if each.hold and each.problem
    ]


def statement_of(row: WaitingRow) -> Statement:
    return Statement(row.statement_id, decode_change(row.data), row.at, row.user_id, row.import_id)


def add(rows: Iterable[WaitingRow]) -> None:
    """A row that came before is kept for its own import, but is not listed a second time."""
    for some in chunked(rows, AT_A_TIME):
        _follow_transfers([row for row in some if row.hold in _NOBODY_HERE])
        earlier = WaitingRow.objects.filter(
            fingerprint__in={row.fingerprint for row in some}, is_repeat=False
        )
        statuses = dict(earlier.values_list("fingerprint", "status"))
        for row in some:
            row.is_repeat = row.fingerprint in statuses
            row.status = statuses.setdefault(row.fingerprint, Status.WAITING)
        WaitingRow.objects.bulk_create(some, 500)


def hand_over(row: WaitingRow, clinic: Clinic) -> None:
    """Its ID may be another patient's at that clinic, so only a person attaches it there."""
    row.clinic = clinic
    if row.hold != Hold.OUTREACH:
        row.hold, row.field = Hold.TRANSFERRED, ""
    row.data = as_json(decode_change(row.data).but(clinic_id=clinic.pk))


def _follow_transfers(rows: list[WaitingRow]) -> None:
    """A result for a patient who has left waits at the clinic that has them now."""
    changes = [decode_change(row.data) for row in rows]
    if rows and (patients := transferred_among(changes)):
        for row, change in zip(rows, changes, strict=True):
            if patient := who_left(patients, change, row.at.date()):
                row.patient_id = patient.id
                hand_over(row, patient.clinic)


def remove(rows: QuerySet[WaitingRow]) -> None:
    """Where another import brought the same row, its copy is listed in this one's place."""
    fingerprints = set(rows.filter(is_repeat=False).values_list("fingerprint", flat=True))
    rows.delete()
    for some in chunked(fingerprints, AT_A_TIME):
        left = WaitingRow.objects.filter(fingerprint__in=some).order_by("fingerprint", "id")
        for fingerprint, group in groupby(left.defer("data"), lambda row: row.fingerprint):
            copies = list(group)
            if all(row.is_repeat for row in copies):
                same_rows = WaitingRow.objects.filter(fingerprint=fingerprint)
                same_rows.filter(status=Status.ATTACHED).update(status=Status.WAITING)
                same_rows.filter(pk=copies[0].pk).update(is_repeat=False)


def unsettled() -> QuerySet[WaitingRow]:
    """Those that a change to the record could let in."""
    return WaitingRow.objects.filter(status=Status.WAITING).exclude(hold__in=FINAL_HOLDS)


def naming(patients: Collection[PatientRecord]) -> Q:
    """Rows that give one of these patients' identifiers, at any clinic."""
    codes = {code.upper() for patient in patients for code in patient.ids}
    numbers = {resident_id_in(patient.details) for patient in patients} - {""}
    screenings = (screening for patient in patients for screening in patient.screenings)
    specimens = {code.upper() for screening in screenings for code in screening.specimen_ids}
    return Q(code_key__in=codes) | Q(resident_id__in=numbers) | Q(specimen_key__in=specimens)


def retry_for(patients: Collection[PatientRecord], user_id: int | None) -> None:
    """For those of these patients who have changed."""
    while patients := [patient for patient in patients if patient.is_changed]:
        named = unsettled().filter(naming(patients)).values_list("id", "clinic_id", "hold")
        clinic_ids = {patient.clinic.pk for patient in patients}
        ids = [id for id, at, hold in named if at in clinic_ids or hold == Hold.NO_TUBE]
        patients = _retry(ids, user_id)


def retry_at(clinic_ids: Collection[int], user_id: int | None) -> None:
    """In short transactions, after an import or an undo."""
    rows = (
        unsettled().filter(Q(clinic__in=clinic_ids) | Q(hold=Hold.NO_TUBE)).order_by("statement_id")
    )
    for ids in chunked(list(rows.values_list("id", flat=True)), AT_A_TIME):
        with transaction.atomic():
            retry_for(_retry(ids, user_id), user_id)


def _retry(ids: list[int], user_id: int | None) -> set[PatientRecord]:
    """Returns the patients whom a row joined."""
    if not ids:
        return set()
    rows = unsettled().filter(id__in=ids).order_by("statement_id")
    _find_clinics(list(rows.filter(hold=Hold.NO_TUBE).select_related("clinic")))
    planner = planner_for([decode_change(row.data) for row in rows], lock=True)
    held = {row.statement_id: row for row in rows.select_for_update()}
    results = {id: as_result(row) for id, row in held.items()}
    joined = planner.settle(results, results, after=reserve_ids(Entry, 1)[0])
    writes_for(joined, user_id).put()
    revise(held.values(), results)
    return {each.patient for each in joined if each.patient}


def _find_clinics(rows: list[WaitingRow]) -> None:
    """A tube may be entered after its result has come, as from an outreach day."""
    changes = [decode_change(row.data) for row in rows]
    arrived = [row.clinic.date_at(row.at) for row in rows]
    for row, change in zip(rows, placed(changes, arrived), strict=True):
        if not change.among:
            change = as_received(change.but(rule=""), Clinic.objects.get(pk=change.clinic_id))
            unsettled().filter(pk=row.pk).update(
                clinic=change.clinic_id, data=as_json(change), hold=Hold.UNKNOWN_SPECIMEN
            )


def as_result(row: WaitingRow) -> Result:
    return Result.waiting(statement_of(row), Hold(row.hold), row.field)


def revise(rows: Iterable[WaitingRow], results: dict[int, Result]) -> None:
    """After another try: drop the rows that joined, and note why the others still wait."""
    gone, altered = [], []
    for row in rows:
        result = results[row.statement_id]
        if not (result.hold and result.problem):
            gone.append(row.pk)
            continue
        now = result.hold, result.problem.field, result.patient_id
        if now != (row.hold, row.field, row.patient_id):
            row.hold, row.field, row.patient_id, row.reason = *now, ""
            altered.append(row)
    WaitingRow.objects.bulk_update(altered, ["hold", "field", "patient", "reason"], 500)
    if gone:
        remove(WaitingRow.objects.filter(id__in=gone))

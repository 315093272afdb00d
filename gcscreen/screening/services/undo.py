"""Taking back an import: its statements go, and each record is derived again from the rest."""

from collections import Counter
from collections.abc import Collection, Iterable

from django.db import transaction
from more_itertools import chunked, map_reduce

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor
from gcscreen.core.rows import put
from gcscreen.patients.models import Patient
from gcscreen.screening import models
from gcscreen.screening.domain.entries.assessments import Assessed, Undo
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.services import waiting
from gcscreen.screening.services.bulk import Progress
from gcscreen.screening.services.replay import Replay
from gcscreen.screening.services.spool import CHUNK
from gcscreen.screening.services.storage import statements, store
from gcscreen.screening.services.storage.statements import Placed


def undo(actor: Actor, import_id: int, progress: Progress = lambda *_: None) -> Counter[str]:
    """Returns how many screenings were `removed`, `reverted`, or `kept` for people's work on them.

    It takes a transaction for each few thousand patients, so that nobody waits. If it is cut
    short, running it again finishes the job. The caller has checked that the actor may.
    """
    counts: Counter[str] = Counter()
    clinic_ids: set[int] = set()
    with transaction.atomic():
        waiting.remove(models.WaitingRow.objects.filter(import_id=import_id))
    said = models.Statement.objects.filter(import_id=import_id).values_list("patient_id", flat=True)
    # A merge may move a statement to another patient while this runs.
    while patient_ids := sorted(set(said.all())):
        for done, chunk in enumerate(chunked(patient_ids, CHUNK)):
            progress(done * CHUNK, len(patient_ids))
            with transaction.atomic():
                formers = store.load(chunk, lock=True)
                counts += _undo_for(actor, formers, import_id)
            clinic_ids.update(former.clinic.pk for former in formers)
    waiting.retry_at(clinic_ids, actor.user_id)
    return counts


def _undo_for(actor: Actor, formers: list[PatientRecord], import_id: int) -> Counter[str]:
    ids = [former.key[1] for former in formers]
    said = [each for each in statements.load(ids) if each.statement.import_id != import_id]
    held = list(waiting.unsettled().filter(patient__in=ids).select_for_update())
    sources = map_reduce(said, lambda each: each.patient_id)
    for row in held:
        unplaced = Placed(waiting.statement_of(row), None, None, False)
        sources.setdefault(row.patient_id, []).append(unplaced)
    replays = [Replay(former, sources.get(former.id, ())) for former in formers]
    counts = Counter(result for each in replays for result in _mark_changes(each, import_id))

    patients = [patient for each in replays for patient in each.patients]
    _keep_ids_apart(formers, patients)
    _note_removed(actor, formers, patients, import_id)
    models.Statement.objects.filter(patient__in=ids).delete()
    store.replace(ids, patients, actor.user_id, Action.UNDO)
    _store_statements(ids, said, held, replays)
    return counts


def _store_statements(
    patient_ids: list[int], said: list[Placed], held: list[models.WaitingRow], replays: list[Replay]
) -> None:
    results = {id: result for each in replays for id, result in each.results.items()}
    pinned = {each.statement.id for each in said if each.is_pinned}
    put(
        statements.rows(
            Placed(each.statement, each.patient_id, each.screening_id, id in pinned)
            for id, each in results.items()
            if each.patient and (each.screening or not each.hold)
        )
    )
    doubts = models.WaitingRow.objects.filter(patient__in=patient_ids, hold=Hold.OLD_VALUE)
    waiting.remove(doubts.filter(status=models.WaitingRow.Status.WAITING))
    settled = set(doubts.values_list("statement_id", flat=True))
    waiting.revise([row for row in held if row.statement_id in results], results)
    listed = settled | {row.statement_id for row in held}
    waiting.add(waiting.rows_for(each for id, each in results.items() if id not in listed))


def _mark_changes(replay: Replay, import_id: int) -> Iterable[str]:
    """Leave an entry on each screening that came out differently, and say what became of each."""
    for former in replay.former.screenings:
        if former.id not in replay.screenings:
            yield "removed"
            continue
        _patient, screening = replay.screenings[former.id]
        is_kept, (is_doubted, relied_on) = screening in replay.kept, _doubt(former, screening)
        is_unseen = is_doubted and not FollowupState(screening).is_changed
        if _facts(screening) == _facts(former) and not is_unseen:
            continue
        undone = Undo(
            import_id=import_id,
            needs_review=is_kept or is_doubted,
            relied_on=relied_on,
            was=former.assessment.recommendation,
            became=screening.assessment.recommendation,
        )
        screening.entries.add(undone)
        yield "kept" if is_kept else "reverted"


def _facts(screening: ScreeningRecord) -> tuple:
    contents = (entry.content for entry in screening.entries.in_force())
    others = [each for each in contents if not isinstance(each, Assessed)]
    return screening.inputs, screening.assessment.recommendation, others


def _doubt(former: ScreeningRecord, screening: ScreeningRecord) -> tuple[bool, Assessed | None]:
    """Whether someone relied on what is no longer the record's and, if only on a result, which."""
    if all(entry.is_derived or not entry.content.is_work for entry in screening.entries):
        return False, None
    before, now = FollowupState(former), FollowupState(screening)
    if before.findings != now.findings:
        return True, None
    relied_on = before.acted_on or (before.assessed if before.closure else None)
    if not before.overtakes(relied_on, now.assessed):
        return False, None
    # Other entries of the import, such as a referral, change what counts as overtaking.
    return True, relied_on if now.overtakes(relied_on, now.assessed) else None


def _keep_ids_apart(formers: list[PatientRecord], patients: list[PatientRecord]) -> None:
    """An ID that a record would go back to may have been given to someone else since."""
    codes = {former.id: former.ids[0] for former in formers}
    ids = [former.key[1] for former in formers]
    for patient in patients:
        code = patient.details.get("patient_id")
        others = Patient.objects.filter(clinic=patient.clinic, code=code).exclude(id__in=ids)
        if code and code != codes.get(patient.id) and others.exists():
            patient.details = {n: v for n, v in patient.details.items() if n != "patient_id"}
            if patient.id:
                patient.details["patient_id"] = codes[patient.id]


def _note_removed(
    actor: Actor, formers: list[PatientRecord], patients: Collection[PatientRecord], import_id: int
) -> None:
    """So that the audit trail can still say whose record someone saw."""
    staying = {patient.id for patient in patients}
    removed = [former for former in formers if former.id not in staying]
    models.RemovedPatient.objects.bulk_create(
        models.RemovedPatient(each.key[1], each.clinic.pk, each.ids[0], import_id)
        for each in removed
    )
    audit(actor.user_id, Action.UNDO, (each.key for each in removed))
    models.WaitingRow.objects.filter(patient__in=[each.id for each in removed]).exclude(
        hold=Hold.OLD_VALUE
    ).update(patient=None)

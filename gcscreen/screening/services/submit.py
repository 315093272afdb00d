"""The write path. Forms, files and the API all come through here, or through `bulk`."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager

from django.db import IntegrityError, transaction

from gcscreen.clinics.access import Actor
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.services import waiting
from gcscreen.screening.services.changes import Change, Outcome
from gcscreen.screening.services.plan import plan
from gcscreen.screening.services.storage import store
from scoring.problems import Problem


def submit(actor: Actor, changes: Sequence[Change], import_id: int | None = None) -> list[Outcome]:
    """Store a few thousand changes at most, in one transaction.

    An import's unmatched changes go on the waiting list. A form's go back to whoever typed them.
    """
    try:
        return _submit(actor, changes, import_id)
    except IntegrityError:
        # Another server registered one of these patients first. Now it can be matched.
        return _submit(actor, changes, import_id)


@transaction.atomic
def _submit(actor: Actor, changes: Sequence[Change], import_id: int | None) -> list[Outcome]:
    results, writes = plan(actor, changes, import_id, lock=True)
    writes.put()
    if import_id:
        waiting.add(waiting.rows_for(results))
    waiting.retry_for({each.patient for each in results if each.patient}, actor.user_id)
    return [result.outcome() for result in results]


def submit_one(actor: Actor, change: Change) -> int:
    """A batch of one, for a form. Returns the screening's ID or raises Problem."""
    (outcome,) = submit(actor, [change])
    if outcome.screening_id is None:
        raise Problem(outcome.problem, *outcome.fields)
    return outcome.screening_id


@contextmanager
def editing(actor: Actor, patient_ids: Collection[int]) -> Iterator[list[PatientRecord]]:
    """Locked records to add entries to. The caller has checked that the actor may."""
    with transaction.atomic():
        patients = store.load(patient_ids, lock=True)
        yield patients
        store.save([patient for patient in patients if patient.is_changed], actor.user_id)
        waiting.retry_for(patients, actor.user_id)

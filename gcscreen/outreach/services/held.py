"""An entry that waits for a person is a waiting row, so Home and erasure know of it."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.core.rows import reserve_ids
from gcscreen.outreach.services.visits import is_erased, patient_of
from gcscreen.screening.domain.codes import Cause, ClosureReason
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.models import Entry, Screening, WaitingRow
from gcscreen.screening.services import unmatched, waiting
from gcscreen.screening.services.changes import Change, Statement
from gcscreen.screening.services.storage import store
from gcscreen.screening.services.submit import submit_one
from scoring.fields import Values
from scoring.options import SYMPTOMS
from scoring.problems import Problem
from scoring.rules.assessment import is_alarming
from scoring.rules.choices import ticked


def add(
    user_id: int | None, change: Change, typed: Values, problem: Problem, digest: str = ""
) -> None:
    """`typed` includes what could not be read, so that a person can correct it."""
    patient_id = _patient_named(change)
    # Whoever settles it must know this first, whatever else is wrong.
    if patient_id is None and is_erased(change):
        problem = Problem(Hold.ERASED.label)
    (id,) = reserve_ids(Entry, 1)
    statement = Statement(id, change.but(seen=typed), timezone.now(), user_id, None)
    row = waiting.row_for(statement, Hold.OUTREACH, problem.field, patient_id)
    row.reason, row.fingerprint = str(problem), digest or row.fingerprint
    row.is_urgent |= is_alarming(typed)
    waiting.add([row])


def _patient_named(change: Change) -> int | None:
    """While the entry waits, that patient's low result is not routine."""
    try:
        patient = patient_of(change)
    except Problem:
        return None
    return patient.id if patient else None


def waiting_for(actor: Actor) -> QuerySet[WaitingRow]:
    return WaitingRow.objects.filter(
        clinic__in=actor.clinic_ids(Can.REGISTER),
        hold=Hold.OUTREACH,
        status=WaitingRow.Status.WAITING,
    )


def typed_in(row: WaitingRow) -> Values:
    change = waiting.statement_of(row).change
    return (change.seen or {}) | change.values


def latest_screening(row: WaitingRow) -> Screening | None:
    """Of the patient whom the entry names."""
    theirs = Screening.objects.filter(patient=row.patient_id or 0, clinic=row.clinic_id)
    return theirs.exclude(reason=ClosureReason.IN_ERROR).order_by("date").last()


def mark_entered(actor: Actor, row: WaitingRow, values: Values) -> None:
    """Call it in the transaction that stores these values in the entry's place."""
    if row.is_urgent and not (is_alarming(values) or actor.can(Can.DECIDE, row.clinic_id)):
        raise Problem(_("Only a clinician can take away its alarm symptom."), "symptoms")
    unmatched.mark_entered(actor, row)


@transaction.atomic
def add_symptoms(actor: Actor, row: WaitingRow, screening: Screening) -> None:
    """For a second entry of one visit. Its symptoms join the screening, and nothing else does."""
    (patient,) = store.load([screening.patient_id], lock=True)
    known = patient.screening(screening.pk).inputs.get("symptoms")
    symptoms = ticked(known, typed_in(row).get("symptoms"))
    values = {"symptoms": "|".join(each for each in SYMPTOMS if each in symptoms)}
    mark_entered(actor, row, values)
    note = waiting.statement_of(row).change.note
    change = Change(row.clinic_id, values, screening_id=screening.pk, note=note, by_hand=True)
    submit_one(actor, change.but(cause=Cause.ATTACHED))


@transaction.atomic
def discard(actor: Actor, row: WaitingRow) -> None:
    if row.is_urgent and not actor.can(Can.DECIDE, row.clinic_id):
        raise Problem(_("It holds an alarm symptom, so only a clinician can discard it."))
    unmatched.discard(actor, row)

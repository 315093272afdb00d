"""An entry that waits for a person is a waiting row, so Home and erasure know of it."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from more_itertools import last

from gcscreen.clinics.access import Actor, Can
from gcscreen.core.rows import reserve_ids
from gcscreen.outreach.services.visits import is_erased, patient_of
from gcscreen.patients.queries.duplicates import likely_duplicates
from gcscreen.screening.domain.codes import Cause, ClosureReason
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.domain.patient_record import ScreeningRecord
from gcscreen.screening.models import Entry, Screening, WaitingRow
from gcscreen.screening.services import unmatched, waiting
from gcscreen.screening.services.changes import Change, Statement
from gcscreen.screening.services.matching.which_screening import is_near, joinable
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
    """The one that the entry names or alone resembles. Their low result waits with it."""
    try:
        patient = patient_of(change)
    except Problem:
        return None
    if patient:
        return patient.id
    likely = likely_duplicates(change.values, [change.clinic_id])
    return likely[0].pk if len(likely) == 1 else None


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


def same_visit(row: WaitingRow) -> ScreeningRecord | None:
    """The screening that the entry may repeat."""
    day = waiting.statement_of(row).change.values.get("screening_date")
    if not (day and row.patient_id):
        return None
    patients = (each for each in store.load([row.patient_id]) if each.clinic.pk == row.clinic_id)
    near = (each for patient in patients for each in joinable(patient) if is_near(each, day))
    return last(near, None)


def mark_entered(actor: Actor, row: WaitingRow, values: Values) -> None:
    """Call it in the transaction that stores these values in the entry's place."""
    if row.is_urgent and not (is_alarming(values) or actor.can(Can.DECIDE, row.clinic_id)):
        raise Problem(_("Only a clinician can take away its alarm symptom."), "symptoms")
    unmatched.mark_entered(actor, row)


@transaction.atomic
def add_symptoms(actor: Actor, row: WaitingRow) -> int:
    """For a second entry of one visit: only its symptoms are kept. Returns the screening's ID."""
    if not (row.is_urgent and (screening := same_visit(row))):
        raise Problem(_("No screening of this visit was found."))
    symptoms = ticked(screening.inputs.get("symptoms"), typed_in(row).get("symptoms"))
    values = {"symptoms": "|".join(each for each in SYMPTOMS if each in symptoms)}
    mark_entered(actor, row, values)
    note = waiting.statement_of(row).change.note
    change = Change(row.clinic_id, values, screening_id=screening.id, note=note, by_hand=True)
    return submit_one(actor, change.but(seen=screening.inputs, cause=Cause.ATTACHED))


@transaction.atomic
def discard(actor: Actor, row: WaitingRow) -> None:
    if row.is_urgent and not actor.can(Can.DECIDE, row.clinic_id):
        raise Problem(_("It holds an alarm symptom, so only a clinician can discard it."))
    unmatched.discard(actor, row)
    # Other discarded entries stay for some days, so that they can be put back.
    if row.patient_id is None and is_erased(waiting.statement_of(row).change):
        WaitingRow.objects.filter(fingerprint=row.fingerprint).delete()

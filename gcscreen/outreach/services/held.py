"""An entry that waits for a person is a waiting row, so Home and erasure know of it."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.core.rows import reserve_ids
from gcscreen.outreach.services.visits import patient_of
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.models import Entry, WaitingRow
from gcscreen.screening.services import unmatched, waiting
from gcscreen.screening.services.changes import Change, Statement
from scoring.fields import Values
from scoring.problems import Problem


def add(
    user_id: int | None, change: Change, typed: Values, problem: Problem, digest: str = ""
) -> None:
    """`typed` includes what could not be read, so that a person can correct it."""
    (id,) = reserve_ids(Entry, 1)
    statement = Statement(id, change.but(seen=typed), timezone.now(), user_id, None)
    row = waiting.row_for(statement, Hold.OUTREACH, problem.field, _patient_named(change))
    row.reason, row.fingerprint = str(problem), digest or row.fingerprint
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


@transaction.atomic
def discard(actor: Actor, row: WaitingRow) -> None:
    if row.is_urgent and not actor.can(Can.DECIDE, row.clinic_id):
        raise Problem(_("It holds an alarm symptom, so only a clinician can discard it."))
    unmatched.discard(actor, row)

"""What a person does with a waiting row: attach it, discard it or put it back."""

from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.screening.domain.codes import Cause
from gcscreen.screening.domain.field_groups import ABOUT_WHO
from gcscreen.screening.models import Screening, WaitingRow
from gcscreen.screening.services.changes import Change, Outcome
from gcscreen.screening.services.submit import submit
from gcscreen.screening.services.waiting import Status, statement_of
from scoring.problems import Problem
from scoring.reading import meanings

KEPT_FOR = timedelta(days=30)


@transaction.atomic
def attach(actor: Actor, row: WaitingRow, screening_id: int) -> None:
    """The row's values join the screening. Who it says the person is changes nothing."""
    for each in _close(actor, row, Status.ATTACHED) + _amendments(actor, row):
        change = statement_of(each).change
        values = {name: value for name, value in change.values.items() if name not in ABOUT_WHO}
        chosen = change.but(values=values, screening_id=screening_id, cause=Cause.ATTACHED)
        if change.among:
            clinic_id = Screening.objects.get(pk=screening_id).clinic_id
            chosen = chosen.but(clinic_id=clinic_id, among=(), rule="")
        outcome = _store(actor, each, chosen)
        WaitingRow.objects.filter(pk=each.pk).update(patient=outcome.patient_id)


@transaction.atomic
def register(actor: Actor, row: WaitingRow) -> int:
    """Start a screening from the row, and register the person if they are new."""
    for each in _close(actor, row, Status.ATTACHED):
        outcome = _store(actor, each, statement_of(each).change.but(register_new=True))
    assert outcome.screening_id is not None
    return outcome.screening_id


@transaction.atomic
def settle(actor: Actor, row: WaitingRow, ticked: Collection[str]) -> int | None:
    """Say what a held row's remark means. With no screening returned, it waits to be matched."""
    for each in _close(actor, row, Status.ATTACHED):
        held = statement_of(each).change
        change = held.but(values=meanings.applied(held.values, ticked), is_held=False)
        (outcome,) = submit(actor, [change], each.import_id)
        if outcome.status == "refused":
            raise Problem(outcome.problem)
        WaitingRow.objects.filter(pk=each.pk).update(patient=outcome.patient_id)
    return outcome.screening_id


def mark_entered(actor: Actor, row: WaitingRow) -> None:
    """Call it in the transaction that saves a form which was filled from the row."""
    _close(actor, row, Status.ATTACHED)


@transaction.atomic
def discard(actor: Actor, row: WaitingRow) -> None:
    _close(actor, row, Status.DISCARDED)


def put_back(row: WaitingRow) -> None:
    copies = WaitingRow.objects.filter(fingerprint=row.fingerprint, status=Status.DISCARDED)
    copies.filter(data="").delete()
    copies.update(status=Status.WAITING, closed_by=None)


def forget_settled() -> None:
    """What is left says only that the row was dealt with, should it be sent again.

    A repeat of an attached row stays whole: it is listed if the first one's import is undone.
    """
    settled = Q(status=Status.DISCARDED) | Q(status=Status.ATTACHED, is_repeat=False)
    old = WaitingRow.objects.filter(settled, at__lt=timezone.now() - KEPT_FOR).exclude(data="")
    old.update(data="", reason="", code_key=None, resident_id=None, specimen_key=None)


def _store(actor: Actor, row: WaitingRow, change: Change) -> Outcome:
    (outcome,) = submit(actor, [change.but(by_hand=True)], row.import_id)
    if outcome.problem:
        raise Problem(outcome.problem)
    return outcome


def _amendments(actor: Actor, row: WaitingRow) -> list[WaitingRow]:
    """Later corrections and withdrawals of the same sample, which wait for the same reason."""
    later = WaitingRow.objects.filter(
        clinic=row.clinic_id,
        code_key=row.code_key,
        specimen_key=row.specimen_key,
        statement_id__gt=row.statement_id,
        status=Status.WAITING,
        is_repeat=False,
    ).order_by("statement_id")
    dated = statement_of(row).change.values.get("screening_date")
    changes = ((each, statement_of(each).change) for each in later)
    return [
        copy
        for each, change in changes
        if change.corrects and change.values.get("screening_date") == dated
        for copy in _close(actor, each, Status.ATTACHED)
    ]


def _close(actor: Actor, row: WaitingRow, status: WaitingRow.Status) -> list[WaitingRow]:
    """Returns the row with its copies from other imports."""
    waiting = WaitingRow.objects.filter(fingerprint=row.fingerprint, status=Status.WAITING)
    copies = list(waiting.select_for_update().order_by("statement_id"))
    if not copies:
        raise Problem(_("Someone else has just dealt with this row."))
    if status == Status.ATTACHED:
        waiting.update(is_repeat=False)
    waiting.update(status=status, closed_by=actor.user_id)
    return copies

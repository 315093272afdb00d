"""Undoing an import, and what that means for later imports of the same rows."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from gcscreen.clinics.access import Actor, Can
from gcscreen.exchange.batches import fingerprint_of
from gcscreen.exchange.models import Batch, HeldRow, State
from gcscreen.screening.models import Entry
from gcscreen.screening.undo import undo


def may_undo(actor: Actor, batch: Batch) -> bool:
    action = Can.IMPORT if batch.user_id == actor.user_id else Can.MANAGE
    return all(actor.can(action, clinic.pk) for clinic in batch.clinics.all())


def repeating(batch: Batch) -> QuerySet[Batch]:
    """The later imports that may lose data when this one is undone, and must be imported again.

    A repeated value is not stored twice, so which rows were repeats is not known. These are all
    that had an unchanged row, or that changed one of this import's patients.
    """
    noted = Q(pk__in=batch.counts.get("repeated_by", ()))
    if batch.state == State.UNDONE:
        return Batch.objects.filter(noted, state=State.IMPORTED)
    shares_a_patient = Entry.objects.filter(batch=OuterRef("pk"), patient__entries__batch=batch.pk)
    may_repeat = Q(counts__unchanged__gt=0) | Q(Exists(shares_a_patient), counts__changed__gt=0)
    return _later(batch).filter(noted | may_repeat)


def undo_batch(actor: Actor, batch: Batch) -> None:
    """If it is cut short, running it again finishes it."""
    with transaction.atomic():
        batch.counts["repeated_by"] = list(repeating(batch).values_list("pk", flat=True))
        batch.save(update_fields=["counts"])
        _hand_on_listed_rows(batch)
        batch.rows.all().delete()
    batch.counts |= undo(actor, batch.pk)
    batch.state = State.UNDONE
    batch.save(update_fields=["counts", "state"])


def _later(batch: Batch) -> QuerySet[Batch]:
    here = Batch.clinics.through.objects.filter(clinic__in=batch.clinics.all()).values("batch")
    later = Batch.objects.filter(pk__in=here, state=State.IMPORTED, at__gte=batch.at)
    return later.exclude(pk=batch.pk)


def _hand_on_listed_rows(batch: Batch) -> None:
    """A row is on the waiting list once, so the next file that holds it takes this one's place."""
    listed = batch.rows.filter(Q(is_open=True) | Q(status="attached"))
    leaving = set(listed.values_list("fingerprint", flat=True))
    repeats = HeldRow.objects.filter(batch__in=_later(batch), fingerprint="")
    for row in repeats.iterator() if leaving else ():
        if row.is_pressing and (fingerprint := fingerprint_of(row)) in leaving:
            leaving.remove(fingerprint)
            HeldRow.objects.filter(pk=row.pk).update(fingerprint=fingerprint, is_open=True)

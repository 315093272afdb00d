"""Storing what another system sent, and saying what came of each part."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.exchange.imports.services import store_records
from gcscreen.laboratory.sent import Read, Sent, reads_of
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.services.changes import Outcome, Status
from gcscreen.screening.services.matching.erased_keys import LateResults
from scoring.problems import Problem

MAX_RECORDS = 1000


class Receipt(NamedTuple):
    sent: Sent
    status: Status
    screening_id: int | None
    # Why it was refused, or has to wait.
    problems: Sequence[Problem]
    notes: Sequence[str]
    replaced: Sequence[str] = ()
    hold: Hold | None = None


def check_count(count: int) -> None:
    if count > MAX_RECORDS:
        raise Problem(_("Send at most %(limit)d records at a time.") % {"limit": MAX_RECORDS})


def receive(actor: Actor, clinic: Clinic, sent: Sequence[Sent], source: str) -> list[Receipt]:
    """Store the sound records, in one transaction. Raises Problem for too many."""
    check_count(len(sent))
    reads, late = list(reads_of(clinic.pk, sent)), LateResults()
    are_erased = [
        late and late.include(each.change.values, clinic.pk, each.change.register_new)
        for each in reads
    ]
    kept = [read for read, is_erased in zip(reads, are_erased, strict=True) if not is_erased]
    receipts = iter(store_reads(actor, kept, source))
    return [
        Receipt(read.sent, "unchanged", None, [], [str(Hold.ERASED.label)])
        if is_erased
        else next(receipts)
        for read, is_erased in zip(reads, are_erased, strict=True)
    ]


def store_reads(actor: Actor, reads: Sequence[Read], source: str) -> list[Receipt]:
    changes = [read.change for read in reads if read.is_storable]
    unread = [
        (read.change, " ".join(problem.with_field for problem in read.problems))
        for read in reads
        if read.problems
    ]
    outcomes = iter(store_records(actor, changes, source, unread))
    return [_receipt(read, next(outcomes) if read.is_storable else None) for read in reads]


def _receipt(read: Read, outcome: Outcome | None) -> Receipt:
    if outcome is None:
        status: Status = "refused" if read.problems else "unchanged"
        return Receipt(read.sent, status, None, read.problems, read.notes)
    if outcome.hold is Hold.NOTHING_TO_WITHDRAW:
        return Receipt(read.sent, "unchanged", None, [], [outcome.problem])
    if outcome.screening_id is None:
        problem = Problem(outcome.problem, *outcome.fields)
        return Receipt(read.sent, outcome.status, None, [problem], read.notes, hold=outcome.hold)
    remark = _("Not stored: this is an old value, and the record has a newer one.")
    notes = [*read.notes, *(f"{name}: {remark}" for name in sorted(outcome.left_out))]
    # What waits is only an out-of-date value, so the sender need do nothing.
    status = "unchanged" if outcome.status == "waiting" else outcome.status
    return Receipt(read.sent, status, outcome.screening_id, [], notes, tuple(outcome.replaced))

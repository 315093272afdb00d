"""One chunk of a large import, worked out with no lock held. Another process may do it."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.core.derived import require_current
from gcscreen.core.rows import Rows, reserve_ids
from gcscreen.patients.models import Patient
from gcscreen.screening.models import Entry
from gcscreen.screening.services.changes import Change, Outcome, Statement
from gcscreen.screening.services.matching import repeats
from gcscreen.screening.services.matching.repeats import Repeat
from gcscreen.screening.services.plan import as_received, plan, refusal
from gcscreen.screening.services.storage import statements, store
from gcscreen.screening.services.storage.statements import Placed, decode_change


class Chunk(NamedTuple):
    changes: list[bytes]  # As JSON.
    # For its new patients, so that their order does not depend on which process is quicker.
    patient_ids: Sequence[int] = ()


class Planned(NamedTuple):
    outcomes: list[Outcome]
    writes: store.Writes
    # The ID and revision of each patient of whom a row only repeats what is known.
    repeated: Rows
    clinic_ids: set[int]


def work_out(actor: Actor, import_id: int | None, chunk: Chunk) -> Planned:
    require_current()
    changes = list(map(decode_change, chunk.changes))
    clinics = Clinic.objects.in_bulk({change.clinic_id for change in changes})
    received = [as_received(change, clinics[change.clinic_id]) for change in changes]
    found = repeats.among(received)
    known = {place: found[place] for place in found if not refusal(actor, changes[place])}
    others = [change for place, change in enumerate(changes) if place not in known]
    results, writes = plan(actor, others, import_id, lock=False, patient_ids=chunk.patient_ids)
    again = [(received[place], repeat) for place, repeat in known.items()]
    unchanged, said = _said_again(again, actor.user_id, import_id)
    writes.tables.append(said)
    planned, not_planned = (result.outcome() for result in results), iter(unchanged)
    return Planned(
        [next(not_planned if place in known else planned) for place in range(len(changes))],
        writes,
        Rows(Patient, ("id", "revision"), list({repeat[:2] for repeat in known.values()})),
        set(clinics),
    )


def _said_again(
    again: list[tuple[Change, Repeat]], user_id: int | None, import_id: int | None
) -> tuple[list[Outcome], Rows]:
    """A repeat is kept too, so that the record stays when the earlier import is undone."""
    outcomes, said, now = [], [], timezone.now()
    for id, (change, repeat) in zip(reserve_ids(Entry, len(again)), again, strict=True):
        patient_id, _revision, screening_id, recommendation = repeat
        statement = Statement(id, change, now, user_id, import_id)
        said.append(Placed(statement, patient_id, screening_id, is_pinned=False))
        outcomes.append(
            Outcome(
                change.ref,
                "unchanged",
                screening_id,
                patient_id=patient_id,
                statement_id=id,
                recommendation=recommendation,
            )
        )
    return outcomes, statements.rows(said)

"""Opening the many screenings that somebody has ticked on a list."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.db.models import Q
from django.utils.translation import gettext as _
from more_itertools import map_reduce

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import recall_months
from gcscreen.followup.domain import FollowUp
from gcscreen.screening.domain.entries.base import labelled
from gcscreen.screening.domain.pathway import priority
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.lookup import may
from gcscreen.screening.services.storage import store
from gcscreen.screening.services.submit import editing


def open_each(actor: Actor, ids: Collection[int], action: Can) -> list[FollowUp]:
    """Those that the actor may act on, most pressing first. The caller audits what it shows."""
    return _followups(actor, ids, action, store.load(_patient_ids(actor, ids, action)))


def open_in_order(actor: Actor, ids: Sequence[int], action: Can) -> list[FollowUp]:
    """The same, in the order in which the IDs are given."""
    found = {each.screening.id: each for each in open_each(actor, ids, action)}
    return [found[id] for id in ids if id in found]


@contextmanager
def editing_each(actor: Actor, ids: Collection[int], action: Can) -> Iterator[list[FollowUp]]:
    """As `open_each`, but locked, to add entries to."""
    with editing(actor, _patient_ids(actor, ids, action)) as patients:
        yield _followups(actor, ids, action, patients)


def _patient_ids(actor: Actor, ids: Collection[int], action: Can) -> set[int]:
    own = actor.clinic_ids(action)
    rows = Screening.objects.filter(Q(clinic__in=own) | Q(unit__in=own), id__in=ids)
    return set(rows.values_list("patient_id", flat=True))


def _followups(
    actor: Actor, ids: Collection[int], action: Can, patients: list[PatientRecord]
) -> list[FollowUp]:
    months, wanted = recall_months(), set(ids)
    found = [
        FollowUp(patient, screening, months)
        for patient in patients
        for screening in patient.screenings
        if screening.id in wanted and may(actor, action, patient, screening)
    ]
    return sorted(found, key=_place_in_queue)


def _place_in_queue(each: FollowUp) -> tuple:
    return priority(each.screening, each.state, each.step), each.step.since, each.screening.id


def by_reason(actor: Actor, left_out: Iterable[tuple[FollowUp, str]]) -> list[str]:
    """A line for each reason, which names its patients. The audit trail records them as seen."""
    patients = map_reduce(left_out, lambda each: each[1], lambda each: each[0].patient)
    audit(actor.user_id, Action.LIST, (each.key for some in patients.values() for each in some))
    return [
        labelled(why, _(", ").join(each.known_as for each in some))
        for why, some in patients.items()
    ]

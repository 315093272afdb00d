"""Screenings as rows of a list. Showing a patient in a list is audited too."""

from collections.abc import Iterable

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor
from gcscreen.screening.models import Screening


def listed(actor: Actor, ids: Iterable[int]) -> list[Screening]:
    """These screenings in this order. The actor may see them all."""
    ids = list(ids)
    found = {row.id: row for row in Screening.objects.select_related("patient").filter(id__in=ids)}
    rows = [found[id] for id in ids if id in found]
    audit(actor.user_id, Action.LIST, ((row.clinic_id, row.patient_id) for row in rows))
    return rows

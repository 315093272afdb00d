"""Opening a patient: only at the actor's clinics, or when referred to one of them."""

from django.core.exceptions import PermissionDenied
from django.http import Http404

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor, Can
from gcscreen.screening import store
from gcscreen.screening.chart import Case, Chart
from gcscreen.screening.course import Course
from gcscreen.screening.models import Screening

# What another clinic's endoscopy unit may do for a patient referred to it.
_AT_THE_UNIT = {Can.CONTACT, Can.DECIDE, Can.ENTER_FINDINGS}


def may(actor: Actor, action: Can, chart: Chart, case: Case) -> bool:
    """An endoscopy unit sees the whole patient, and acts only on the screening referred to it."""
    if actor.can(action, chart.clinic.pk):
        return True
    cases = chart.cases if action == Can.VIEW else [case] if action in _AT_THE_UNIT else []
    return any(
        unit and actor.can(action, unit) for unit in (Course(each).unit_id for each in cases)
    )


def open_case(
    actor: Actor, screening_id: int, action: Can = Can.VIEW, audited_as: Action | None = Action.VIEW
) -> tuple[Chart, Case]:
    """Another clinic's record is a 404; the actor's own, without the right role, is a 403."""
    patient_ids = Screening.objects.filter(id=screening_id).values_list("patient_id", flat=True)
    for chart in store.load(list(patient_ids)):
        case = chart.case(screening_id)
        if may(actor, Can.VIEW, chart, case):
            if not may(actor, action, chart, case):
                raise PermissionDenied
            if audited_as:
                audit(actor.user_id, audited_as, [chart.key])
            return chart, case
    raise Http404

from typing import Any

from django import template

from gcscreen.clinics.access import Actor, Can
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.domain.tubes import FAILED, OUTSTANDING, tubes_of
from gcscreen.screening.models import Tube
from gcscreen.screening.queries.tubes import overdue_before

register = template.Library()


@register.inclusion_tag("laboratory/tube_notices.html")
def tube_notices(
    actor: Actor, patient: PatientRecord, screening: ScreeningRecord
) -> dict[str, Any]:
    """Outstanding tubes, or the one that failed. The timeline has the others."""
    clinic, tubes, notices = patient.clinic, tubes_of(screening), []
    if unsettled := tubes.unsettled:
        for tube in Tube.objects.filter(patient=patient.key[1], screening=screening.id).order_by(
            "id"
        ):
            is_outstanding = tube.status in OUTSTANDING
            is_overdue = is_outstanding and tube.drawn_on < overdue_before(clinic.today())
            has_failed = tube.status in FAILED and tube.number == unsettled.number
            if is_overdue or has_failed or (is_outstanding and clinic.tracks_specimens):
                notices.append((tube, is_overdue, has_failed))
    return {
        "notices": notices,
        "screening": screening,
        "is_tracking": clinic.tracks_specimens,
        "may_handle": actor.can(Can.ENTER_RESULTS, clinic.pk),
        "has_results": bool(unsettled and unsettled.is_reported),
    }

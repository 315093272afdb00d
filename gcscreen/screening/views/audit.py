from typing import Any

from django import forms
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action, AuditEvent
from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic, Staff
from gcscreen.clinics.requests import Request, requires
from gcscreen.core.ids import LARGEST_ID
from gcscreen.patients.models import Patient, RegisterPerson
from gcscreen.screening.models import RemovedPatient, Screening
from gcscreen.screening.queries.audit_trail import about, at_clinic, page_of

EVERYTHING = "all"


class Filters(forms.Form):
    action = forms.ChoiceField(
        choices=[("", _("All but lists")), (EVERYTHING, _("Everything")), *Action.choices],
        required=False,
    )
    user = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)
    before = forms.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)

    def wanted(self) -> Q:
        action, user = self.cleaned_data["action"], self.cleaned_data["user"]
        actions = {"": ~Q(action=Action.LIST), EVERYTHING: Q()}.get(action, Q(action=action))
        return actions & Q(user_id=user) if user else actions


@requires(Can.MANAGE)
def patient_audit(request: Request, pk: int) -> HttpResponse:
    own = {"pk": pk, "clinic__in": request.actor.clinic_ids(Can.MANAGE)}
    patient = (
        Patient.objects.filter(**own).first()
        or RegisterPerson.objects.filter(**own).first()
        or get_object_or_404(RemovedPatient, **own)
    )
    merged = list(Patient.objects.filter(merged_into=pk).values_list("pk", flat=True))
    # The same ID may have had a record before, which an undo removed.
    earlier = RemovedPatient.objects.filter(clinic=patient.clinic, code=patient.code).exclude(
        code=""
    )
    removed = list(earlier.values_list("pk", flat=True))
    context = _listing(request, about([pk, *merged, *removed]))
    audit(request.actor.user_id, Action.VIEW, [(patient.clinic_id, pk)])
    screenings = Screening.objects.filter(patient=getattr(patient, "merged_into_id", None) or pk)
    context |= {"patient": patient, "merged": merged, "removed": removed}
    context["screening"] = screenings.order_by("date").last()
    return _render(request, "audit/patient.html", context, patient.clinic)


@requires(Can.MANAGE)
def clinic_audit(request: Request) -> HttpResponse:
    clinics = request.actor.clinics(Can.MANAGE)
    if not clinics:
        return render(request, "audit/clinic.html")
    working_at = request.clinic if request.clinic in clinics else clinics[0]
    clinic = request.actor.clinic(Can.MANAGE, request.GET.get("clinic", str(working_at.pk)))
    if not clinic:
        raise Http404
    context = _listing(request, at_clinic(clinic.pk))
    ids = {event.patient_id for event in context["events"]}
    removed = RemovedPatient.objects.filter(clinic=clinic).in_bulk(ids)
    listed = RegisterPerson.objects.filter(clinic=clinic).in_bulk(ids)
    shown = removed | listed | Patient.objects.filter(clinic=clinic).in_bulk(ids)
    for event in context["events"]:
        event.patient = shown.get(event.patient_id)
    audit(request.actor.user_id, Action.LIST, ((clinic.pk, pk) for pk in shown))
    context |= {"clinics": clinics, "clinic": clinic}
    return _render(request, "audit/clinic.html", context, clinic)


def _listing(request: Request, scope: QuerySet[AuditEvent]) -> dict[str, Any]:
    filters = Filters(request.GET)
    if not filters.is_valid():
        raise Http404
    page = page_of(scope, filters.wanted(), filters.cleaned_data["before"])
    staff = Staff.objects.in_bulk({event.user_id for event in page.events})
    for event in page.events:
        event.staff = staff.get(event.user_id)  # type: ignore[attr-defined]
    return {"filters": filters, **page._asdict()}


def _render(request: Request, name: str, context: dict[str, Any], clinic: Clinic) -> HttpResponse:
    with timezone.override(clinic.time_zone):
        return render(request, name, context | {"time_zone": clinic.time_zone})

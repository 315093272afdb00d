from collections.abc import Mapping
from typing import Any

from django.core.exceptions import PermissionDenied
from django.urls import URLPattern, path, reverse

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.queries.lookup import open_screening


def clinic_of_form(request: Request, action: Can) -> Clinic:
    """The clinic where a form was opened, even if another tab has moved elsewhere since."""
    chosen = request.POST.get("at_clinic") or str(request.clinic.pk)
    if clinic := request.actor.clinic(action, chosen):
        return clinic
    raise PermissionDenied


class PatientPage(GuardedForm):
    """A form under a patient's banner."""

    template_name = "screening/form.html"
    patient: PatientRecord
    back_url: str

    def open(self, pk: int) -> None:
        """Set `patient` and `back_url`, if the actor may."""
        raise NotImplementedError

    def dispatch(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        self.open(kwargs["pk"])
        return super().dispatch(request, *args, **kwargs)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        # A save is audited as a change; only a form that is shown needs auditing as a view.
        audit(self.request.actor.user_id, Action.VIEW, [self.patient.key])
        return super().get_context_data(patient=self.patient, **kwargs)


class ScreeningPage(PatientPage):
    """A form about one screening."""

    def open(self, pk: int) -> None:
        actor = self.request.actor
        self.patient, self.screening = open_screening(actor, pk, self.needs, audited_as=None)
        self.back_url = reverse("screening", args=[pk])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(screening=self.screening, **kwargs)


def screening_paths(pages: Mapping[str, type[ScreeningPage]]) -> list[URLPattern]:
    return [
        path(f"screenings/<int:pk>/{name.replace('_', '-')}/", page.as_view(), name=name)
        for name, page in pages.items()
    ]

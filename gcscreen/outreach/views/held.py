"""A held entry opens in the intake form, where a person corrects and saves it, or discards it."""

from functools import cached_property
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request, requires
from gcscreen.core.translating import in_active_language
from gcscreen.outreach.services import held
from gcscreen.screening.domain.entries.base import labelled
from gcscreen.screening.forms.intake import IntakeForm
from gcscreen.screening.models import WaitingRow
from gcscreen.screening.services.waiting import statement_of
from gcscreen.screening.views.intake import Intake
from scoring.fields import FIELDS
from scoring.problems import Problem


class Settle(Intake):
    template_name = "outreach/held.html"
    title = _("Check an outreach entry")
    intro = _("It counts only once you save it.")

    @cached_property
    def row(self) -> WaitingRow:
        return get_object_or_404(held.waiting_for(self.request.actor), pk=self.kwargs["pk"])

    @property
    def clinic(self) -> Clinic:
        return self.row.clinic

    @property
    def note(self) -> str:  # type: ignore[override]
        return in_active_language(statement_of(self.row).change.note)

    @property
    def reason(self) -> str:
        field, reason = FIELDS.get(self.row.field), in_active_language(self.row.reason)
        return labelled(field.label, reason) if field else reason

    def get_initial(self) -> dict[str, Any]:
        """Never today's date: where the day of the visit is in doubt, a person must give it."""
        return held.typed_in(self.row)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        if latest := held.latest_screening(self.row):
            audit(self.request.actor.user_id, Action.LIST, [(latest.clinic_id, latest.patient_id)])
        return super().get_context_data(
            latest=latest, same_visit=held.same_visit(self.row), **kwargs
        )

    def save(self, form: IntakeForm) -> str:
        held.mark_entered(self.request.actor, self.row, form.values)
        return super().save(form)


@require_POST
@requires(Can.REGISTER)
def add_symptoms(request: Request, pk: int) -> HttpResponse:
    row = get_object_or_404(held.waiting_for(request.actor), pk=pk)
    try:
        return redirect("screening", held.add_symptoms(request.actor, row))
    except Problem as problem:
        messages.error(request, str(problem))
        return redirect("outreach_held", pk)


@require_POST
@requires(Can.REGISTER)
def discard(request: Request, pk: int) -> HttpResponse:
    row = get_object_or_404(held.waiting_for(request.actor), pk=pk)
    try:
        held.discard(request.actor, row)
    except Problem as problem:
        messages.error(request, str(problem))
        return redirect("outreach_held", pk)
    messages.success(request, _("The row was taken off the list."))
    return redirect("waiting")

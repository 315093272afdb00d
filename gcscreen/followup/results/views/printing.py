"""Result sheets, and what a clinic puts on them."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.clinics.pages import ClinicPage
from gcscreen.clinics.requests import Request, requires
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.letters.sheets import Printer
from gcscreen.followup.models import Stationery
from gcscreen.followup.results import queries, sheets
from gcscreen.followup.results.forms import StationeryForm
from gcscreen.followup.together import open_in_order
from gcscreen.lists.actions import chosen, list_url
from gcscreen.screening.queries.lookup import may, open_screening


@requires(Can.VIEW)
def result_sheet(request: Request, pk: int) -> HttpResponse:
    now = timezone.now()
    followup = FollowUp(*open_screening(request.actor, pk, audited_as=Action.PRINT_RESULT))
    context = {"shown_at": now, "back_url": reverse("screening", args=[pk])}
    if not followup.may_contact:
        return _sheets(request, [], context | {"withheld": True})
    return _sheets(request, [followup], context)


@requires(Can.CONTACT)
def result_sheets(request: Request) -> HttpResponse:
    """In the list's order, and only of results that are still decided."""
    now, back_url = timezone.now(), list_url(request, reverse("results_to_give"))
    if not (followups := open_in_order(request.actor, chosen(request), Can.CONTACT)):
        messages.warning(request, gettext("Nobody was ticked."))
        return redirect(back_url)
    audit(request.actor.user_id, Action.PRINT_RESULT, (each.patient.key for each in followups))
    left_out = [each.patient.known_as for each in followups if not _has_a_result(each)]
    context = {"shown_at": now, "back_url": back_url, "left_out": left_out}
    return _sheets(request, list(filter(_has_a_result, followups)), context)


def _has_a_result(followup: FollowUp) -> bool:
    state = followup.state
    if queries.is_good_news(state) and followup.has_waiting_news:
        return False
    is_open_to_doubt = followup.step.name in queries.UNDECIDED or state.is_changed
    is_given = not is_open_to_doubt and followup.may_contact
    return not state.closure and (bool(followup.to_tell) or is_given)


def _sheets(request: Request, followups: list[FollowUp], context: dict[str, Any]) -> HttpResponse:
    untold = [
        each.screening.id
        for each in followups
        if each.to_tell and may(request.actor, Can.CONTACT, each.patient, each.screening)
    ]
    printer = Printer()
    pages = [sheets.result_sheet(printer, each) for each in followups]
    return render(request, "results/sheets.html", context | {"sheets": pages, "untold": untold})


class EditStationery(ClinicPage):
    form_class = StationeryForm
    intro = _("gcscreen supplies no preparation text. Patients get only what you write.")
    done = _("Saved.")
    back_url = reverse_lazy("clinics")

    def get_form_kwargs(self) -> dict[str, Any]:
        self.title = gettext("What patients take home") + f" · {self.clinic.name}"
        return super().get_form_kwargs() | {"instance": Stationery.of(self.clinic)}

    def save(self, form: Any) -> str:
        form.save()
        return list_url(self.request, reverse("clinics"))

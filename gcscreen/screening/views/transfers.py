"""Offering patients to another clinic, and answering such offers."""

import re
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request, requires
from gcscreen.core.ids import as_ids
from gcscreen.screening.forms import reason_field
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.transfers import incoming, outgoing
from gcscreen.screening.services.identity import transfer
from gcscreen.screening.services.matching.patient_index import ids_in_use, patients_with_ids
from gcscreen.screening.views.base import ScreeningPage, clinic_of_form
from scoring.forms import Section, ValuesForm, ask_to_confirm, date_field

PAGE_SIZE = 100


class TransferForm(ValuesForm):
    to = forms.ModelChoiceField(
        Clinic.objects.none(), label=_("To the clinic"), empty_label=_("Choose…")
    )
    reason = reason_field(required=True)
    sections: tuple[Section, ...] = (Section(_("Transfer"), "to", "reason"),)

    def __init__(self, *args: Any, clinic: Clinic, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.clinic = clinic
        others = Clinic.objects.exclude(pk=clinic.pk)
        self.fields["to"].queryset = others  # type: ignore[attr-defined]


class ManyForm(TransferForm):
    ids = forms.CharField(
        label=_("Patient IDs"),
        help_text=_("One on each line. You can paste a column from a spreadsheet."),
        widget=forms.Textarea({"rows": 5}),
        max_length=70 * transfer.MOST_AT_ONCE,
        required=False,
    )
    first = date_field(_("Or screened from"))
    last = date_field(_("Until"))
    sections = (Section(_("Patients"), "ids", "first", "last"), *TransferForm.sections)

    def clean(self) -> None:
        if self.errors:
            return
        lines = re.split(r"[\r\n\t]+", self.cleaned_data["ids"])
        keys = {(self.clinic.pk, line.strip().upper()) for line in lines if line.strip()}
        first, last = self.cleaned_data["first"], self.cleaned_data["last"]
        if bool(keys) == bool(first or last) or bool(first) != bool(last):
            raise forms.ValidationError(_("Give either patient IDs, or both dates."))
        if unknown := sorted(code for _clinic, code in keys - ids_in_use(keys)):
            message = _("No patient of this clinic has these IDs: %(ids)s")
            raise forms.ValidationError({"ids": message % {"ids": ", ".join(unknown[:20])}})
        screened = (
            Screening.objects.filter(clinic=self.clinic, date__range=(first, last))
            if first
            else None
        )
        self.patient_ids = (
            patients_with_ids(keys)
            if screened is None
            else set(screened.values_list("patient", flat=True))
        )
        if not self.patient_ids:
            raise forms.ValidationError(_("Nobody was screened on those dates."))
        doubt = gettext("Patients to move to %(clinic)s: %(count)d.")
        counted = {"clinic": self.cleaned_data["to"].name, "count": len(self.patient_ids)}
        ask_to_confirm(self, "confirm_count", _("Move them"), [doubt % counted])


def _offer(request: Request, patient_ids: set[int], form: TransferForm) -> str:
    to, note = form.cleaned_data["to"], form.cleaned_data["reason"]
    if transfer.offer(request.actor, patient_ids, to, note):
        done, tab = gettext("Patients moved to %(clinic)s: %(count)d."), ""
    else:
        done = gettext("Patients who stay on your lists until %(clinic)s accepts: %(count)d.")
        tab = "?sent"
    messages.success(request, done % {"clinic": to.name, "count": len(patient_ids)})
    return reverse("transfers") + tab


class TransferOne(ScreeningPage):
    template_name = "screening/transfer.html"
    form_class = TransferForm
    needs = Can.MANAGE
    title = _("Transfer to another clinic")
    intro = _(
        "The whole record moves, with its referrals, calls and recall, once that clinic accepts. "
        "It then counts in that clinic's figures."
    )
    submit = _("Transfer")

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"clinic": self.patient.clinic}

    def save(self, form: TransferForm) -> str:
        return _offer(self.request, {self.patient.key[1]}, form)


class TransferMany(GuardedForm):
    needs = Can.MANAGE
    template_name = "screening/transfer_many.html"
    form_class = ManyForm
    title = _("Move many patients")
    intro = TransferOne.intro
    submit = TransferOne.submit

    @property
    def clinic(self) -> Clinic:
        return clinic_of_form(self.request, Can.MANAGE)

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"clinic": self.clinic}

    def save(self, form: ManyForm) -> str:
        return _offer(self.request, form.patient_ids, form)


@requires(Can.MANAGE)
def transfers(request: Request) -> HttpResponse:
    actor, action = request.actor, request.POST.get("action")
    if action:
        chosen = Q(patient__in=as_ids(request.POST.getlist("patient")))
        if action == "accept":
            count = transfer.accept(actor, incoming(actor).filter(chosen))
            messages.success(request, gettext("Patients accepted: %(count)d.") % {"count": count})
        else:
            count, _kinds = (incoming(actor) | outgoing(actor)).filter(chosen).delete()
            message = gettext("Patients who stay where they are: %(count)d.")
            messages.success(request, message % {"count": count})
        return redirect("transfers")
    is_sent = "sent" in request.GET
    offers = (outgoing if is_sent else incoming)(actor).select_related(
        "patient__clinic", "to", "by"
    )
    page = Paginator(offers.order_by("at", "patient"), PAGE_SIZE).get_page(request.GET.get("page"))
    audit(actor.user_id, Action.LIST, ((each.patient.clinic_id, each.pk) for each in page))
    return render(request, "screening/transfers.html", {"page": page, "is_sent": is_sent})

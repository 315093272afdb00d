"""Choosing the clinic to work at, adding clinics and changing their settings."""

from copy import copy
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse, reverse_lazy
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics import targets
from gcscreen.clinics.access import Can
from gcscreen.clinics.forms.clinics import ClinicForm
from gcscreen.clinics.models import Clinic, recall_months
from gcscreen.clinics.pages import ClinicPage, GuardedForm
from gcscreen.clinics.regions import Regions
from gcscreen.clinics.requests import Request, requires
from gcscreen.clinics.services import change_settings
from scoring import options
from scoring.rule_tables import RuleTables
from scoring.rules.registry import RULES


@requires(Can.VIEW)
def choose_clinic(request: Request) -> HttpResponse:
    if request.method == "POST":
        chosen = request.actor.clinic(Can.VIEW, request.POST.get("clinic", ""))
        if not chosen:
            raise Http404
        request.session["clinic"] = chosen.pk
        request.user.last_clinic = chosen
        request.user.save(update_fields=["last_clinic"])
        return redirect("home")
    found = _matching(request.actor.clinics(Can.VIEW), request.GET.get("find", ""))
    found.sort(key=lambda clinic: (not clinic.region_name, clinic.region_name))
    return render(request, "clinics/choose.html", {"clinics": found})


@requires(Can.MANAGE)
def clinic_list(request: Request) -> HttpResponse:
    context = {
        "may_set_targets": bool(targets.clinics_for(request.actor)),
        "clinics": _matching(request.actor.clinics(Can.MANAGE), request.GET.get("find", "")),
        "may_add": request.actor.can_anywhere(Can.ADMINISTER),
    }
    return render(request, "clinics/list.html", context)


class NewClinic(GuardedForm):
    needs = Can.ADMINISTER
    title = _("Add a clinic")
    done = _("The clinic has been added.")
    form_class = ClinicForm
    back_url = reverse_lazy("clinics")

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"may_move": True}

    def get_initial(self) -> dict[str, Any]:
        return {"time_zone": self.request.clinic and self.request.clinic.time_zone}

    def save(self, form: Any) -> str:
        Clinic.objects.create(**form.settings())
        return reverse("getting_started" if Clinic.objects.count() == 1 else "clinics")


class EditClinic(ClinicPage):
    done = _("The clinic's settings have been saved.")
    form_class = ClinicForm
    back_url = reverse_lazy("clinics")

    def get_form_kwargs(self) -> dict[str, Any]:
        clinic = copy(self.clinic)  # A form changes its instance, even when it is not valid.
        self.title = clinic.name
        # Its region decides who can see a clinic's patients.
        may_move = self.request.actor.can(Can.MANAGE, None)
        return super().get_form_kwargs() | {"instance": clinic, "may_move": may_move}

    def save(self, form: Any) -> str:
        change_settings(self.request.actor, form.instance.pk, **form.settings())
        return reverse("clinics")


@requires(Can.ADMINISTER)
def choose_rule(request: Request, pk: int) -> HttpResponse:
    """The button for a rule is only on the page that shows its tables and sources."""
    clinic = get_object_or_404(Clinic, pk=pk)
    if not (rule := RULES.get(request.GET.get("rule", clinic.rule))):
        raise Http404
    tables = RuleTables(rule, recall_months())
    if request.method == "POST":
        change_settings(request.actor, pk, rule=rule.code)
        done = _("New screenings at %(clinic)s now use %(rule)s.")
        messages.success(request, done % {"clinic": clinic, "rule": tables.name})
        return redirect("clinics")
    context = {"clinic": clinic, "rules": options.RULES, "tables": tables}
    return render(request, "clinics/rule.html", context)


def _matching(clinics: list[Clinic], query: str) -> list[Any]:
    """Each with its `region_name`."""
    words, regions, found = query.casefold().split(), Regions(), []
    for clinic in clinics:
        clinic.region_name = region = regions.full_name(clinic.region_id)  # type: ignore[attr-defined]
        if all(word in f"{clinic.code} {clinic.name} {region}".casefold() for word in words):
            found.append(clinic)
    return found

"""Letters, each on one A4 page, in the patient's language."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request, requires
from gcscreen.followup.domain import FollowUp
from gcscreen.screening.forms.intake import PERSON
from gcscreen.screening.queries.lookup import open_screening
from scoring import forms
from scoring.explanation import Explanation
from scoring.fields import FIELDS


def _letter(request: Request, pk: int, template: str) -> HttpResponse:
    patient, screening = open_screening(request.actor, pk, audited_as=Action.PRINT)
    followup = FollowUp(patient, screening)
    context: dict[str, Any] = {
        "patient": patient,
        "screening": screening,
        "followup": followup,
        "clinic": patient.clinic,
        "explanation": Explanation(screening.inputs, screening.assessment),
        "unit": Clinic.objects.filter(pk=followup.state.unit_id or patient.clinic.pk).first(),
        "grounds": next(
            (each for each in screening.entries if each.content is followup.state.grounds), None
        ),
    }
    language = patient.details.get("language") or translation.get_language()
    with translation.override(language):
        return render(
            request, template if followup.may_contact else "letters/withheld.html", context
        )


@requires(Can.VIEW)
def referral_letter(request: Request, pk: int) -> HttpResponse:
    return _letter(request, pk, "letters/referral.html")


@requires(Can.VIEW)
def blank_questionnaire(request: Request) -> HttpResponse:
    sections = {
        _("Patient"): (*PERSON, "consent"),
        _("Safety questions"): forms.SAFETY,
        _("Diet"): forms.DIET,
        _("More questions"): forms.LIFESTYLE,
        _("Blood sample"): ("specimen_id", "fasting", "g17_delayed"),
    }
    left_out = forms.not_needed(request.clinic.scoring_rule)
    fields = [
        (title, asked)
        for title, names in sections.items()
        if (asked := [FIELDS[name] for name in names if name not in left_out])
    ]
    return render(
        request, "letters/questionnaire.html", {"sections": fields, "clinic": request.clinic}
    )

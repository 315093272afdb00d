from django.http import HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.screening.forms.intake import PERSON
from scoring import forms
from scoring.fields import FIELDS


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

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request


class ClinicForm(forms.Form):
    """Asks for one of the clinics that the user manages, if there are several."""

    def __init__(self, *args: Any, request: Request, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        managed = request.actor.clinic_ids(Can.MANAGE)
        clinic = forms.ModelChoiceField(
            Clinic.objects.filter(pk__in=managed),
            label=_("Clinic"),
            initial=request.clinic if request.clinic in request.actor.clinics(Can.MANAGE) else None,
        )
        if len(managed) == 1:
            clinic.initial, clinic.disabled, clinic.widget = managed[0], True, forms.HiddenInput()
        self.fields = {"clinic": clinic, **self.fields}

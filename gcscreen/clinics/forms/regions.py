from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Region
from gcscreen.clinics.regions import Regions


class RegionForm(forms.ModelForm):
    class Meta:
        model = Region
        fields = ["name", "parent"]
        help_texts = {"parent": _("Staff with a role for that region can open this one's clinics.")}

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.fields["parent"].empty_label = _("No other region")  # type: ignore[attr-defined]

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if Regions().named(name) not in (None, self.instance):
            raise forms.ValidationError(_("Another region has this name."))
        return name

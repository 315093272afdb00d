from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.core.validators import RegexValidator
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Clinic, Region
from gcscreen.clinics.regions import Regions
from scoring.forms import Section, helper_for

BEIJING = "Asia/Shanghai"


@cache
def time_zones() -> list[tuple[str, str]]:
    # "Etc/GMT+8" is eight hours behind UTC, which nobody expects.
    places = (name for name in available_timezones() if "/" in name and name[:4] != "Etc/")
    in_order = sorted(places, key=lambda name: (name != BEIJING, name))
    return [(name, name.replace("_", " ")) for name in ["", *in_order, "UTC"]]


class ClinicForm(forms.ModelForm):
    region = forms.CharField(
        label=_("Region"),
        max_length=100,
        required=False,
        help_text=_("Groups clinics in reports. Staff with a role for it can open its clinics."),
    )
    time_zone = forms.ChoiceField(
        label=_("Time zone"),
        choices=time_zones,
        help_text=_("It decides what today's date is. Beijing time is Asia/Shanghai."),
    )

    class Meta:
        model = Clinic
        fields = [
            *("name", "code", "region", "phone", "time_zone", "has_endoscopy", "usual_unit"),
            *("other_kit", "hp_cut_off"),
        ]
        widgets = {"hp_cut_off": forms.TextInput({"inputmode": "decimal"})}
        help_texts = {
            "code": _("Names the clinic in files and the API. It cannot be changed."),
            "usual_unit": _("Referrals that are accepted together go there."),
            "phone": _("Printed on patients' letters."),
        }

    def __init__(self, may_move: bool, **options: Any) -> None:
        super().__init__(**options)
        self.initial["region"] = str(self.instance.region or "")
        self.fields["region"].disabled = not may_move
        units = Clinic.objects.filter(has_endoscopy=True).exclude(pk=self.instance.pk)
        self.fields["usual_unit"].queryset = units  # type: ignore[attr-defined]
        place = ["region", "phone", "time_zone", "has_endoscopy", *["usual_unit"] * units.exists()]
        if not Clinic.objects.exists():  # These say how clinics work together.
            del self.fields["region"], self.fields["has_endoscopy"]
            place, self.initial["code"] = ["phone", "time_zone"], "C1"
        self.helper = helper_for(
            Section(_("Clinic"), "name", "code", *place),
            Section(
                _("Laboratory"),
                "other_kit",
                "hp_cut_off",
                hint=_("A change applies to results entered from now on."),
            ),
        )
        if self.instance.pk:
            self.fields["code"].disabled = True
        else:
            message = _("Use only letters, digits, hyphens and underscores.")
            self.fields["code"].validators.append(RegexValidator(r"^\w[\w-]*\Z", message))

    def clean_code(self) -> str:
        code = self.cleaned_data["code"]
        if not self.instance.pk and Clinic.objects.filter(code__iexact=code).exists():
            raise forms.ValidationError(_("Another clinic has this code."))
        return code

    def clean_region(self) -> Region | None:
        name = " ".join(self.cleaned_data["region"].split())
        return (Regions().named(name) or Region(name=name)) if name else None

    def settings(self) -> dict[str, Any]:
        """What to store. A region with a new name is made here."""
        if (region := self.cleaned_data.get("region")) and not region.pk:
            region.save()
        return self.cleaned_data

    def clean_hp_cut_off(self) -> Any:
        cut_off = self.cleaned_data["hp_cut_off"]
        if cut_off is not None and cut_off <= 0:
            raise forms.ValidationError(_("The cut-off must be above 0."))
        return cut_off

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Region
from gcscreen.clinics.regions import Regions
from scoring.problems import Problem

DEEPEST = 8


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

    def save(self, commit: bool = True) -> Any:
        """Call it in a transaction. The lock stops two people from making a ring at once."""
        list(Region.objects.select_for_update().order_by("pk"))
        region = self.instance
        if region in Regions().path(region.parent_id):
            raise Problem(_("A region cannot be inside itself."), "parent")
        region.save()
        regions = Regions()
        if any(len(regions.path(pk)) > DEEPEST for pk in regions.by_id):
            raise Problem(
                _("Regions can have at most %(most)d levels.") % {"most": DEEPEST}, "parent"
            )
        return region

"""Adding regions, and putting one inside another."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import reverse, reverse_lazy
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.forms.regions import RegionForm
from gcscreen.clinics.models import Region
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.regions import Regions
from gcscreen.clinics.services import delete_region, save_region
from gcscreen.core.pages import FormPage


class NewRegion(GuardedForm):
    needs = Can.ADMINISTER
    template_name = "clinics/regions.html"
    title: Any = _("Regions")
    intro = _("A region can lie inside another. Name a clinic's region in the clinic's settings.")
    submit: Any = _("Add the region")
    done = _("Saved.")
    form_class = RegionForm
    back_url = reverse_lazy("clinics")

    def rows(self) -> list[tuple[Region, str, int]]:
        regions, clinics = Regions(), self.request.actor.clinics(Can.ADMINISTER)
        return [
            (region, regions.full_name(region.pk), len(regions.clinics_in(region, clinics)))
            for region in regions.in_order()
        ]

    def save(self, form: Any) -> str:
        save_region(self.request.actor, form.instance)
        return reverse("regions")


class EditRegion(NewRegion):
    submit = FormPage.submit
    back_url = reverse_lazy("regions")

    def get_form_kwargs(self) -> dict[str, Any]:
        region = get_object_or_404(Region, pk=self.kwargs["pk"])
        self.title = region.name
        return super().get_form_kwargs() | {"instance": region}

    def save(self, form: Any) -> str:
        if "delete" not in self.request.POST:
            return super().save(form)
        delete_region(self.request.actor, form.instance)
        return reverse("regions")

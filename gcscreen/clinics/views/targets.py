from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics import targets
from gcscreen.clinics.access import Can
from gcscreen.clinics.forms.targets import COLUMNS, TargetsForm
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.services import set_target

YEARS_BACK = 3


class Targets(GuardedForm):
    needs = Can.MANAGE
    template_name = "clinics/targets.html"
    title = _("Targets")
    intro = _("For one calendar year. Leave a box empty where there is no target.")
    done = _("The targets have been saved.")
    form_class = TargetsForm
    headings = [label for label, _most in COLUMNS.values()]

    def get_form_kwargs(self) -> dict[str, Any]:
        if not (clinics := targets.clinics_for(self.request.actor)):
            raise PermissionDenied(_("The region's manager or an administrator sets the targets."))
        now = timezone.localdate().year
        self.years = [str(year) for year in range(now - YEARS_BACK, now + 2)]
        self.year = self.request.GET.get("year", str(now))
        if self.year not in self.years:
            raise Http404
        return super().get_form_kwargs() | {"clinics": clinics, "year": int(self.year)}

    def save(self, form: TargetsForm) -> str:
        for clinic_id, name, wanted in form.changes():
            set_target(self.request.actor, clinic_id, int(self.year), name, wanted)
        return reverse("targets", query={"year": self.year})

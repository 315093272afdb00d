from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from gcscreen.api.forms import IGNORED, MEANINGS, UNITS, CodeForm
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request, requires
from gcscreen.laboratory.codes import LOINC, LOOK_ALIKES
from gcscreen.laboratory.models import LabCode
from scoring.problems import Problem


def _managed(actor: Actor) -> QuerySet[LabCode]:
    return LabCode.objects.filter(clinic__in=actor.clinic_ids(Can.MANAGE))


class LabCodes(GuardedForm):
    needs = Can.MANAGE
    template_name = "api/codes.html"
    form_class = CodeForm
    done = _("The code is saved. It applies to results that are sent from now on.")

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"request": self.request}

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        own = _managed(self.request.actor).select_related("clinic").order_by("clinic__name", "code")
        return super().get_context_data(
            codes=[(each, MEANINGS[each.test or IGNORED]) for each in own],
            loinc={code: MEANINGS[test] for code, test in LOINC.items()},
            **context,
        )

    def save(self, form: CodeForm) -> str:
        clinic, code, test, unit = map(form.cleaned_data.get, ("clinic", "code", "test", "unit"))
        if unit and unit not in UNITS.get(str(test), ()):
            raise Problem(_("This test is not reported in that unit."), "unit")
        is_other = code in LOOK_ALIKES or LOINC.get(str(code), test) != test
        if is_other and test != IGNORED:
            raise Problem(_("In LOINC this code is a different test."), "code")
        LabCode.objects.update_or_create(
            {"code": code, "test": "" if test == IGNORED else test, "unit": unit},
            clinic=clinic,
            code__iexact=code,
        )
        return reverse("lab_codes")


@requires(Can.MANAGE)
@require_POST
def remove_code(request: Request, pk: int) -> HttpResponse:
    get_object_or_404(_managed(request.actor), pk=pk).delete()
    messages.success(request, _("The code is removed."))
    return redirect("lab_codes")

from typing import Any

from django.contrib import messages
from django.db.models import F
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from gcscreen.clinics.access import Can
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request, requires
from gcscreen.research import services
from gcscreen.research.forms import UploadForm
from gcscreen.research.models import LocalModel
from gcscreen.research.queries import loaded
from scoring.model_files.loading import MAX_BYTES
from scoring.model_inputs import INPUTS
from scoring.wording import QUESTIONS

IN_USE = _(
    "The model is in use, in place of any with the same name and outcome. "
    "Results show it as locally supplied."
)


class Models(GuardedForm):
    needs = Can.ADMINISTER
    template_name = "research/models.html"
    form_class = UploadForm
    done = IN_USE

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        rows = LocalModel.objects.select_related("uploaded_by")
        rows = rows.order_by(F("withdrawn_at").desc(nulls_first=True), "name")
        return super().get_context_data(
            models=[(row, (model := loaded(row.text)), QUESTIONS[model.question]) for row in rows],
            inputs=INPUTS,
            **context,
        )

    def save(self, form: UploadForm) -> str:
        data = form.cleaned_data["file"].read(MAX_BYTES + 1)
        services.put_into_use(data, self.request.actor.user_id)
        return reverse("models")


@requires(Can.ADMINISTER)
@require_POST
def withdraw(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(LocalModel, pk=pk)
    services.withdraw(LocalModel.objects.filter(pk=found.pk), request.actor.user_id)
    messages.success(request, _("The model is withdrawn. To use it again, upload its file."))
    return redirect("models")

import json
from itertools import pairwise
from operator import itemgetter
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from gcscreen.clinics.access import Can
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request, requires
from gcscreen.jobs.models import PENDING
from gcscreen.jobs.queue import enqueue
from gcscreen.research.forms import FitForm
from gcscreen.research.models import Fit
from gcscreen.research.services import put_into_use
from gcscreen.research.tasks import run_fit
from gcscreen.research.views.models import IN_USE
from scoring.fields import FIELDS
from scoring.options import TIERS
from scoring.problems import Problem

SHOWN = 30


class Fits(GuardedForm):
    needs = Can.ADMINISTER
    template_name = "research/fits.html"
    form_class = FitForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        fits = Fit.objects.select_related("job", "started_by").defer("report", "model_file")
        return super().get_context_data(fits=fits[:SHOWN], **context)

    def save(self, form: FitForm) -> str:
        if Fit.objects.filter(job__state__in=PENDING).exists():
            raise Problem(_("A rule is being derived already. Wait until it has finished."))
        options, user_id = dict(form.cleaned_data), self.request.actor.user_id
        assert user_id
        period = {name: options.pop(name) or None for name in ("first", "last")}
        options["outcome"] = options["outcome"] or None
        fit = Fit.objects.create(options=options, started_by_id=user_id, **period)
        fit.job = enqueue(run_fit, user_id, fit_id=fit.pk)
        fit.save(update_fields=["job"])
        return fit.get_absolute_url()


@requires(Can.ADMINISTER)
def fit_page(request: Request, pk: int) -> HttpResponse:
    fit = get_object_or_404(Fit.objects.select_related("job").defer("report"), pk=pk)
    terms = [
        (field.label, field.kind.show(term["level"]), term)
        for term in (fit.result["terms"] if fit.result else ())
        for field in [FIELDS[term["variable"]]]
    ]
    context: dict[str, Any] = {"fit": fit, "terms": terms}
    if fit.result:
        context |= {"validated": _validated_auc(fit.result), "tables": _tables(fit.result)}
    return render(request, "research/fit.html", context)


def _tables(result: dict[str, Any]) -> dict[str, list[tuple[object, str]]]:
    # Imported here so that other pages do not wait for the statistics libraries.
    from scoring.development.wording import left_out_rows

    # PostgreSQL does not keep the order of a JSON object's keys.
    starts = sorted(result["tiers"].items(), key=itemgetter(1))
    ranges = [
        _("%(low)d to %(high)d") % {"low": low, "high": following - 1}
        for (_tier, low), (_next, following) in pairwise(starts)
    ]
    ranges.append(_("%(low)d or more") % {"low": starts[-1][1]})
    tables: dict[str, list[tuple[object, str]]] = {
        _("Cut-offs"): list(zip((TIERS[tier] for tier, _low in starts), ranges, strict=True))
    }
    if reasons := result.get("left_out_by_reason"):
        return {**tables, _("Screenings left out"): left_out_rows(reasons)}
    return tables


def _validated_auc(result: dict[str, Any]) -> dict[str, Any] | None:
    validation, apparent = result["validation"], result["auc"]["estimate"]
    if apparent is None or validation.get("optimism") is None:
        return validation.get("auc")
    return {"estimate": apparent - validation["optimism"]}


@requires(Can.ADMINISTER)
@require_POST
def use_fit(request: Request, pk: int) -> HttpResponse:
    fit = get_object_or_404(Fit.objects.exclude(model_file=""), pk=pk)
    content = json.loads(fit.model_file)
    # Two rules of one name may be derived in a day.
    content["version"] += f" ({fit.pk})"
    try:
        put_into_use(
            json.dumps(content, indent=2, ensure_ascii=False).encode(), request.actor.user_id
        )
    except Problem as problem:
        messages.error(request, str(problem))
        return redirect(fit)
    messages.success(request, IN_USE)
    return redirect("models")

"""Labels and shipping lists."""

from collections.abc import Sequence
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from more_itertools import chunked, map_reduce

from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request, requires
from gcscreen.laboratory.tubes import services
from gcscreen.laboratory.tubes.forms import LABELS_ON_A4, BlankLabelsForm, LayoutForm
from gcscreen.laboratory.tubes.views import nothing_chosen, shown, tube_ids
from gcscreen.lists.actions import list_url
from gcscreen.screening.models import LabelSheet, Tube
from gcscreen.screening.services.matching.which_clinic import holders_of


@requires(Can.ENTER_RESULTS)
def tube_labels(request: Request) -> HttpResponse:
    tubes = [tube for tube in shown(request.actor, tube_ids(request), Action.PRINT) if tube.number]
    if not tubes:
        return redirect(nothing_chosen(request))
    return _labels(request, tubes, {"ids": " ".join(str(tube.id) for tube in tubes)})


class BlankLabels(GuardedForm):
    needs = Can.ENTER_RESULTS
    form_class = BlankLabelsForm
    title = _("Blank labels")
    intro = _(
        "Print numbers before a screening day, and scan one for each person. They work at any "
        "clinic, and the site never gives them again."
    )
    submit = _("Make the labels")

    def save(self, form: BlankLabelsForm) -> str:
        sheet = services.reserve_labels(self.request.clinic, form.cleaned_data["count"])
        return reverse("label_sheet", args=[sheet.pk])


@requires(Can.ENTER_RESULTS)
def label_sheet(request: Request, pk: int) -> HttpResponse:
    """Printed again, it leaves out the numbers that are on tubes by now."""
    sheets = LabelSheet.objects.filter(clinic__in=request.actor.clinic_ids(Can.VIEW))
    numbers = list(
        get_object_or_404(sheets, pk=pk).numbers.order_by("number").values_list("pk", flat=True)
    )
    used = holders_of(numbers)
    return _labels(request, [{"number": each} for each in numbers if each not in used], {})


def _labels(request: Request, labels: Sequence[Any], context: dict[str, Any]) -> HttpResponse:
    usual = {"paper": "sheet", "copies": 1, "used": 0} | request.session.get("labels", {})
    form = LayoutForm(request.POST if "paper" in request.POST else usual)
    layout = form.cleaned_data if form.is_valid() else usual
    request.session["labels"] = {name: layout[name] for name in ("paper", "copies")}
    is_sheet = layout["paper"] == "sheet"
    places = [None] * layout["used"] * is_sheet
    places += [label for label in labels for _copy in range(layout["copies"])]
    context |= {
        "form": form,
        "paper": layout["paper"],
        "pages": list(chunked(places, LABELS_ON_A4 if is_sheet else 1)),
        "back_url": list_url(request, reverse("tubes")),
    }
    return render(request, "laboratory/labels.html", context)


@requires(Can.ENTER_RESULTS)
def shipping_list(request: Request, shipment: int) -> HttpResponse:
    """A page for each clinic whose tubes were sent together."""
    ids = (
        Tube.objects.filter(shipment=shipment)
        .order_by("drawn_on", "id")
        .values_list("id", flat=True)
    )
    if not (tubes := shown(request.actor, list(ids), Action.PRINT)):
        raise Http404
    by_clinic = map_reduce(tubes, lambda tube: tube.clinic)
    context = {"shipment": str(shipment), "by_clinic": list(by_clinic.items())}
    return render(request, "laboratory/shipping_list.html", context)

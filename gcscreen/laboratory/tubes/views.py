"""Drawing blood, and sending, receiving, rejecting and giving up tubes."""

from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request
from gcscreen.core.ids import as_ids
from gcscreen.laboratory.tubes import scanning, services
from gcscreen.laboratory.tubes.forms import DrawForm, GiveUpForm, RejectForm, ScanForm
from gcscreen.lists.actions import MOST_CHOSEN, FromList, chosen, list_url
from gcscreen.lists.filters import clinics_in_view
from gcscreen.screening.domain.tubes import OUTSTANDING, TubeStatus, tubes_of
from gcscreen.screening.models import Tube
from gcscreen.screening.queries.tubes import long_ago, outstanding
from gcscreen.screening.views.base import ScreeningPage

_NAMED_AT_MOST = 100


class DrawBlood(FromList, ScreeningPage):
    form_class = DrawForm
    needs = Can.ENTER_RESULTS
    title = _("Draw blood")
    intro = _("Answer for today's tube. Its results will be scored with these answers.")

    def get_form_kwargs(self) -> dict[str, Any]:
        awaited = [tube.number for tube in tubes_of(self.screening) if tube.is_outstanding]
        return super().get_form_kwargs() | {"rule": self.screening.rule, "outstanding": awaited}

    def save(self, form: DrawForm) -> str:
        number = services.draw(self.request.actor, self.kwargs["pk"], form.values)
        messages.success(self.request, gettext("The tube is %(number)s.") % {"number": number})
        return self.back_url


PAGES = {"draw_blood": DrawBlood}


def tube_ids(request: Request) -> list[int]:
    """Those that were ticked on the list, or the one that a link names."""
    return chosen(request) or as_ids(request.GET.getlist("tube"))


def shown(actor: Actor, ids: Collection[int], action: Action = Action.LIST) -> list[Tube]:
    tubes = services.own_tubes(actor, ids)
    audit(actor.user_id, action, ((tube.clinic_id, tube.patient_id) for tube in tubes))
    return tubes


def nothing_chosen(request: Request) -> str:
    messages.warning(request, gettext("Tick at least one tube for which this is still to be done."))
    return list_url(request, reverse("tubes"))


def _say_how_many(request: Request, done: Collection[int]) -> str:
    if not done:
        return nothing_chosen(request)
    messages.success(request, gettext("Tubes recorded: %(count)d.") % {"count": len(done)})
    return list_url(request, reverse("tubes"))


class _AtOnce(GuardedForm):
    """A list's button that asks nothing more."""

    needs = Can.ENTER_RESULTS
    form_class = forms.Form
    http_method_names = ["post"]
    request: Request


class SendTubes(_AtOnce):
    def save(self, form: forms.Form) -> str:
        if shipment := services.send(self.request.actor, tube_ids(self.request)):
            return reverse("shipping_list", args=[shipment])
        return nothing_chosen(self.request)


class ReceiveTubes(_AtOnce):
    def save(self, form: forms.Form) -> str:
        request = self.request
        return _say_how_many(request, services.receive(request.actor, tube_ids(request)))


class _WithReason(GuardedForm):
    """A list's button, or a link, that leads to a question about the chosen tubes."""

    needs = Can.ENTER_RESULTS
    template_name = "laboratory/why.html"
    is_destructive = True
    record: Callable[..., list[int]]

    @cached_property
    def ids(self) -> list[int]:
        tubes = services.own_tubes(self.request.actor, tube_ids(self.request))
        return [tube.id for tube in tubes if tube.status in OUTSTANDING]

    @property
    def back_url(self) -> str:
        return list_url(self.request, reverse("tubes"))

    @property
    def is_answered(self) -> bool:
        return "asked" in self.request.POST

    def get_form_kwargs(self) -> dict[str, Any]:
        return {"data": self.request.POST} if self.is_answered else {}

    def get(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().get(request) if self.ids else redirect(nothing_chosen(request))

    def post(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        return super().post(request) if self.is_answered else self.get(request)

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        tubes = shown(self.request.actor, self.ids[:_NAMED_AT_MOST])
        return super().get_context_data(tubes=tubes, ids=" ".join(map(str, self.ids)), **kwargs)

    def save(self, form: forms.Form) -> str:
        why, note = form.cleaned_data["why"], form.cleaned_data["note"]
        done = type(self).record(self.request.actor, self.ids, why, note)
        return _say_how_many(self.request, done)


class RejectTubes(_WithReason):
    form_class, record = RejectForm, services.reject
    title = _("Reject tubes")
    submit = _("Reject")
    intro = _("Where the referral depends on the blood, the patient goes to Repeat blood.")


class GiveUpTubes(_WithReason):
    form_class, record = GiveUpForm, services.give_up
    title = _("Give up tubes")
    submit = _("Give up")
    intro = _("They leave the list of tubes. A patient who still needs blood stays on a list.")

    def get(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        if "old" in request.GET:
            clinics = clinics_in_view(request, Can.ENTER_RESULTS)
            old = outstanding([clinic.pk for clinic in clinics]).order_by("drawn_on", "id")
            old = old.filter(drawn_on__lt=long_ago(clinics[0].today()))
            self.ids = list(old.values_list("id", flat=True)[:MOST_CHOSEN])
        return super().get(request)


class ScanTubes(GuardedForm):
    needs = Can.ENTER_RESULTS
    template_name = "laboratory/scan.html"
    form_class = ScanForm
    title = _("Scan tubes")
    intro = _("For all of your clinics at once.")

    def save(self, form: ScanForm) -> str:
        actor, event = self.request.actor, form.cleaned_data["event"]
        ids, doubts = scanning.identify(actor, form.cleaned_data["numbers"])
        shipment = None
        if event == "sent":
            shipment = services.send(actor, ids)
            sent = Tube.objects.filter(shipment=shipment or 0)
            done = list(sent.values_list("id", flat=True))
        elif event == "received":
            done = services.receive(actor, ids)
        else:
            done = services.reject(actor, ids, event, form.cleaned_data["note"])
        self.request.session["scanned"] = ids, done, doubts, shipment
        return reverse("scan_tubes")

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context, actor = super().get_context_data(**kwargs), self.request.actor
        if scanned := self.request.session.pop("scanned", None):
            ids, done, doubts, shipment = scanned
            # The page would scroll to the box, past what it has to say.
            del context["form"].fields["numbers"].widget.attrs["autofocus"]
            tubes = shown(actor, ids)
            arrived = [each for each in tubes if each.status != TubeStatus.SENT]
            missing = scanning.left_behind(actor, arrived).values_list("id", flat=True)
            context["scanned"] = {
                "done": [tube for tube in tubes if tube.id in done],
                "unchanged": [tube for tube in tubes if tube.id not in done],
                "missing": shown(actor, list(missing)),
                "doubts": doubts,
                "shipment": shipment,
            }
        return context

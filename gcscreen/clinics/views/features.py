"""Turning a clinic's features on and off."""

from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.features import FEATURES
from gcscreen.clinics.requests import Request, own_clinic, requires
from gcscreen.clinics.services import change_settings


@requires(Can.MANAGE)
def features(request: Request, pk: int) -> HttpResponse:
    clinic = own_clinic(request, pk, Can.MANAGE)
    if request.method == "POST":
        is_on = "on" in request.POST
        if (switch := request.POST.get("on" if is_on else "off", "")) not in FEATURES:
            raise Http404
        change_settings(request.actor, pk, **{switch: is_on})
        done = _("%(feature)s: turned on.") if is_on else _("%(feature)s: turned off.")
        messages.success(request, done % {"feature": FEATURES[switch].title})
        return redirect("clinic_features", pk)
    rows = [(switch, feature, getattr(clinic, switch)) for switch, feature in FEATURES.items()]
    return render(request, "clinics/features.html", {"clinic": clinic, "features": rows})

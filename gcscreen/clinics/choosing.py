"""Choosing the clinic to work at."""

from typing import cast

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic, Staff
from gcscreen.clinics.requests import Request, requires


def matching(clinics: list[Clinic], query: str) -> list[Clinic]:
    words = query.casefold().split()
    return [
        clinic
        for clinic in clinics
        if all(word in f"{clinic.code} {clinic.name} {clinic.region}".casefold() for word in words)
    ]


@requires(Can.VIEW)
def choose_clinic(request: Request) -> HttpResponse:
    if request.method == "POST":
        chosen = request.actor.clinic(Can.VIEW, request.POST.get("clinic", ""))
        if not chosen:
            raise Http404
        request.session["clinic"] = chosen.pk
        staff = cast(Staff, request.user)
        staff.last_clinic = chosen
        staff.save(update_fields=["last_clinic"])
        return redirect("home")
    found = matching(request.actor.clinics(Can.VIEW), request.GET.get("find", ""))
    found.sort(key=lambda clinic: (not clinic.region, clinic.region))
    return render(request, "clinics/choose.html", {"clinics": found})

"""Sealed entries that come as a file, from a device that found no network."""

from collections import Counter

from django.http import HttpResponse
from django.shortcuts import render

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.outreach.forms.file import FileForm
from gcscreen.outreach.services.receiving import receive
from gcscreen.outreach.views.device import working_clinic


@requires(Can.REGISTER)
def upload(request: Request) -> HttpResponse:
    """Not a FormPage: each entry has its own transaction, so that staff can save meanwhile."""
    form = FileForm(request.POST, request.FILES) if request.method == "POST" else FileForm()
    fates = None
    if form.is_valid():
        fates = Counter(receive(request.user, working_clinic(request), form.cleaned_data["file"]))
    return render(request, "outreach/file.html", {"form": form, "fates": fates})

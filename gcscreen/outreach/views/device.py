"""The outreach page, and the calls that its scripts make."""

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.contrib.staticfiles.storage import staticfiles_storage
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.shortcuts import render
from django.utils import translation

from gcscreen.accounts.services import idle
from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request, requires
from gcscreen.outreach import presenters
from gcscreen.outreach.domain import parcel
from gcscreen.outreach.forms.visit import VisitForm
from gcscreen.outreach.services.receiving import receive
from scoring.problems import Problem


def working_clinic(request: Request) -> Clinic:
    """Where the user is now or, if they only read there, a clinic where they may register."""
    clinics = request.actor.clinics(Can.REGISTER)
    if not clinics:
        raise PermissionDenied
    return request.clinic if request.clinic in clinics else clinics[0]


@requires(Can.REGISTER)
def page(request: Request) -> HttpResponse:
    """A device keeps this, so it holds no patient and nothing that opens the site."""
    clinic, asked = working_clinic(request), request.GET.get("language", "")
    with translation.override(
        asked if asked in dict(settings.LANGUAGES) else request.LANGUAGE_CODE
    ):
        form = VisitForm(rule=clinic.scoring_rule)
        script = presenters.script_settings(request.user, clinic, form)
        context = {"form": form, "clinic": clinic, "script": script}
        return render(request, "outreach/page.html", context)


@login_not_required
def worker(request: HttpRequest) -> FileResponse:
    """A service worker can serve only the addresses beside and below its own."""
    script = staticfiles_storage.open("js/outreach/worker.js")
    return FileResponse(script, content_type="text/javascript")


@requires(Can.REGISTER)
def send(request: Request) -> HttpResponse:
    """A GET tells a device that it may send. A POST takes entries, and says what became of each."""
    clinic = working_clinic(request)
    if request.method != "POST":
        owner = presenters.owner(request.user, clinic)
        files = presenters.files_to_keep()
        return JsonResponse({"token": get_token(request), "owner": owner, "files": files})
    try:
        fates = receive(request.user, clinic, parcel.read(request.body))
    except Problem as problem:
        return JsonResponse({"detail": str(problem)}, status=400)
    if {"stored", "held"}.intersection(fates):
        idle.note_activity(request)
    return JsonResponse({"fates": fates})

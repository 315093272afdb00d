from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.research.models import Fit, LocalModel

_KINDS = {"json": "application/json", "html": "text/html; charset=utf-8"}


@requires(Can.ADMINISTER)
def model(request: Request, pk: int) -> HttpResponse:
    found = get_object_or_404(LocalModel, pk=pk)
    return _file(f"{found.name} {found.version}", "json", found.text)


@requires(Can.ADMINISTER)
def fit_model(request: Request, pk: int) -> HttpResponse:
    fit = get_object_or_404(Fit.objects.exclude(model_file=""), pk=pk)
    return _file(fit.options["name"], "json", fit.model_file)


@requires(Can.ADMINISTER)
def fit_report(request: Request, pk: int) -> HttpResponse:
    fit = get_object_or_404(Fit.objects.exclude(report=""), pk=pk)
    return _file(fit.options["name"], "html", fit.report)


def _file(name: str, ending: str, text: str) -> HttpResponse:
    disposition = content_disposition_header(True, f"{slugify(name, True) or 'model'}.{ending}")
    headers = {"Content-Disposition": disposition}
    return HttpResponse(text, content_type=_KINDS[ending], headers=headers)

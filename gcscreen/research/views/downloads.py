from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.core.downloads import attachment
from gcscreen.research.models import Fit, LocalModel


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
    return attachment(f"{slugify(name, True) or 'model'}.{ending}", text)

import json
from collections.abc import Sequence
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request
from gcscreen.core.downloads import attachment
from gcscreen.reports.domain import who
from gcscreen.reports.forms import FILTERS, PLACE_FILTERS
from gcscreen.reports.presenters import summary
from gcscreen.reports.presenters.dashboards import PAGES
from gcscreen.reports.presenters.dashboards.overview import printed
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.views.downloads import csv_download, file_name
from gcscreen.reports.views.filters import filter_bar, reporting, scope, sheet_of, trail

# They stay when the filters change. The planner's own numbers start again from the new clinics'.
_KEPT = ("sort", "source", "screening_cost", "gastroscopy_cost")


@reporting
def dashboard(request: Request, name: str) -> HttpResponse:
    page, names = PAGES[name], _filters_for(request, name)
    sheet = sheet_of(request, names)
    content = None if _is_empty(sheet, name) else page.content(sheet)
    context = {
        **filter_bar(request, names),
        **_about(request, sheet),
        "name": name,
        "page": page,
        "content": content,
        "trail": trail(sheet, page.url_name),
        "kept": [(each, request.GET[each]) for each in _KEPT if each in request.GET],
        "kept_filters": [(key, each) for key, values in sheet.filters.items() for each in values],
        "may_export": all(request.actor.can(Can.EXPORT, clinic.pk) for clinic in sheet.clinics),
        "may_administer": request.actor.can_anywhere(Can.ADMINISTER),
    }
    return render(request, "reports/dashboard.html", context)


@reporting
def printable(request: Request) -> HttpResponse:
    sheet = sheet_of(request)
    pages = printed.pages(sheet) if sheet.census.count(who.SCREENED) else []
    context = {"sheets": pages, "definitions": printed.definitions(pages), **_about(request, sheet)}
    return render(request, "reports/printable.html", context | filter_bar(request))


@reporting
def download(request: Request, name: str, table: str) -> HttpResponse:
    if name not in PAGES:
        raise Http404
    sheet = sheet_of(request, _filters_for(request, name))
    if (panel := PAGES[name].content(sheet).table(table)) is None:
        raise Http404
    return csv_download(panel.csv(), file_name(f"{name}-{table}", sheet, "csv"))


@reporting
def as_json(request: Request) -> HttpResponse:
    sheet = sheet_of(request)
    report = summary.report(sheet.census.selection)
    return attachment(file_name("report", sheet, "json"), json.dumps(report, indent=2))


def _filters_for(request: Request, name: str) -> Sequence[str]:
    """A plan from the study's counts takes only its starting numbers from the site."""
    return PLACE_FILTERS if name == "capacity" and request.GET.get("source") != "local" else FILTERS


def _is_empty(sheet: Sheet, name: str) -> bool:
    """A period in which nobody was screened still has its targets, and people who are waiting."""
    if name == "capacity" or sheet.census.count(who.SCREENED):
        return False
    ever = sheet.changed(first=None, last=None, where={})
    return name not in ("overview", "clinics") or not ever.census.count(who.SCREENED)


def _about(request: Request, sheet: Sheet) -> dict[str, Any]:
    where = scope(sheet.census.selection, request.GET.get("region", ""))
    return {"scope": where, "today": sheet.census.today}

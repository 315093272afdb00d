"""The Endoscopy quality page. The other dashboards count screenings, and this gastroscopies."""

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from gcscreen.clinics.requests import Request
from gcscreen.reports.forms import PLACE_AND_DATES
from gcscreen.reports.presenters.dashboards import endoscopy
from gcscreen.reports.views.downloads import csv_download, file_name
from gcscreen.reports.views.filters import filter_bar, reporting, sheet_of, trail


@reporting
def page(request: Request) -> HttpResponse:
    sheet = sheet_of(request, PLACE_AND_DATES)
    context = {
        **filter_bar(request, PLACE_AND_DATES),
        "name": "endoscopy",
        "content": endoscopy.content(sheet),
        "trail": trail(sheet, "endoscopy_quality"),
    }
    return render(request, "reports/endoscopy.html", context)


@reporting
def download(request: Request, table: str) -> HttpResponse:
    sheet = sheet_of(request, PLACE_AND_DATES)
    content = endoscopy.content(sheet)
    if content is None:
        return redirect(reverse("endoscopy_quality", query=request.GET))
    if (panel := content.table(table)) is None:
        raise Http404
    return csv_download(panel.csv(), file_name(f"endoscopy-{table}", sheet, "csv"))

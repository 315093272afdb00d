from functools import wraps
from typing import Any

from django.core.paginator import Paginator
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.reports.domain import who
from gcscreen.reports.forms import FILTERS, filter_fields
from gcscreen.reports.presenters import summary
from gcscreen.reports.presenters.dashboards import PAGES
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.queries.lists import ScreeningIds
from gcscreen.reports.views.downloads import csv_download, json_download
from gcscreen.screening.counts.dimension_labels import described
from gcscreen.screening.presenters.table import table_rows
from gcscreen.screening.queries.listing import PAGE_SIZE
from gcscreen.screening.queries.selection import Selection
from scoring.problems import Problem


def reporting(view: Any) -> Any:
    """A filter that cannot be read gets a page that says why."""

    @requires(Can.READ_QUARTERS)
    @wraps(view)
    def guarded(request: Request, **arguments: str) -> HttpResponse:
        if not request.actor.can_anywhere(Can.REPORT):
            return redirect("quarters")
        try:
            return view(request, **arguments)
        except Problem as problem:
            context = {"problem": problem, **_filter_bar(request)}
            return render(request, "reports/bad_filter.html", context, status=400)

    return guarded


@reporting
def dashboard(request: Request, name: str) -> HttpResponse:
    return render(
        request,
        "reports/dashboard.html",
        _context(request, [name]) | {"name": name, "page": PAGES[name]},
    )


@reporting
def whole_report(request: Request) -> HttpResponse:
    names = [name for name in PAGES if name != "capacity"]
    return render(request, "reports/whole.html", _context(request, names))


@reporting
def download(request: Request, name: str, table: str) -> HttpResponse:
    panels = PAGES[name].content(_sheet(request)).panels if name in PAGES else ()
    panel = next((panel for panel in panels if panel.name == table), None)
    if panel is None:
        raise Http404
    return csv_download(panel.csv(), f"{name}-{table}.csv")


@reporting
def as_json(request: Request) -> HttpResponse:
    return json_download(summary.report(_sheet(request).census.selection), "report.json")


@requires(Can.VIEW)
@reporting
def patients(request: Request) -> HttpResponse:
    actor = request.actor
    selection = Selection.from_query(actor, Can.REPORT, request.GET)
    page = Paginator(ScreeningIds(selection), PAGE_SIZE).get_page(request.GET.get("page"))
    query = request.GET.copy()
    query.pop("page", None)
    context = {
        "page": page,
        "rows": table_rows(actor, page),
        "total": f"{page.paginator.count:,}",
        "scope": _scope(selection),
        "show_clinic": len(selection.clinics) > 1,
        "may_export": _may_export(request, selection),
        "list_query": query.urlencode(),
        "filters": urlencode(_filters(request), doseq=True),
    }
    return render(request, "reports/patients.html", context)


def _filters(request: Request) -> dict[str, list[str]]:
    given = {name: [value for value in request.GET.getlist(name) if value] for name in FILTERS}
    return {name: values for name, values in given.items() if values}


def _sheet(request: Request) -> Sheet:
    filters = _filters(request)
    selection = Selection.from_query(
        request.actor, Can.REPORT, QueryDict(urlencode(filters, doseq=True))
    )
    return Sheet(request.actor, selection, filters, request.GET)


def _context(request: Request, names: list[str]) -> dict[str, Any]:
    sheet = _sheet(request)
    is_empty = "capacity" not in names and not sheet.census.count(who.SCREENED)
    sections = (
        [] if is_empty else [(name, PAGES[name], PAGES[name].content(sheet)) for name in names]
    )
    return {
        **_filter_bar(request),
        "pages": PAGES,
        "kept_filters": [(name, each) for name, values in sheet.filters.items() for each in values],
        "sections": sections,
        "has_charts": any(panel.chart for *_, content in sections for panel in content.panels),
        "scope": _scope(sheet.census.selection),
        "may_export": not is_empty and _may_export(request, sheet.census.selection),
        "today": sheet.census.today,
    }


def _may_export(request: Request, selection: Selection) -> bool:
    return all(request.actor.can(Can.EXPORT, clinic.pk) for clinic in selection.clinics)


def _filter_bar(request: Request) -> dict[str, Any]:
    return {
        "filter_fields": filter_fields(request.actor.clinics(Can.REPORT), request.GET),
        "filters": urlencode(_filters(request), doseq=True),
    }


def _scope(selection: Selection) -> list[tuple[str, str]]:
    clinics = selection.clinics
    regions = {clinic.region_id for clinic in clinics}
    where = [
        (_("Clinic"), clinics[0].name) if len(clinics) == 1 else (_("Clinics"), str(len(clinics)))
    ]
    if len(regions) == 1 and any(regions):
        where.append((_("Region"), str(clinics[0].region)))
    return [*where, *described(selection)]

"""What every dashboard's view does with the filters in its address."""

from collections.abc import Sequence
from functools import wraps
from typing import Any

from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import today_at
from gcscreen.clinics.regions import Regions
from gcscreen.clinics.requests import Request, requires
from gcscreen.reports.forms import FILTERS, filter_fields, presets
from gcscreen.reports.presenters.dashboards import PAGES
from gcscreen.reports.presenters.sheet import Query, Sheet
from gcscreen.reports.presenters.values import Value
from gcscreen.screening.counts.dimension_labels import described
from gcscreen.screening.queries.selection import UNKNOWN, Selection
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
            context = {"problem": problem, **filter_bar(request)}
            return render(request, "reports/bad_filter.html", context, status=400)

    return guarded


def filters_of(request: Request, names: Sequence[str] = FILTERS) -> Query:
    given = {name: list(filter(None, request.GET.getlist(name))) for name in names}
    return {name: values for name, values in given.items() if values}


def sheet_of(request: Request, names: Sequence[str] = FILTERS) -> Sheet:
    filters = filters_of(request, names)
    query = QueryDict(urlencode(filters, doseq=True))
    selection = Selection.from_query(request.actor, Can.REPORT, query)
    return Sheet(request.actor, selection, filters, request.GET, request.get_full_path())


def filter_bar(request: Request, names: Sequence[str] = FILTERS) -> dict[str, Any]:
    """For `filters.html`, with the filters of these names, and `tabs.html`, which carries all."""
    clinics, filters = request.actor.clinics(Can.REPORT), filters_of(request)
    chosen = [request.GET.get(name, "") for name in ("from", "to")]
    spans = {label: list(map(str, dates)) for label, dates in presets(today_at(clinics)).items()}
    return {
        "filter_fields": [
            each for each in filter_fields(clinics, request.GET) if each["name"] in names
        ],
        "presets": [
            {
                "label": label,
                "first": span[0] or None,
                "last": span[1] or None,
                "is_current": span == chosen,
            }
            for label, span in (spans | {_("All dates"): ["", ""]}).items()
            if "from" in names
        ],
        "pages": PAGES,
        "filters": urlencode(filters, doseq=True),
        "is_filtered": any(name in filters for name in names),
    }


def trail(sheet: Sheet, page: str) -> list[Value]:
    """The way back up, from a locality through its clinic and regions to all that one may see."""
    selection, everywhere = sheet.census.selection, sheet.actor.clinics(Can.REPORT)
    if not sheet.filters.keys() & {"region", "clinic", "locality"}:
        return []
    regions, clinic = Regions(), sheet.clinics[0] if len(sheet.clinics) == 1 else None
    named = regions.named(sheet.filters["region"][-1]) if "region" in sheet.filters else None
    region_id = named.pk if named else None
    path = regions.path(clinic.region_id if clinic and "clinic" in sheet.filters else region_id)

    def step(name: str, **place: list[str]) -> Value:
        nowhere: Query = {"region": [], "clinic": [], "locality": []}
        return Value(name, url=sheet.page_url(page, **nowhere | place))

    steps = [step(_("All clinics")), *(step(each.name, region=[each.name]) for each in path)]
    steps = steps if len(everywhere) > 1 else []
    if clinic and sheet.filters.keys() & {"clinic", "locality"}:
        steps.append(step(clinic.name, clinic=[clinic.code]))
    elif "clinic" in sheet.filters:
        steps.append(Value(_("%(count)d chosen") % {"count": len(sheet.clinics)}))
    if selection.locality:
        steps.append(
            Value(_("Not recorded") if selection.locality == UNKNOWN else selection.locality)
        )
    return [*steps[:-1], steps[-1]._replace(url="")] if len(steps) > 1 else []


def scope(selection: Selection, region: str = "") -> list[tuple[str, str]]:
    """The filters in words, for a printed page or a list."""
    clinics = selection.clinics
    where = (
        (_("Clinic"), clinics[0].name) if len(clinics) == 1 else (_("Clinics"), str(len(clinics)))
    )
    return [*([(_("Region"), region)] if region else []), where, *described(selection)]

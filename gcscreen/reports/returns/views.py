"""The return: to read, to download and to keep."""

from collections import Counter
from dataclasses import replace
from datetime import date

from django import forms
from django.db.models import Count
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.decorators import method_decorator
from django.utils.formats import date_format
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import today_at
from gcscreen.clinics.requests import Request, requires
from gcscreen.core.downloads import attachment
from gcscreen.core.pages import FormPage
from gcscreen.reports.domain.periods import last_quarter
from gcscreen.reports.forms import PLACE_AND_DATES, PLACE_FILTERS
from gcscreen.reports.presenters.panels import Panel
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import BLANK, Value
from gcscreen.reports.returns import submitted
from gcscreen.reports.returns.table import RATES, TARGETS, WORK, Column, Return
from gcscreen.reports.returns.workbook import written
from gcscreen.reports.views.filters import filter_bar, filters_of, reporting
from gcscreen.screening.queries.selection import Selection

_MAIN_WORK = ("screenings", "people_scoped", "high_grade", "cancers")
_OF_PERIOD = (*(column for column in WORK if column.key in _MAIN_WORK), *RATES)
_COMPLETION = tuple(column for column in TARGETS if column.out_of)
LISTED = 40


@reporting
def page(request: Request) -> HttpResponse:
    selection, query = _asked(request)
    if not (request.GET.get("from") and request.GET.get("to")):
        return redirect(reverse("returns", query=query))
    kept = submitted.visible(request.actor).select_related("by").defer("counts", "workbook")
    bar = filter_bar(request, PLACE_AND_DATES)
    context = {
        **bar,
        "presets": [each for each in bar["presets"] if each["first"]],
        "name": "returns",
        "filters": query.urlencode(),
        "panel": _panel(Sheet(request.actor, selection, {}, query), Return.of(selection)),
        "may_submit": submitted.may_submit(request.actor, selection.clinics),
        "submitted": kept.annotate(size=Count("clinics"))[:LISTED],
    }
    return render(request, "reports/returns/return.html", context)


@reporting
def download(request: Request) -> HttpResponse:
    selection, query = _asked(request)
    places = [name for filter in PLACE_FILTERS for name in query.getlist(filter)]
    return _workbook(written(Return.of(selection)), *places[:3], query["from"], query["to"])


@method_decorator(reporting, name="dispatch")
class Submit(FormPage):
    request: Request
    http_method_names = ["post"]
    form_class = forms.Form
    done = _("The return is kept as it is now. Download it, and send it to your programme.")

    def save(self, form: forms.Form) -> str:
        kept = submitted.submit(self.request.actor, _asked(self.request)[0])
        return reverse("submitted_return", args=[kept.pk])


@requires(Can.REPORT)
def submitted_return(request: Request, pk: int) -> HttpResponse:
    kept = get_object_or_404(submitted.visible(request.actor), pk=pk)
    context = {"kept": kept, "differences": list(submitted.differences(kept))}
    return render(request, "reports/returns/submitted.html", context)


@requires(Can.REPORT)
def submitted_workbook(request: Request, pk: int) -> HttpResponse:
    kept = get_object_or_404(submitted.visible(request.actor), pk=pk)
    return _workbook(bytes(kept.workbook), kept.first, kept.last, f"submitted-{kept.pk}")


def _asked(request: Request) -> tuple[Selection, QueryDict]:
    """With no dates, the last quarter that has ended. With one, the rest of its year."""
    query = QueryDict(urlencode(filters_of(request, PLACE_AND_DATES), doseq=True), mutable=True)
    selection = Selection.from_query(request.actor, Can.REPORT, query)
    first, last = selection.first, selection.last
    if not (first or last):
        first, last = last_quarter(today_at(selection.clinics))
    first = first or date((last or date.min).year, 1, 1)
    last = last or date(first.year, 12, 31)
    query["from"], query["to"] = first.isoformat(), last.isoformat()
    return replace(selection, first=first, last=last), query


def _panel(sheet: Sheet, made: Return) -> Panel:
    """The workbook's main columns, with everyone's total first."""
    completion = [each for each in _COMPLETION if any(row.year[each.out_of] for row in made.rows)]
    rows = [
        (
            Value(row.name, is_heading=not row.code),
            *(_value(sheet, column, row.period) for column in _OF_PERIOD),
            *(_value(sheet, column, row.year) for column in completion),
        )
        for row in made.rows[-1:] + made.rows[:-1]
    ]
    columns = [_("Clinic"), *(column.figure for column in (*_OF_PERIOD, *completion))]
    title, note = f"{date_format(made.first)} – {date_format(made.last)}", " ".join(made.notes)
    return Panel("return", title, columns, rows, note=note, is_by_place=True)


def _value(sheet: Sheet, column: Column, counts: Counter[str]) -> Value:
    count = sheet.counted(counts[column.key])
    if not column.out_of:
        return count
    whole = sheet.counted(counts[column.out_of])
    return sheet.rate(count, whole) if whole.number else BLANK


def _workbook(content: bytes, *named: object) -> HttpResponse:
    name = "_".join(map(str, ("return", *named))).replace("/", "-") + ".xlsx"
    return attachment(name, content)

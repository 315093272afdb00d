from collections.abc import Iterator
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

from django.core.exceptions import BadRequest
from django.http import FileResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.core.translating import in_active_language
from gcscreen.exchange.exports import writers
from gcscreen.exchange.exports.columns import columns, dictionary
from gcscreen.exchange.exports.forms import ExportForm
from gcscreen.exchange.exports.rows import exported
from gcscreen.exchange.imports import services
from gcscreen.exchange.imports.wording import URGENT
from gcscreen.exchange.models import Import
from gcscreen.reports.domain.who import SCREENED
from gcscreen.reports.queries.census import Census
from gcscreen.screening.domain.field_groups import H_PYLORI
from gcscreen.screening.queries.selection import Selection
from gcscreen.screening.queries.worklists import WORKLISTS
from scoring.fields import FIELDS
from scoring.problems import Problem
from scoring.reading.headers import WHY_REFUSED


@requires(Can.EXPORT)
def export(request: Request) -> HttpResponseBase:
    actor = request.actor
    try:
        selection = Selection.from_query(actor, Can.EXPORT, request.GET)
    except Problem as problem:
        raise BadRequest from problem
    count = Census(selection).count(SCREENED)
    may_identify = all(actor.can(Can.EXPORT_IDENTIFIED, clinic.pk) for clinic in selection.clinics)
    form = ExportForm(may_identify, data=request.POST if request.method == "POST" else None)
    if form.is_valid():
        identified = form.cleaned_data.get("identified", False)
        rows, described = exported(actor, selection, identified), columns(identified)
        name = f"screenings-{timezone.localdate()}{'-identified' if identified else ''}"
        if form.cleaned_data["format"] == "csv":
            return _csv(name, chain([list(described)], rows))
        try:
            writers.check_fits_xlsx(count)
            return _xlsx(name, described, rows)
        except Problem as problem:
            form.add_error("format", str(problem))
    context = {
        "form": form,
        "selection": selection,
        "count": count,
        "worklist": WORKLISTS.get(selection.worklist),
        "is_narrowed": bool(selection.where or selection.referred_by),
    }
    return render(request, "exchange/export.html", context)


@requires(Can.EXPORT)
def data_dictionary(request: Request) -> HttpResponseBase:
    return _csv("data-dictionary", list(dictionary(columns(False) | columns(True))))


@requires(Can.IMPORT)
def template(request: Request) -> HttpResponseBase:
    described = {name: (field.label, field.kind) for name, field in FIELDS.items()}
    is_followed = any(each.follows_h_pylori for each in request.actor.clinics(Can.IMPORT))
    for name in ("clinic", "age_max", "placeholders", *(() if is_followed else H_PYLORI)):
        del described[name]
    return _xlsx("import-template", described, [])


@requires(Can.IMPORT)
def refused_rows(request: Request, pk: int) -> HttpResponseBase:
    """They keep the file's own columns, so that they can be put right and imported."""
    import_ = get_object_or_404(Import.seen_by(request.actor), pk=pk)
    header = [_("Row"), str(WHY_REFUSED), *import_.titles]
    urgent = f"{URGENT} "

    def lines() -> Iterator[list[str]]:
        for row in services.seen(request.actor, import_.rows.filter(status="refused")):
            for number, *cells in row.lines:
                yield [number, urgent * row.is_urgent + in_active_language(row.reason), *cells]

    return _csv(f"refused-rows-{import_.pk}", chain([header], lines()))


def _csv(name: str, rows: writers.Rows) -> HttpResponseBase:
    disposition = content_disposition_header(True, f"{name}.csv")
    headers = {"Content-Type": "text/csv; charset=utf-8", "Content-Disposition": disposition}
    return StreamingHttpResponse(writers.csv_blocks(rows), headers=headers)


def _xlsx(name: str, described: Any, rows: writers.Rows) -> HttpResponseBase:
    file = TemporaryFile()  # noqa: SIM115 - the response closes it
    writers.write_xlsx(file, described, rows)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{name}.xlsx")

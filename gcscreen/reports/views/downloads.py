import re
from typing import Any

from django.http import HttpResponse, JsonResponse
from django.utils.http import content_disposition_header

from gcscreen.reports.presenters.sheet import Query, Sheet
from gcscreen.screening.queries.selection import Selection

_MOST_NAMED = 3


def file_name(stem: str, sheet: Sheet, ending: str) -> str:
    return f"{'_'.join([stem, *filter_words(sheet.filters, sheet.census.selection)])}.{ending}"


def filter_words(filters: Query, selection: Selection) -> list[str]:
    """The period and the other filters, fit for a file's name."""
    ends = {"from": selection.first, "to": selection.last}
    words = [f"{name}-{day}" for name, day in ends.items() if day] or ["all-dates"]
    for name, values in filters.items():
        if name not in ("from", "to"):
            named = "-".join(values) if len(values) <= _MOST_NAMED else f"{len(values)}-chosen"
            words.append(re.sub(r"\W+", "-", f"{name}-{named}")[:50])
    return words


def csv_download(text: str, name: str) -> HttpResponse:
    # Excel reads a CSV as UTF-8 only when it starts with a byte-order mark.
    content = text.encode("utf-8-sig")
    return HttpResponse(content, "text/csv; charset=utf-8", headers=_saved_as(name))


def json_download(content: dict[str, Any], name: str) -> HttpResponse:
    return JsonResponse(content, headers=_saved_as(name), json_dumps_params={"indent": 2})


def _saved_as(name: str) -> dict[str, Any]:
    return {"Content-Disposition": content_disposition_header(True, name)}

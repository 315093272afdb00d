import re

from django.http import HttpResponse

from gcscreen.core.downloads import attachment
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
    return attachment(name, text.encode("utf-8-sig"))

"""What a list shows of each row, and what can be done from it."""

import re
from collections.abc import Callable, Sequence
from datetime import date
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

from django.utils.formats import date_format
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language

from gcscreen.clinics.access import Can

# A space after 11 digits in a row starts another number.
_DIALLED = re.compile(r"\+?\d(?:(?<!\d{11})[ ()-]+\d|\d){5,}")


class Cell(NamedTuple):
    """A value, perhaps as a link or a coloured tag, with smaller notes under it."""

    value: Any = None
    url: str = ""
    tag: str = ""  # The end of a CSS class, such as "urgent" for `tag-urgent`.
    notes: Sequence[Any] = ()  # Each is a value or a Cell.

    @classmethod
    def of(cls, shown: Any) -> "Cell":
        return shown if type(shown) is cls else cls(shown)

    @classmethod
    def phone(cls, number: str) -> "Cell":
        """A tap calls it, or the first of several."""
        found = _DIALLED.search(number)
        return cls(number, "tel:" + re.sub(r"[ ()-]", "", found[0]) if found else "")

    @property
    def text(self) -> str:
        lines = (words(self.value), *(Cell.of(note).text for note in self.notes))
        return "; ".join(filter(None, lines))

    @property
    def html(self) -> SafeString:
        """Built here, because a template takes three times as long."""
        if html := escape(words(self.value)):
            if self.tag:
                html = f'<span class="tag tag-{escape(self.tag)}">{html}</span>'
            if self.url:
                html = f'<a href="{escape(self.url)}">{html}</a>'
        for note in self.notes:
            if line := Cell.of(note).html:
                html += f'<div class="hint">{line}</div>'
        return mark_safe(html)


class Column(NamedTuple):
    """One that is blank in every row of a page is not shown."""

    title: Any
    show: Callable[[Any], Any]  # From a row: text, a number, a date, None or a Cell.
    sort: Sequence[str] = ()  # The fields that a click on its title sorts by.
    style: str = ""  # CSS classes: "num", "brief" (never wraps) or "wordy".
    # Unless it is, a spreadsheet has it only for those who may export identified data.
    is_anonymous: bool = False
    parts: Sequence["Column"] = ()  # What a spreadsheet has in its place.
    needs: Can | None = None  # It is blank in a row where the user may not do this.

    @property
    def sort_key(self) -> str:
        return self.sort[0].removeprefix("-")


class RowAction(NamedTuple):
    """A button in a row, for the address `url_name` with the row's ID. It is also sent `next`."""

    label: Any
    url_name: str
    needs: Can
    applies: Callable[[Any], Any] = lambda row: True
    # "link" opens a page, "post" acts at once, and "inline" opens a `FromList` form in the row.
    kind: str = "link"


class BulkAction(NamedTuple):
    """A button that posts the ticked rows to `url_name`, whose view reads them with `chosen`."""

    label: Any
    url_name: str
    needs: Can
    applies: Callable[[Any], Any] = lambda row: True


def words(value: Any) -> str:
    if type(value) is date:
        return _day(get_language(), value)
    return "" if value is None else str(value)


@lru_cache(maxsize=8192)
def _day(language: str, day: date) -> str:
    return date_format(day)

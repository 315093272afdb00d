"""One figure as a page shows it and as a download holds it."""

from html import escape
from typing import Any, NamedTuple

from django.utils.safestring import SafeString

from gcscreen.reports.domain.figures import Unit
from scoring.development.wording import show_interval
from scoring.evaluation import Estimate

_STYLES: dict[Unit, str] = {
    "count": ",.0f",
    "percent": ".1%",
    "per_thousand": ".1f",
    "inverse": ",.0f",
    "ratio": ".2f",
    "decimal": ".3f",
}


class Value(NamedTuple):
    text: str
    # What a download holds, if not the text.
    number: float | None = None
    # The list of these patients, or another page.
    url: str = ""
    interval: Estimate | None = None
    interval_text: str = ""
    # A rate's numerator and denominator.
    parts: tuple["Value", "Value"] | None = None
    # Why there is no figure.
    reason: str = ""
    flag: str = ""
    # It names the rows below it.
    is_heading: bool = False
    # A few words after it, in a tile.
    remark: str = ""
    # HTML from `bars`, which a page shows in its place.
    drawing: str = ""

    def link(self) -> SafeString:
        text = escape(self.text)
        return SafeString(f'<a href="{escape(self.url)}">{text}</a>' if self.url else text)

    def fraction(self) -> SafeString:
        return SafeString(" / ".join(part.link() for part in self.parts or ()))

    def brief(self) -> SafeString:
        """A rate of too few people gives its counts instead."""
        is_of_few = self.reason and self.parts and self.parts[1].number
        return self.fraction() if is_of_few else self.link()

    def html(self, keeps_room: bool = False) -> SafeString:
        """`keeps_room` lines a plain figure up with those that have an interval."""
        shown: str = self.drawing or self.link()
        if self.flag:
            shown = f'<span class="tag tag-flag">{escape(self.flag)}</span> {shown}'
        if self.reason and not self.drawing:
            shown = f'<span class="withheld" title="{escape(self.reason)}">{shown}</span>'
        if self.interval_text or (keeps_room and shown):
            shown = f"{shown} <small>{self.interval_text}</small>"
        if self.parts:
            shown = f'{shown} <small class="parts">{self.fraction()}</small>'
        return SafeString(shown)

    def data(self) -> dict[str, Any]:
        """Columns for a download, by the suffix of their heading."""
        columns: dict[str, Any] = {
            "": self.reason or (self.text if self.number is None else self.number)
        }
        if self.interval:
            columns |= {"low": self.interval.low, "high": self.interval.high}
        if self.parts:
            columns |= {"n": self.parts[0].data()[""], "N": self.parts[1].data()[""]}
        return columns


BLANK = Value("")


def number(value: float, unit: Unit = "count") -> Value:
    return Value(format(value, _STYLES[unit]), value)


def with_interval(figure: Estimate, unit: Unit) -> Value:
    style = _STYLES[unit]
    interval = show_interval(figure, style)
    return Value(format(figure.estimate, style), figure.estimate, "", figure, interval)

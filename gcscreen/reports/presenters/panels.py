"""The pieces of a dashboard. A panel is a table, with perhaps a chart drawn from its figures."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import zip_longest
from typing import Any, NamedTuple

import orjson
import pandas as pd
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from gcscreen.reports.domain.figures import Indicator
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import Value
from scoring.development.charts import Chart
from scoring.reading.formulas import guard

Row = Sequence[Value]
_COLUMNS_ON_A_PHONE = 4


class Line(NamedTuple):
    label: Indicator | str
    value: Value


class Tile(NamedTuple):
    indicator: Indicator
    value: Value
    note: str = ""
    # Related figures, and then this one in earlier periods.
    lines: Sequence[Line] = ()
    earlier: Sequence[Line] = ()

    @property
    def related(self) -> list[Indicator]:
        return [line.label for line in self.lines if isinstance(line.label, Indicator)]


class Notice(NamedTuple):
    """Something that needs attention."""

    indicator: Indicator
    value: Value
    sentence: str
    is_urgent: bool = False


class Sorter(NamedTuple):
    url: str = ""
    # "ascending" or "descending", if the table is in this column's order now.
    order: str = ""


def explained(items: Sequence[Indicator | Any]) -> list[str]:
    line = _("%(name)s: %(definition)s")
    texts = (
        line % {"name": each.label, "definition": each.definition}
        if isinstance(each, Indicator)
        else str(each)
        for each in items
    )
    return list(dict.fromkeys(texts))


def tile(sheet: Sheet, indicator: Indicator, note: str = "") -> Tile:
    return Tile(indicator, sheet.value(indicator), note)


def heading(label: Any, *values: Value) -> Row:
    return (Value(str(label), is_heading=True), *values)


def row(label: Any, *values: Value) -> Row:
    return (Value(str(label)), *values)


@dataclass
class Panel:
    name: str
    title: Any
    # A column of figures is headed by its indicator, which brings its definition.
    columns: Sequence[Indicator | Any]
    rows: Sequence[Row]
    # Further indicators, and sentences.
    definitions: Sequence[Indicator | Any] = ()
    # A sentence that is always shown, such as how many were left out.
    note: str = ""
    chart: Chart | None = None
    is_wide: bool = False
    # It stands beside two others.
    is_tall: bool = False
    # Where there is a chart it says enough, so the table waits until it is asked for.
    is_folded: bool = False
    # A row for each region, clinic or locality, set close so that many fit.
    is_by_place: bool = False
    # What the colours of its bars mean, by tier.
    colours: Mapping[str, str] = field(default_factory=dict)
    sorters: Sequence[Sorter] = ()
    # A link to the rows that it leaves out.
    more: Value | None = None

    @property
    def hides_table(self) -> bool:
        return self.is_folded and self.chart is not None

    @property
    def has_cards(self) -> bool:
        """Whether it is too wide for a phone, where each of its rows is then a card."""
        return self.is_by_place or len(self.columns) > _COLUMNS_ON_A_PHONE

    def body(self) -> SafeString:
        """Built here because a template takes ten times as long over 115 clinics."""
        lines = []
        ranged = [
            any(value.interval for value in column) for column in zip(*self.rows, strict=True)
        ]
        starts = [
            f'<td data-label="{escape(str(column))}">' if self.has_cards else "<td>"
            for column in self.columns[1:]
        ]
        for first, *others in self.rows:
            shown = zip(starts, map(Value.html, others, ranged[1:]), strict=True)
            cells = [f"{start}{html}</td>" for start, html in shown]
            start = '<tr class="heading">' if first.is_heading else "<tr>"
            lines.append(f'{start}<th scope="row">{first.html()}</th>{"".join(cells)}</tr>')
        return SafeString("".join(lines))

    def headings(self) -> Iterator[tuple[Any, Sorter]]:
        return zip_longest(self.columns, self.sorters, fillvalue=Sorter())

    def indicators(self) -> list[Indicator]:
        return [each for each in (*self.columns, *self.definitions) if isinstance(each, Indicator)]

    def explanations(self) -> list[str]:
        return explained([*self.indicators(), *self.definitions])

    def reasons(self) -> list[str]:
        return list(
            dict.fromkeys(value.reason for each in self.rows for value in each if value.reason)
        )

    def has_intervals(self) -> bool:
        return any(value.interval for each in self.rows for value in each)

    def chart_json(self) -> str:
        return orjson.dumps(self.chart, option=orjson.OPT_SERIALIZE_NUMPY).decode()

    def csv(self) -> str:
        suffixes = {
            # xgettext:no-python-format
            "low": _("95% interval, from"),
            # xgettext:no-python-format
            "high": _("95% interval, to"),
            "n": _("numerator"),
            "N": _("denominator"),
        }
        records = [
            {
                (place, part): guard(cell) if isinstance(cell, str) else round(cell, 6)
                for place, value in enumerate(each)
                for part, cell in value.data().items()
            }
            for each in self.rows
        ]
        held = {key for record in records for key in record}
        keys = [
            (place, part)
            for place in range(len(self.columns))
            for part in ("", *suffixes)
            if not part or (place, part) in held
        ]
        headings = [
            guard(f"{self.columns[place]} ({suffixes[part]})" if part else str(self.columns[place]))
            for place, part in keys
        ]
        cells = [[record.get(key) for key in keys] for record in records]
        return pd.DataFrame(cells, columns=headings, dtype=object).to_csv(index=False)


class Content(NamedTuple):
    tiles: Sequence[Tile] = ()
    panels: Sequence[Panel] = ()
    warnings: Sequence[str] = ()
    form: Any = None
    # The planner's answer, in sentences.
    answer: Sequence[str] = ()
    # The first screen's panels, and what needs attention beside them.
    first: Sequence[Panel] = ()
    attention: Sequence[Notice] = ()
    # Tables that download, but are not shown as they are. They are made when they are asked for.
    downloads: Callable[[], Sequence[Panel]] = tuple

    def table(self, name: str) -> Panel | None:
        panels = (*self.downloads(), *self.first, *self.panels)
        return next((panel for panel in panels if panel.name == name), None)

    def has_charts(self) -> bool:
        return any(panel.chart for panel in self.panels)

    def indicators(self) -> Iterator[Indicator]:
        for each in self.tiles:
            yield from (each.indicator, *each.related)
        for panel in (*self.first, *self.panels):
            yield from panel.indicators()

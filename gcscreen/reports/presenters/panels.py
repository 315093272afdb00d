"""The pieces of a dashboard. A panel is a table, with perhaps a chart drawn from its figures."""

from collections.abc import Sequence
from dataclasses import dataclass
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


class Tile(NamedTuple):
    indicator: Indicator
    value: Value
    note: str = ""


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
    # Where there is a chart it says enough, so the table waits until it is asked for.
    is_folded: bool = False
    # The chart and the table share the width.
    is_beside: bool = False

    @property
    def hides_table(self) -> bool:
        return self.is_folded and self.chart is not None

    def body(self) -> SafeString:
        """Built here because a template takes ten times as long over 115 clinics."""
        lines = []
        ranged = [
            any(value.interval for value in column) for column in zip(*self.rows, strict=True)
        ]
        for first, *others in self.rows:
            cells = [f"<td>{html}</td>" for html in map(Value.html, others, ranged[1:])]
            start = '<tr class="heading">' if first.is_heading else "<tr>"
            lines.append(f'{start}<th scope="row">{first.html()}</th>{"".join(cells)}</tr>')
        return SafeString("".join(lines))

    def explanations(self) -> list[str]:
        line = _("%(name)s: %(definition)s")
        headings = [each for each in self.columns if isinstance(each, Indicator)]
        return [
            line % {"name": each.label, "definition": each.definition}
            if isinstance(each, Indicator)
            else str(each)
            for each in dict.fromkeys([*headings, *self.definitions])
        ]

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

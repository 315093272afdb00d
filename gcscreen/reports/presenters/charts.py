"""Plotly figures. They are drawn from shown values, so they hide what a table hides."""

from collections.abc import Sequence
from html import escape
from typing import Any

from plotly import graph_objects as go

from gcscreen.reports.presenters.values import Value
from scoring.development import charts
from scoring.development.charts import Chart

# The same colours as in site.css. They mean a tier, so no other series has them.
TIER_COLOURS = {"low": "#2f6fae", "medium": "#e69f00", "high": "#a8234a"}
LOCAL, STUDY, ALERT = "#0f6b66", "#52636d", "#17262e"
SERIES = (LOCAL, "#8c5a2b", "#8fb339", "#d98cc0", "#17262e", "#6fd0d8")
PERCENT = {"tickformat": "~%", "hoverformat": ".1%", "rangemode": "tozero"}
WHOLE = {"tickformat": ",~r", "hoverformat": ",.0f", "rangemode": "tozero"}
NAMES = {"type": "category", "showgrid": False}
# On a number line, Plotly leaves out the labels that would collide.
SCORES = {"type": "linear", "showgrid": False, "tickangle": 0}


def figure(traces: Sequence[Any], x: Chart, y: Chart, **layout: Any) -> Chart | None:
    """None with nothing to draw in the first trace, for which Plotly would invent an axis."""
    if (
        not traces
        or all(height is None for height in traces[0].y)
        or not any(any(trace.y) for trace in traces)
    ):
        return None
    still = {"fixedrange": True, "ticklabelstandoff": 5}
    legend = {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom", "traceorder": "normal"}
    return charts.chart(
        [trace.to_plotly_json() for trace in traces],
        x | still,
        y | still,
        font={"family": "system-ui, sans-serif", "size": 12, "color": "#34454e"},
        margin={"l": 8, "r": 20, "t": 28 if len(traces) > 1 else 8, "b": 8},
        legend=legend,
        **layout,
    )


def numbers(values: Sequence[Value]) -> tuple[float | None, ...]:
    return tuple(value.number for value in values)


def plain(texts: Sequence[Any]) -> tuple[str, ...]:
    """Plotly reads markup in text, and a clinic's name is the user's."""
    return tuple(escape(str(text), quote=False) for text in texts)


def bars(
    name: Any, x: Sequence[Any], y: Sequence[Value], colour: Any = LOCAL, **more: Any
) -> go.Bar:
    """Each opens the list of its patients."""
    urls = [value.parts[0].url if value.parts else value.url for value in y]
    return go.Bar(
        name=str(name), x=plain(x), y=numbers(y), customdata=urls, marker={"color": colour}, **more
    )


def line(
    name: Any, x: Any, y: Any, colour: str = LOCAL, dash: str = "solid", **more: Any
) -> go.Scatter:
    style = {"color": colour, "dash": dash, "width": 2 if dash == "solid" else 1.25}
    return go.Scatter(name=str(name), x=tuple(x), y=tuple(y), mode="lines", line=style, **more)


def study_marks(name: Any, x: Sequence[Any], y: Sequence[Value]) -> go.Scatter:
    marker = {
        "color": "#fff",
        "symbol": "diamond",
        "size": 8,
        "line": {"color": "#17262e", "width": 1.5},
    }
    return go.Scatter(name=str(name), x=plain(x), y=numbers(y), mode="markers", marker=marker)


def with_intervals(
    name: Any, x: Sequence[Any], y: Sequence[Value], colour: Any = LOCAL
) -> go.Scatter:
    shown = [(place, value.interval) for place, value in zip(x, y, strict=True) if value.interval]
    ends = ([getattr(each, end) for _, each in shown] for end in ("estimate", "low", "high"))
    trace = charts.with_intervals(str(name), [place for place, _ in shown], *ends)
    return go.Scatter(trace, marker={"color": colour, "size": 9})

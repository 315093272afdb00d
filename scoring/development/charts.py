"""Plotly figures as plain data, for the reports."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils.translation import gettext as _

from scoring.evaluation import RocCurve

Chart = dict[str, Any]
# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
GUIDE = {"color": "#98a2ad", "width": 1, "dash": "dash"}


def chart(traces: list[Chart], x: Chart, y: Chart, **layout: Any) -> Chart:
    axis = {"gridcolor": "#e8ecf0", "zeroline": False, "automargin": True}
    return {
        "data": traces,
        "layout": {
            "xaxis": axis | x,
            "yaxis": axis | y,
            "colorway": COLOURS,
            "font": {"family": "system-ui, sans-serif", "size": 13, "color": "#1c2733"},
            "margin": {"l": 10, "r": 16, "t": 30, "b": 10},
            "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
            **layout,
        },
    }


def titled(text: str, **axis: Any) -> Chart:
    return {"title": {"text": text, "standoff": 10}, **axis}


def with_intervals(
    name: str, x: Sequence[Any], y: Sequence[float], low: Sequence[float], high: Sequence[float]
) -> Chart:
    bars = {
        "array": [top - value for top, value in zip(high, y, strict=True)],
        "arrayminus": [value - bottom for bottom, value in zip(low, y, strict=True)],
        "thickness": 1,
        "width": 0,
    }
    return {"name": name, "x": list(x), "y": list(y), "mode": "markers", "error_y": bars}


def diagonal(end: float) -> Chart:
    return {"type": "line", "x0": 0, "y0": 0, "x1": end, "y1": end, "line": GUIDE}


def marker_line(x: float) -> Chart:
    return {"type": "line", "x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "paper", "line": GUIDE}


def roc_chart(curves: Mapping[str, RocCurve]) -> Chart:
    traces = [
        {"name": name, "x": curve.false_positive_rate, "y": curve.sensitivity, "mode": "lines"}
        for name, curve in curves.items()
    ]
    x = titled(_("1 − specificity"), range=[0, 1], tickformat=".0%")
    y = titled(_("Sensitivity"), range=[0, 1.01], tickformat=".0%")
    return chart(traces, x, y, shapes=[diagonal(1)])

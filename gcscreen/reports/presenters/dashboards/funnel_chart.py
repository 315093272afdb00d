"""The funnel plot's drawing."""

import numpy as np
from django.utils.translation import gettext as _
from plotly import graph_objects as go

from gcscreen.reports.domain import figures
from gcscreen.reports.presenters import charts
from gcscreen.reports.presenters.values import Value
from scoring.development.charts import Chart, titled
from scoring.evaluation import funnel_limits
from scoring.evaluation.counts import Floats

WARNING, ALARM = 0.95, 0.998


def funnel_chart(
    names: list[Value], expected: Floats, ratios: list[Value], centre: float
) -> Chart | None:
    plotted = [place for place, ratio in enumerate(ratios) if ratio.interval]
    if not plotted:
        return None
    reach = expected[plotted]
    across = np.geomspace(reach.min() * 0.8, reach.max() * 1.05, 50)
    gapped = [*across.tolist(), None, *across.tolist()]
    traces = [
        charts.line(
            _("Centre"), [gapped[0], gapped[-1]], [centre] * 2, charts.STUDY, hoverinfo="skip"
        )
    ]
    for coverage, dash in ((WARNING, "dot"), (ALARM, "dash")):
        limits = funnel_limits(across * centre, coverage)
        edges = [
            *(centre * each for each in limits.low),
            None,
            *(centre * each for each in limits.high),
        ]
        name = _("%(share)s limits") % {"share": f"{coverage * 100:g}%"}
        traces.append(charts.line(name, gapped, edges, charts.STUDY, dash, hoverinfo="skip"))
    heights = [ratios[place].number or 0 for place in plotted]
    for label, colour, is_flagged in (
        (_("Clinic"), charts.LOCAL, False),
        (_("Outside the limits"), charts.ALERT, True),
    ):
        chosen = [place for place in plotted if bool(ratios[place].flag) == is_flagged]
        traces.append(
            go.Scatter(
                name=label,
                x=expected[chosen].tolist(),
                y=charts.numbers([ratios[place] for place in chosen]),
                text=charts.plain([names[place].text for place in chosen]),
                customdata=[names[place].url for place in chosen],
                mode="markers",
                marker={
                    "color": colour,
                    "size": 9,
                    "opacity": 0.8,
                    "symbol": "diamond" if is_flagged else "circle",
                },
                hovertemplate="%{text}: %{y:.2f}<extra></extra>",
            )
        )
    top = 1.15 * max(1.5 * centre, centre * limits.high[-1], *heights)
    y = titled(str(figures.OBSERVED_OVER_EXPECTED), range=[-0.04 * top, top])
    return charts.figure(traces, titled(str(figures.EXPECTED)), y)

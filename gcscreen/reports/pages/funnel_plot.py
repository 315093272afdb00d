"""Clinics compared by observed over expected cancers, within the limits of chance."""

from typing import Any

import numpy as np
from django.utils.translation import gettext as _
from plotly import graph_objects as go

from gcscreen.reports import charts
from gcscreen.reports import indicators as who
from gcscreen.reports.panels import Panel
from gcscreen.reports.rates import expected_cancers, ratio_to_expected
from gcscreen.reports.sheet import Sheet
from gcscreen.reports.small_counts import HIDDEN_BELOW
from gcscreen.reports.values import Value
from scoring.development.charts import Chart, titled
from scoring.evaluation import funnel_limits
from scoring.evaluation.counts import Floats

WARNING, ALARM = 0.95, 0.998


def panel(sheet: Sheet) -> Panel:
    census = sheet.census
    cancers = sheet.counts_by_clinic(who.CANCERS & who.TIERED)
    observed = np.array([count.number or 0 for count in cancers], int)
    expected = expected_cancers(lambda group: np.array(census.by_clinic(group)))
    found, foreseen = census.count(who.CANCERS & who.TIERED), expected_cancers(census.count)
    is_pooled = len(sheet.clinics) > 2 and found and foreseen and census.can_estimate_from(found)
    centre = found / foreseen if is_pooled else 1.0
    signals = _signals(observed, expected * centre, HIDDEN_BELOW * census.is_rounded)
    ratios = [
        sheet.figure(ratio_to_expected(census, *pair), "ratio")
        for pair in zip(observed.tolist(), expected.tolist(), strict=True)
    ]
    ratios = [
        ratio._replace(flag=signal) if ratio.interval else ratio
        for ratio, signal in zip(ratios, signals, strict=True)
    ]
    names = sheet.clinic_names()
    apart = [name.text for name, ratio in zip(names, ratios, strict=True) if ratio.flag]
    shown = [Value(f"{each:,.1f}", each) for each in expected.tolist()]
    scoped = sheet.counts_by_clinic(who.VERIFIED & who.TIERED)
    note = _("%(count)d of %(total)d clinics are plotted.") % {
        "count": sum(bool(ratio.interval) for ratio in ratios),
        "total": len(names),
    }
    outside = _("Outside the outer limits, and worth a look: %(clinics)s.") % {
        "clinics": ", ".join(apart)
    }
    return Panel(
        "observed_over_expected",
        _("Cancers found against cancers expected"),
        [
            _("Clinic"),
            _("Scoped, with a tier"),
            _("Cancers"),
            _("Expected"),
            _("Observed / expected"),
        ],
        list(zip(names, scoped, cancers, shown, ratios, strict=True)),
        [
            _("Expected: the sum, over those scoped, of their tier's prevalence in the study."),
            _(
                "The limits are exact Poisson limits around the ratio of all the chosen clinics "
                "together, or around 1 for fewer than three. By chance alone, 1 clinic in 20 lies "
                "outside the inner pair and 1 in 500 outside the outer."
            ),
        ],
        f"{note} {outside if apart else _('None is outside the outer limits.')}",
        _funnel_chart(names, expected, ratios, centre),
        is_wide=True,
        is_folded=True,
    )


def _signals(observed: Any, expected: Floats, rounding: int) -> list[str]:
    """A rounded count is flagged only if every count that it could stand for would be."""
    mean = np.maximum(expected, 1e-9)
    limits = funnel_limits(mean, ALARM)
    is_above, is_below = (
        (observed - rounding) / mean > limits.high,
        (observed + rounding) / mean < limits.low,
    )
    return list(np.select([is_above, is_below], [_("Above"), _("Below")], "").tolist())


def _funnel_chart(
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
    top = max(2 * centre, 1.1 * max(heights))
    y = titled(_("Observed / expected"), range=[-0.04 * top, top])
    return charts.figure(traces, titled(_("Expected cancers")), y)

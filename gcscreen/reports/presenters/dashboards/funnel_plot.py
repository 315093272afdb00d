"""Clinics compared by observed over expected cancers, within the limits of chance."""

from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.rates import expected_cancers
from gcscreen.reports.presenters.dashboards.funnel_chart import ALARM, funnel_chart
from gcscreen.reports.presenters.panels import Panel
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import Value
from scoring.evaluation import funnel_limits, observed_over_expected
from scoring.evaluation.counts import Floats
from scoring.rules.registry import DEFAULT_RULE


def panel(sheet: Sheet) -> Panel:
    census = sheet.census
    cancers = sheet.each_clinic.counts(who.CANCERS & who.TIERED)
    observed = np.array([count.number or 0 for count in cancers], int)
    expected = expected_cancers(lambda group: np.array(census.by_clinic(group)))
    found, foreseen = census.count(who.CANCERS & who.TIERED), expected_cancers(census.count)
    is_pooled = len(sheet.clinics) > 2 and found and foreseen
    centre = found / foreseen if is_pooled else 1.0
    signals = _signals(observed, expected * centre)
    ratios = [
        sheet.figure(observed_over_expected(*pair), "ratio")._replace(flag=signal)
        for *pair, signal in zip(observed.tolist(), expected.tolist(), signals, strict=True)
    ]
    names = sheet.each_clinic.names()
    shown = [Value(f"{each:,.1f}", each) for each in expected.tolist()]
    scoped = sheet.each_clinic.counts(who.VERIFIED & who.TIERED)
    return Panel(
        "observed_over_expected",
        sheet.about(DEFAULT_RULE, _("Cancers found against cancers expected")),
        [
            _("Clinic"),
            _("Final findings with a tier"),
            _("Cancers with a tier"),
            figures.EXPECTED,
            figures.OBSERVED_OVER_EXPECTED,
        ],
        list(zip(names, scoped, cancers, shown, ratios, strict=True)),
        [
            _(
                "The limits are exact Poisson limits around the ratio of all the chosen clinics "
                "together, or around 1 for fewer than three. By chance alone, 1 clinic in 20 lies "
                "outside the inner pair and 1 in 500 outside the outer."
            ),
        ],
        _note(names, ratios),
        funnel_chart(names, expected, ratios, centre),
        is_wide=True,
        is_folded=True,
    )


def _note(names: list[Value], ratios: list[Value]) -> str:
    plotted = sum(bool(ratio.interval) for ratio in ratios)
    apart = ", ".join(name.text for name, ratio in zip(names, ratios, strict=True) if ratio.flag)
    sentences = [
        _("A clinic finds few cancers, so compare it with what was expected, not by rank."),
        _("Clinics plotted: %(count)d of %(total)d.") % {"count": plotted, "total": len(names)},
    ]
    if plotted < len(names):
        sentences.append(_("The others have no findings under this rule yet."))
    if apart:
        sentences.append(
            _("Outside the outer limits, and worth a look: %(clinics)s.") % {"clinics": apart}
        )
    elif plotted:
        sentences.append(_("None is outside the outer limits."))
    return " ".join(sentences)


def _signals(observed: Any, expected: Floats) -> list[str]:
    mean = np.maximum(expected, 1e-9)
    limits = funnel_limits(mean, ALARM)
    is_above, is_below = observed / mean > limits.high, observed / mean < limits.low
    return list(
        np.select([expected == 0, is_above, is_below], ["", _("Above"), _("Below")], "").tolist()
    )

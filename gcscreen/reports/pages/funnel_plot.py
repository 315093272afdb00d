"""Clinics compared by observed over expected cancers, within the limits of chance."""

from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from gcscreen.reports import indicators as who
from gcscreen.reports.pages.funnel_chart import ALARM, funnel_chart
from gcscreen.reports.panels import Panel
from gcscreen.reports.rates import expected_cancers, ratio_to_expected
from gcscreen.reports.sheet import Sheet
from gcscreen.reports.small_counts import HIDDEN_BELOW
from gcscreen.reports.values import Value
from scoring.evaluation import funnel_limits
from scoring.evaluation.counts import Floats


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
        sheet.figure(ratio_to_expected(census, *pair), "ratio")._replace(flag=signal)
        for *pair, signal in zip(observed.tolist(), expected.tolist(), signals, strict=True)
    ]
    names = sheet.clinic_names()
    shown = [Value(f"{each:,.1f}", each) for each in expected.tolist()]
    scoped = sheet.counts_by_clinic(who.VERIFIED & who.TIERED)
    # Hiding the clinics with few cancers would leave a slope that looks like a finding.
    is_fair = all(ratio.interval or not each for ratio, each in zip(ratios, expected, strict=True))
    chart = funnel_chart(names, expected, ratios, centre) if is_fair else None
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
        _note(names, ratios, is_fair),
        chart,
        is_wide=True,
        is_folded=True,
    )


def _note(names: list[Value], ratios: list[Value], is_fair: bool) -> str:
    plotted = sum(bool(ratio.interval) for ratio in ratios)
    apart = ", ".join(name.text for name, ratio in zip(names, ratios, strict=True) if ratio.flag)
    sentences = [
        _("Clinics plotted: %(count)d of %(total)d.") % {"count": plotted, "total": len(names)}
        if is_fair
        else _(
            "Some clinics have too few cancers to plot from rounded counts, so there is no chart."
        )
    ]
    if is_fair and plotted < len(names):
        sentences.append(_("The others have no findings yet."))
    if apart:
        sentences.append(
            _("Outside the outer limits, and worth a look: %(clinics)s.") % {"clinics": apart}
        )
    elif plotted:
        sentences.append(_("None is outside the outer limits."))
    return " ".join(sentences)


def _signals(observed: Any, expected: Floats, rounding: int) -> list[str]:
    """A rounded count is flagged only if every count that it could stand for would be."""
    mean = np.maximum(expected, 1e-9)
    limits = funnel_limits(mean, ALARM)
    is_above, is_below = (
        (observed - rounding) / mean > limits.high,
        (observed + rounding) / mean < limits.low,
    )
    return list(
        np.select([expected == 0, is_above, is_below], ["", _("Above"), _("Below")], "").tolist()
    )

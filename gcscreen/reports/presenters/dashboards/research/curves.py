"""ROC, calibration and decision curves."""

from collections.abc import Mapping
from functools import cache

from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import having
from gcscreen.reports.presenters import charts, values
from gcscreen.reports.presenters.panels import Panel, row
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.queries.performance import Outcomes, published
from scoring.development.charts import diagonal, titled
from scoring.evaluation import Calibration, RocCurve, Withheld, decision_curve, roc_curve
from scoring.options import TIERS
from scoring.rules.study import DERIVATION, PUBLISHED, VALIDATION

THRESHOLDS = [step / 200 for step in range(1, 31)]


def curve_of(people: Outcomes, dimension: str = "score") -> RocCurve | Withheld:
    return roc_curve(people.counts, people.numbers(dimension))


def roc_panel(
    sheet: Sheet, name: str, title: str, curves: Mapping[str, RocCurve | Withheld], dashed: int = 0
) -> Panel:
    """The last `dashed` curves are the study's."""
    rows, traces = [], []
    for place, (label, curve) in enumerate(curves.items()):
        if isinstance(curve, Withheld):
            rows.append(row(label, *[sheet.figure(curve)] * 3))
            continue
        points = zip(curve.cut_offs, curve.sensitivity, curve.false_positive_rate, strict=True)
        rows += [
            row(
                label,
                values.number(cut_off),
                *(values.number(each, "percent") for each in (found, 1 - false)),
            )
            for cut_off, found, false in list(points)[1:]
        ]
        from_end = len(curves) - place
        style = (
            (charts.STUDY, ("dot", "dash")[from_end - 1])
            if from_end <= dashed
            else (charts.SERIES[place % len(charts.SERIES)], "solid")
        )
        traces.append(charts.line(label, curve.false_positive_rate, curve.sensitivity, *style))
    x = titled(_("1 − specificity"), **charts.PERCENT, range=[0, 1])
    y = titled(_("Sensitivity"), **charts.PERCENT, range=[0, 1.01])
    return Panel(
        name,
        title,
        [_("Curve"), _("Positive from"), figures.SENSITIVITY, figures.SPECIFICITY],
        rows,
        [_("Sensitivity and specificity at each cut-off, corrected for who was scoped.")],
        chart=charts.figure(traces, x, y, shapes=[diagonal(1)]) if traces else None,
        is_folded=True,
    )


@cache
def _study_curves() -> list[RocCurve | Withheld]:
    return [curve_of(published(cohort)) for cohort in (DERIVATION, VALIDATION)]


def roc(sheet: Sheet, exact: Outcomes) -> Panel:
    derivation, validation = _study_curves()
    curves = {
        _("Here"): curve_of(exact),
        _("Study: derivation"): derivation,
        _("Study: validation"): validation,
    }
    return roc_panel(sheet, "roc", _("ROC curve"), curves, dashed=2)


def calibration_plot(sheet: Sheet, fit: Calibration) -> Panel:
    predicted = [group.predicted for group in fit.groups]
    observed = [sheet.figure(group.observed) for group in fit.groups]
    rows = [
        row(
            TIERS[group.label],
            sheet.count(who.VERIFIED & having(tier=group.label)),
            values.number(group.predicted, "percent"),
            found,
        )
        for group, found in zip(fit.groups, observed, strict=True)
    ]
    highest = [value.interval.high for value in observed if value.interval]
    end = 1.1 * max([PUBLISHED["high"].prevalence, *highest])
    chart = charts.figure(
        [charts.with_intervals(_("Here"), predicted, observed)],
        titled(_("Prevalence in the study"), **charts.PERCENT, range=[0, end]),
        titled(_("Prevalence here"), **charts.PERCENT, range=[0, end]),
        shapes=[diagonal(end)],
    )
    return Panel(
        "calibration",
        _("Calibration"),
        [_("Tier"), _("Final findings used"), _("Prevalence in the study"), _("Prevalence here")],
        rows,
        [_("A point for each tier. On the diagonal, the study's prevalence holds here too.")],
        chart=chart if highest else None,
        is_folded=True,
    )


def net_benefit(sheet: Sheet, tiered: Outcomes) -> Panel:
    curve = decision_curve(tiered.counts, tiered.published_risks, THRESHOLDS)
    columns = [_("Risk at which you would scope"), _("Scope by tier"), _("Scope everyone")]
    definition = _(
        "Net benefit is cancers found per 1,000 people, less needless gastroscopies weighted by "
        "the odds of the threshold. A tier is scoped when its prevalence in the study reaches the "
        "threshold. Scoping nobody is zero."
    )
    panel = Panel("decision_curve", _("Decision curve"), columns, [], [definition], is_folded=True)
    if isinstance(curve, Withheld):
        panel.rows = [row(_("Any"), *[sheet.figure(curve)] * 2)]
        return panel
    model, everyone = (
        [1000 * each for each in line] for line in (curve.model, curve.scope_everyone)
    )
    panel.rows = [
        (
            values.number(threshold, "percent"),
            *(values.number(each, "per_thousand") for each in benefits),
        )
        for threshold, *benefits in zip(THRESHOLDS, model, everyone, strict=True)
    ]
    top = 1.1 * max(*model, 1)
    panel.chart = charts.figure(
        [
            charts.line(columns[1], THRESHOLDS, model),
            charts.line(columns[2], THRESHOLDS, everyone, charts.STUDY, "dash"),
        ],
        titled(columns[0], **charts.PERCENT),
        titled(_("Net benefit per 1,000"), range=[-top / 5, top], zeroline=True, hoverformat=".1f"),
    )
    return panel

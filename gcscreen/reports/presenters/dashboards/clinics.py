from dataclasses import replace
from itertools import compress

from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import having
from gcscreen.reports.presenters import charts
from gcscreen.reports.presenters.dashboards import funnel_plot
from gcscreen.reports.presenters.panels import Content, Panel
from gcscreen.reports.presenters.sheet import Sheet, panel_name
from scoring.development.charts import titled
from scoring.options import ANY_TIER
from scoring.rules.registry import DEFAULT_RULE
from scoring.rules.rule import Rule

LABELLED_CLINICS = 30


def content(sheet: Sheet) -> Content:
    funnel = [funnel_plot.panel(sheet)] if DEFAULT_RULE in sheet.rules else []
    return Content(panels=[*funnel, *(_tiers(sheet, rule) for rule in sheet.rules), _cases(sheet)])


def _tiers(sheet: Sheet, rule: Rule) -> Panel:
    screened = sheet.counts_by_clinic(who.under(rule))
    columns = [
        sheet.clinic_names(),
        screened,
        *(
            sheet.values_by_clinic(
                replace(figures.TIER_SHARE, of=who.in_tier(rule, tier), among=who.in_tier(rule))
            )
            for tier in rule.tiers
        ),
        sheet.counts_by_clinic(who.under(rule) & having(tier="")),
    ]
    if len(sheet.rules) > 1:
        uses_it = [count.number for count in screened]
        columns = [list(compress(column, uses_it)) for column in columns]
    names, _screened, *shares, _without_tier = columns
    labels = [name.text for name in names]
    traces = [
        charts.bars(
            ANY_TIER[tier],
            range(len(names)),
            column,
            charts.TIER_COLOURS[tier],
            hovertext=charts.plain(labels),
            hovertemplate="%{hovertext}: %{y:.1%}",
        )
        for tier, column in zip(rule.tiers, shares, strict=True)
    ]
    ticks = {"tickvals": list(range(len(names))), "ticktext": charts.plain(labels)}
    x = (
        ticks
        if len(names) <= LABELLED_CLINICS
        else titled(_("Clinics, in order of name"), showticklabels=False)
    )
    return Panel(
        panel_name("tiers", rule),
        sheet.about(rule, _("Risk tiers by clinic")),
        [_("Clinic"), figures.SCREENINGS, *map(ANY_TIER.get, rule.tiers), figures.NO_TIER],
        list(zip(*columns, strict=True)),
        [figures.TIER_SHARE],
        chart=charts.figure(
            traces,
            charts.NAMES | x,
            charts.PERCENT | {"range": [0, 1]},
            barmode="stack",
            bargap=0.15,
        ),
        is_wide=True,
        is_folded=True,
    )


def _cases(sheet: Sheet) -> Panel:
    shown = [
        figures.SCREENINGS,
        figures.REFERRED,
        figures.SCOPED,
        sheet.uptake,
        figures.NOT_SCOPED,
        figures.CANCERS,
        figures.YIELD,
    ]
    return Panel(
        "cases",
        _("Referrals and detected cases by clinic"),
        [_("Clinic"), *shown],
        list(zip(sheet.clinic_names(), *map(sheet.values_by_clinic, shown), strict=True)),
        is_wide=True,
    )

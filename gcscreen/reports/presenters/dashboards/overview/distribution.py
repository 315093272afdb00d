"""Tiers and scores, beside the study's."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import having, known
from gcscreen.reports.presenters import charts, values
from gcscreen.reports.presenters.bars import with_bar
from gcscreen.reports.presenters.panels import Panel, row
from gcscreen.reports.presenters.sheet import Sheet, panel_name
from gcscreen.reports.presenters.values import BLANK, Value
from gcscreen.reports.queries.performance import result_dimension
from scoring.development.charts import titled
from scoring.options import ANY_TIER
from scoring.rules.registry import DEFAULT_RULE
from scoring.rules.rule import PointsRule, Rule
from scoring.rules.study import DERIVATION, PUBLISHED

STUDY_SIZE = sum(tier.people for tier in PUBLISHED.values())


def panels(sheet: Sheet) -> Iterator[Panel]:
    yield from (_tiers(sheet, rule) for rule in sheet.rules)
    yield from (_scores(sheet, rule) for rule in sheet.rules if isinstance(rule, PointsRule))


def _tiers(sheet: Sheet, rule: Rule) -> Panel:
    tiered = sheet.count(who.in_tier(rule))
    groups = {str(ANY_TIER[tier]): who.in_tier(rule, tier) for tier in rule.tiers}
    counts = [sheet.count(group) for group in groups.values()]
    shares = [sheet.share(count, tiered) for count in counts]
    counts = [
        with_bar(count, tiered.number or 0, tier)
        for count, tier in zip(counts, rule.tiers, strict=True)
    ]
    for label, group in {
        _("Tier undetermined"): who.UNDETERMINED,
        _("Outside the rule"): who.OUTSIDE_RULE,
    }.items():
        groups[label] = group & who.under(rule)
        counts.append(sheet.count(groups[label]))
    columns: dict[Any, list[Value]] = {
        figures.SCREENINGS: counts,
        figures.TIER_SHARE: [*shares, BLANK, BLANK],
    }
    if rule is DEFAULT_RULE:
        study = [values.number(tier.people / STUDY_SIZE, "percent") for tier in PUBLISHED.values()]
        columns[_("Share in the study")] = [*study, BLANK, BLANK]
    for each in (figures.SCOPED, figures.CANCERS):
        columns[each] = [sheet.value(each.within(group)) for group in groups.values()]
    return Panel(
        panel_name("tiers", rule),
        sheet.about(rule, _("Risk tiers")),
        [_("Tier"), *columns],
        [row(*cells) for cells in zip(groups, *columns.values(), strict=True)],
        [
            _("Tier undetermined: a missing result or answer leaves the score in two tiers."),
            _(
                "Outside the rule: alarm symptoms, or not in the population that the study "
                "enrolled."
            ),
        ],
        _("Shares are of the %(count)s screenings with a tier.") % {"count": tiered.text},
        is_wide=True,
    )


def _scores(sheet: Sheet, rule: PointsRule) -> Panel:
    dimension, scale = result_dimension(rule), range(rule.highest_score + 1)
    tiered = who.in_tier(rule)
    exact = sheet.count(tiered & known(dimension))
    counts = [sheet.count(tiered & having(**{dimension: str(score)})) for score in scale]
    shares = [sheet.share(count, exact) for count in counts]
    columns: dict[Any, list[Value]] = {figures.SCREENINGS: counts, _("Share here"): shares}
    traces = []
    for tier in rule.tiers:
        own = [score for score in scale if rule.model.tier_of(score) == tier]
        heights = [shares[score]._replace(url=counts[score].url) for score in own]
        traces.append(charts.bars(ANY_TIER[tier], own, heights, charts.TIER_COLOURS[tier]))
    definition = _("Screenings with a tier and one exact score.")
    if rule is DEFAULT_RULE:
        people = (DERIVATION.get(score, (0, 0))[0] for score in scale)
        study = [values.number(count / STUDY_SIZE, "percent") for count in people]
        columns[_("Share in the study")] = study
        traces.append(charts.study_marks(_("Study"), scale, study))
        definition = _(
            "Screenings with a tier and one exact score, beside the study's derivation cohort."
        )
    return Panel(
        panel_name("scores", rule),
        sheet.about(rule, _("Scores")),
        [_("Score"), *columns],
        [row(*cells) for cells in zip(scale, *columns.values(), strict=True)],
        [definition],
        left_out(sheet, exact, rule),
        charts.figure(
            traces, titled(_("Score"), **charts.SCORES), charts.PERCENT, barmode="overlay"
        )
        if any(share.number for share in shares)
        else None,
        is_wide=sum(isinstance(each, PointsRule) for each in sheet.rules) == 1,
        is_folded=True,
    )


def left_out(sheet: Sheet, exact: values.Value, rule: Rule = DEFAULT_RULE) -> str:
    others = sheet.census.count(who.under(rule)) - int(exact.number or 0)
    counts = {"count": exact.text, "others": f"{others:,}"}
    return (
        _("%(count)s screenings with an exact score; %(others)s without one are left out.") % counts
    )

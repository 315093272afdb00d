"""Who was scoped and what was found, by tier and by score, with no weighting."""

from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import Group, having
from gcscreen.reports.domain.rates import estimate
from gcscreen.reports.presenters import values
from gcscreen.reports.presenters.panels import Panel, heading, row
from gcscreen.reports.presenters.sheet import Sheet, panel_name
from gcscreen.reports.presenters.values import BLANK, Value
from scoring.options import ANY_TIER, TIERS
from scoring.rules.cai import CAI, HIGHEST_SCORE
from scoring.rules.rule import Rule
from scoring.rules.study import DERIVATION, PUBLISHED, VALIDATION, by_tier


def by_tiers(sheet: Sheet, rule: Rule) -> Panel:
    rows = []
    for tier in rule.tiers:
        label, group = ANY_TIER[tier], who.in_tier(rule, tier)
        scoped = sheet.rate(sheet.count(group & who.WITH_FINDING), sheet.count(group))
        rows.append(
            row(
                label,
                scoped,
                sheet.count(group & who.CANCERS),
                sheet.count(group & who.INTERVAL_CANCERS),
            )
        )
    return Panel(
        panel_name("verification", rule),
        sheet.about(rule, _("Who was scoped")),
        [_("Tier"), _("Share with a final finding"), figures.CANCERS, figures.INTERVAL_CANCERS],
        rows,
        [
            _(
                "Each scoped person is weighted by 1 / the share of their tier that was scoped "
                "(Begg and Greenes 1983). Interval cancers are never weighted."
            )
        ],
    )


def by_score(sheet: Sheet) -> Panel:
    def cells(group: Group, *cohorts: tuple[int, int]) -> list[Value]:
        scoped, cancers = sheet.count(group & who.WITH_FINDING), sheet.count(group & who.CANCERS)
        study = [
            values.number(ill / people, "percent")._replace(
                parts=(values.number(ill), values.number(people))
            )
            if people
            else BLANK
            for people, ill in cohorts
        ]
        # As in the paper, even a score that few people have gets its share.
        share = sheet.figure(estimate(int(cancers.number or 0), int(scoped.number or 0)))
        return [sheet.count(group), scoped, cancers, share, *study]

    rows, validated = [], by_tier(VALIDATION)
    for tier, label in TIERS.items():
        rows.append(heading(label, *cells(having(tier=tier), PUBLISHED[tier], validated[tier])))
        for score in (each for each in range(HIGHEST_SCORE + 1) if CAI.tier_of(each) == tier):
            study = [cohort.get(score, (0, 0)) for cohort in (DERIVATION, VALIDATION)]
            rows.append(row(score, *cells(having(score=str(score)), *study)))
    return Panel(
        "by_score",
        _("Cancers by score (the paper's Table 4)"),
        [
            _("Score"),
            figures.SCREENINGS,
            figures.WITH_FINDING,
            figures.CANCERS,
            figures.YIELD,
            _("Study: derivation"),
            _("Study: validation"),
        ],
        rows,
        [
            _("A tier's row includes screenings whose score is a range within it."),
        ],
        is_wide=True,
    )

from typing import Any

from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import Group, having
from gcscreen.reports.domain.rates import expected_cancers
from gcscreen.reports.presenters import values
from gcscreen.reports.presenters.bars import with_bar
from gcscreen.reports.presenters.panels import Content, Panel, Tile, heading, row, tile
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import BLANK
from gcscreen.reports.queries.targets import early_diagnosis_target
from gcscreen.screening.counts.dimension_labels import words_for
from scoring.evaluation import observed_over_expected
from scoring.options import FINDINGS
from scoring.rules.cai import MEDIUM_FROM
from scoring.rules.registry import DEFAULT_RULE
from scoring.rules.study import EARLY_CANCERS, PUBLISHED, Observed

_STUDY = Observed(*map(sum, zip(*PUBLISHED.values(), strict=True)))


def content(sheet: Sheet) -> Content:
    early = sum(EARLY_CANCERS.values()) / _STUDY.cancers
    has_cai = DEFAULT_RULE in sheet.rules
    tiles = [
        tile(sheet, figures.CANCERS),
        tile(sheet, figures.NEEDED_TO_SCOPE, _in_study(f"{1 / _STUDY.prevalence:.0f}")),
        *([_against_expected(sheet)] if has_cai else []),
        tile(sheet, figures.DETECTION_RATE),
        tile(sheet, figures.EARLY_SHARE, _in_study(f"{early:.1%}")),
        early_diagnosis(sheet),
        *([_share_scored_low(sheet)] if has_cai else []),
        tile(sheet, figures.INTERVAL_CANCERS),
    ]
    panels = [
        _yield(sheet),
        _described(sheet, "cancers", figures.CANCERS),
        _described(sheet, "interval_cancers", figures.INTERVAL_CANCERS),
        _findings(sheet),
        *([_scored_low(sheet)] if has_cai else []),
    ]
    return Content(tiles, panels)


def early_diagnosis(sheet: Sheet) -> Tile:
    """With the programme's own target, where these clinics and years all have the same one."""
    target = early_diagnosis_target(sheet.census)
    note = _("Target: %(share)s") % {"share": f"{target}%"} if target else ""
    return tile(sheet, figures.EARLY_DIAGNOSIS_RATE, note)


def _in_study(figure: str) -> str:
    return _("In the study: %(figure)s") % {"figure": figure}


def _against_expected(sheet: Sheet) -> Tile:
    observed, expected = sheet.count(who.CANCERS & who.TIERED), expected_cancers(sheet.census.count)
    ratio = sheet.figure(observed_over_expected(int(observed.number or 0), expected), "ratio")
    parts = observed, values.Value(f"{expected:,.1f}", expected)
    note = _under_cai(sheet)
    return Tile(figures.OBSERVED_OVER_EXPECTED, ratio._replace(parts=parts), note)


def _under_cai(sheet: Sheet) -> str:
    return _("Only screenings that Cai 2019 scored.") if sheet.other_rules else ""


def _share_scored_low(sheet: Sheet) -> Tile:
    """Never beside the study's share: it scoped every low-tier person, and a clinic does not."""
    note = _("This is not the share that the rule misses. Few people with a low score are scoped.")
    return tile(sheet, figures.SCORED_LOW, f"{note} {_under_cai(sheet)}".strip())


def _yield(sheet: Sheet) -> Panel:
    groups: list[tuple[Any, Group, Observed | None]] = [
        *((label, having(tier=tier), PUBLISHED.get(tier)) for tier, label in sheet.tiers.items()),
        (figures.NO_TIER, having(tier=""), None),
        (_("All"), who.SCREENED, None if sheet.other_rules else _STUDY),
    ]
    yields = [sheet.value(figures.YIELD.within(group)) for _label, group, _study in groups]
    longest = max((each.interval.high for each in yields if each.interval), default=0)
    rows = []
    for (label, group, study), here in zip(groups, yields, strict=True):
        cancers, scoped = sheet.count(group & who.CANCERS), sheet.count(group & who.WITH_FINDING)
        rows.append(
            row(
                label,
                scoped,
                cancers,
                with_bar(here, longest)._replace(parts=None),
                values.number(study.prevalence, "percent") if study else BLANK,
                sheet.share(cancers, scoped, figures.NEEDED_TO_SCOPE),
                values.number(1 / study.prevalence) if study else BLANK,
            )
        )
    return Panel(
        "yield",
        _("Yield by tier"),
        [
            _("Tier"),
            figures.WITH_FINDING,
            figures.CANCERS,
            figures.YIELD,
            _("Yield in the study"),
            figures.NEEDED_TO_SCOPE,
            _("Needed in the study"),
        ],
        rows,
        is_wide=True,
    )


def _described(sheet: Sheet, name: str, kind: figures.Indicator) -> Panel:
    cancers, tiers = kind.numerator, {**sheet.tiers, "": _("Without a tier")}

    def counts(group: Group) -> list[values.Value]:
        return [sheet.count(group), *(sheet.count(group & having(tier=tier)) for tier in tiers)]

    rows = [heading(_("All"), *counts(cancers))]
    for dimension in ("cancer_stage", "cancer_site", "lauren_type"):
        label, words = words_for(dimension)
        rows.append(heading(label, *[BLANK] * (len(tiers) + 1)))
        for value in sorted(words, key=lambda value: not value):
            rows.append(row(words[value], *counts(cancers & having(**{dimension: value}))))
    early = _("Early: confined to mucosa or submucosa, whatever the nodes.")
    return Panel(
        name,
        kind,
        [_("Cancers"), _("All"), *tiers.values()],
        rows,
        [kind, early],
        is_wide=len(sheet.rules) > 1,
    )


def _findings(sheet: Sheet) -> Panel:
    scoped = sheet.count(who.WITH_FINDING)
    groups = {label: having(finding=code) for code, label in FINDINGS.items()}
    counts = [sheet.count(group) for group in groups.values()]
    return Panel(
        "findings",
        _("Precancerous and other findings"),
        [_("Most severe finding"), figures.SCREENINGS, _("Share")],
        [
            row(label, count, sheet.share(count, scoped))
            for label, count in zip(groups, counts, strict=True)
        ],
        [
            _(
                "Each screening counts under its most severe finding. A cancer that was already "
                "counted, under another screening or as an interval cancer, appears here too."
            )
        ],
        _("Shares are of the %(count)s scoped with a final finding.") % {"count": scoped.text},
    )


def _scored_low(sheet: Sheet) -> Panel:
    low = who.CANCERS & having(tier="low")
    labels = [*map(str, range(MEDIUM_FROM)), _("Not exact")]
    counts = [sheet.count(low & having(score=score)) for score in (*labels[:-1], "")]
    most = max(count.number or 0 for count in counts)
    return Panel(
        "scored_low",
        sheet.about(DEFAULT_RULE, _("The cancers that scored low")),
        [_("Score"), figures.CANCERS],
        [row(label, with_bar(n, most, "low")) for label, n in zip(labels, counts, strict=True)],
        [figures.SCORED_LOW],
        _("The rule would not have referred these patients. Each is worth a review."),
    )

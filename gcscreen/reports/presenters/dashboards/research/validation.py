"""The paper's Tables 3 and 4 on local patients."""

from functools import cache

from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.figures import Unit
from gcscreen.reports.domain.groups import having, known
from gcscreen.reports.presenters import values
from gcscreen.reports.presenters.dashboards import other_rules
from gcscreen.reports.presenters.dashboards.overview.distribution import left_out
from gcscreen.reports.presenters.dashboards.research import curves, verified
from gcscreen.reports.presenters.panels import Content, Panel, Tile, row
from gcscreen.reports.presenters.sheet import Sheet, panel_name
from gcscreen.reports.presenters.values import BLANK
from gcscreen.reports.queries.performance import Outcomes, outcomes, performance, published, scored
from scoring.development.wording import PERCENTAGES, measure_name
from scoring.evaluation import (
    Auc,
    Calibration,
    Figure,
    Withheld,
    bootstrap,
    calibration,
    compare_independent,
)
from scoring.rules import study_tables
from scoring.rules.cai import MEDIUM_FROM
from scoring.rules.registry import DEFAULT_RULE
from scoring.rules.rule import Rule
from scoring.rules.study import DERIVATION, VALIDATION

_HEADLINES = {
    "auc": figures.AUC,
    "sensitivity": figures.SENSITIVITY,
    "specificity": figures.SPECIFICITY,
    "ppv": figures.PPV,
}


def content(sheet: Sheet) -> Content:
    found = _beside_the_study(sheet)
    others = [
        panel
        for rule in sheet.other_rules
        for panel in (_accuracy(sheet, rule), verified.by_tiers(sheet, rule))
    ]
    warnings = [*other_rules.left_out(sheet), *caveats(sheet)] if found.panels else caveats(sheet)
    return Content(found.tiles, [*found.panels, *others], warnings)


def _accuracy(sheet: Sheet, rule: Rule) -> Panel:
    """Of a rule for which we have no published figures."""
    return Panel(
        panel_name("performance", rule),
        sheet.about(rule, _("Performance")),
        [_("Measure"), _("Here")],
        [
            row(measure_name(name), sheet.figure(figure, unit_of(name)))
            for name, figure in performance(sheet.census, rule).items()
        ],
        [_("The test is positive in the tiers that the rule refers.")],
        _("Shares are of the %(count)s screenings with a tier.")
        % {"count": sheet.count(who.in_tier(rule)).text},
    )


def _beside_the_study(sheet: Sheet) -> Content:
    if DEFAULT_RULE not in sheet.rules:
        return Content()
    tiered, exact = outcomes(sheet.census), scored(sheet.census)
    area, fit = exact.auc(), calibration(tiered.counts, tiered.published_risks)
    found = {"auc": area, **tiered.accuracy()}
    tiles = [
        Tile(
            indicator,
            sheet.figure(found[name], indicator.unit),
            _("In the study's validation: %(figure)s")
            % {"figure": sheet.figure(in_study()[1][name], unit_of(name)).text},
        )
        for name, indicator in _HEADLINES.items()
    ]
    panels = [
        _performance(sheet, found, area, fit, exact),
        curves.roc(sheet, exact),
        curves.calibration_plot(sheet, fit),
        curves.net_benefit(sheet, tiered),
        verified.by_tiers(sheet, DEFAULT_RULE),
        verified.by_score(sheet),
    ]
    return Content(tiles, panels)


def caveats(sheet: Sheet) -> list[str]:
    if not sheet.census.count(who.UNVERIFIED & known("tier")):
        return []
    return [
        _(
            "Someone who was not scoped is not cancer-free, so each scoped person stands for the "
            "unscoped of their tier. Low-tier people whom a clinician chose to scope are not a "
            "random sample: if they had more reason to be scoped, sensitivity is understated."
        )
    ]


def unit_of(measure: str) -> Unit:
    return (
        "percent" if measure in PERCENTAGES else "ratio" if measure.startswith("lr_") else "decimal"
    )


@cache
def in_study() -> list[dict[str, Figure]]:
    cohorts = map(published, (DERIVATION, VALIDATION))
    return [{"auc": cohort.auc(), **cohort.accuracy()} for cohort in cohorts]


def _performance(
    sheet: Sheet,
    found: dict[str, Figure],
    area: Auc | Withheld,
    fit: Calibration,
    exact: Outcomes,
) -> Panel:
    drawn = bootstrap(exact.counts, exact.numbers("score"), MEDIUM_FROM, exact.published_risks)
    here = found | {name: getattr(fit, name) for name in study_tables.FIT}
    rows = []
    for name, figure in here.items():
        study = study_tables.FIT.get(name) or [cohort[name] for cohort in in_study()]
        resampled = drawn if isinstance(drawn, Withheld) else drawn[name]
        shown = [sheet.figure(each, unit_of(name)) for each in (figure, resampled, *study)]
        rows.append(row(measure_name(name), *shown))
    printed = [values.number(p, "decimal") for p in study_tables.HOSMER_LEMESHOW_P]
    tests = [sheet.p(compare_independent(area, cohort["auc"])) for cohort in in_study()]  # type: ignore[arg-type]
    rows.append(row(_("Hosmer-Lemeshow p"), sheet.p(fit.hosmer_lemeshow), BLANK, *printed))
    rows.insert(1, row(_("p for the difference from the AUC here"), BLANK, BLANK, *tests))
    note = _(
        "Accuracy uses %(count)s screenings with a tier, of which %(scoped)s have a final finding; "
        "%(others)s without a tier, and %(apart)s with an oesophageal or already counted cancer, "
        "are left out."
    ) % {
        "count": sheet.count(who.TIERED).text,
        "scoped": sheet.count(who.TIERED & who.WITH_FINDING).text,
        "others": sheet.count(who.under(DEFAULT_RULE) & having(tier="")).text,
        "apart": sheet.count(who.TIERED & who.SET_APART).text,
    }
    return Panel(
        "performance",
        _("Performance (the paper's Table 3)"),
        [
            _("Measure"),
            _("Here"),
            _("Here, 1,000 bootstrap samples"),
            _("Study: derivation"),
            _("Study: validation"),
        ],
        rows,
        [
            _("The test is positive at a score of %(score)d or more.") % {"score": MEDIUM_FROM},
            *_HEADLINES.values(),
            # xgettext:no-python-format
            _("The bootstrap gives the mean and the middle 95% of its samples, on exact scores."),
            _(
                "The Brier score, slope, R² and Hosmer-Lemeshow test here take each tier's "
                "prevalence in the study as the predicted risk. The paper's come from its logistic "
                "model, whose intercept it does not print, so they are not strictly alike."
            ),
        ],
        f"{note} AUC: {left_out(sheet, sheet.count(who.EXACT_SCORE))}",
        is_wide=True,
    )

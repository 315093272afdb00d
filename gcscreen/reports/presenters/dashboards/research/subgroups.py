"""The rule in subgroups, and the paper's Table 5."""

from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import Group, having, known
from gcscreen.reports.presenters.dashboards.research import curves
from gcscreen.reports.presenters.dashboards.research.validation import caveats, in_study
from gcscreen.reports.presenters.panels import Content, Panel, heading, row
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import BLANK, Value
from gcscreen.reports.queries.performance import outcomes, scored
from gcscreen.screening.counts.dimension_labels import words_for
from gcscreen.screening.counts.dimensions import RANKED, ROUTINE
from scoring.evaluation import Estimate, compare_paired
from scoring.rules.cai import AGE_BANDS, CAI
from scoring.rules.model import Model
from scoring.rules.study_tables import COMPARATOR_AUCS

_PEOPLE = {"sex": ("female", "male"), "age_band": tuple(AGE_BANDS)}
_CANCERS = {
    "cancer_site": ("junctional", "non_junctional"),
    "lauren_type": ("intestinal", "diffuse"),
}


def content(sheet: Sheet) -> Content:
    usual, fuller = (
        who.EXACT_SCORE & having(compared=each) for each in (("routine", "all"), "all")
    )
    titles = _("Other models (the paper's Table 5)"), _("ROC curves on the same patients")
    panels = [_subgroups(sheet), *_comparators(sheet, ROUTINE, usual, "comparator", titles)]
    if sheet.census.count(fuller):
        titles = _("Models that need further inputs"), _("ROC curves with the further inputs")
        panels += _comparators(sheet, RANKED, fuller, "further_comparator", titles)
    for key, model in RANKED.items():
        # A model with an input of its own is also compared alone, on all who have that input.
        own = usual & known(key)
        if key not in ROUTINE and sheet.census.count(own) > sheet.census.count(fuller):
            panels += _comparators(sheet, {key: model}, own, key, (_(model.name), _("ROC curve")))
    return Content(panels=panels, warnings=caveats(sheet))


def _subgroups(sheet: Sheet) -> Panel:
    rows = []
    for dimension, levels in (_PEOPLE | _CANCERS).items():
        name, words = words_for(dimension)
        rows.append(heading(name, *[BLANK] * 6))
        for level in levels:
            group = having(**{dimension: level})
            among, kind = (group, who.SCREENED) if dimension in _PEOPLE else (who.SCREENED, group)
            rows.append(row(words[level], *_figures(sheet, among, kind)))
    return Panel(
        "subgroups",
        _("The rule in subgroups"),
        [
            _("Subgroup"),
            figures.WITH_TIER,
            figures.WITH_FINDING,
            figures.CANCERS,
            figures.AUC,
            figures.SENSITIVITY,
            figures.SPECIFICITY,
        ],
        rows,
        [
            _("Each subgroup of people is weighted by its own share scoped in each tier."),
            _(
                "For a site or type, other cancers, and those not described, count as neither "
                "cases nor controls."
            ),
            _("The AUC uses only screenings with an exact score."),
        ],
        _("The study found the rule weak for junctional and diffuse cancers."),
        is_wide=True,
    )


def _figures(sheet: Sheet, among: Group, kind: Group) -> list[Value]:
    accuracy, tiered = outcomes(sheet.census, among, kind=kind).accuracy(), among & who.TIERED
    return [
        *map(sheet.count, (tiered, tiered & who.WITH_FINDING, tiered & who.CANCERS & kind)),
        sheet.figure(scored(sheet.census, among, kind).auc(), "decimal"),
        sheet.figure(accuracy["sensitivity"]),
        sheet.figure(accuracy["specificity"]),
    ]


def _comparators(
    sheet: Sheet, models: dict[str, Model], compared: Group, name: str, titles: tuple[str, str]
) -> list[Panel]:
    census, rows, drawn = sheet.census, [], {}
    title, roc_title = titles
    printed = {key: Estimate(*each) for key, each in COMPARATOR_AUCS.items()} | {
        "score": in_study()[1]["auc"]
    }
    for dimension, model in {"score": CAI, **models}.items():
        people, test = outcomes(census, compared, [dimension]), BLANK
        if model is not CAI:
            pairs = outcomes(census, compared, ["score", dimension])
            paired = compare_paired(pairs.counts, pairs.numbers("score"), pairs.numbers(dimension))
            test = sheet.p(paired)
        study = sheet.figure(printed[dimension], "decimal") if dimension in printed else BLANK
        rows.append(row(_(model.name), sheet.figure(people.auc(dimension), "decimal"), test, study))
        drawn[_(model.name)] = curves.curve_of(people, dimension)
    note = _(
        "The same %(count)s screenings for every model, out of %(total)s; %(scoped)s had a final "
        "finding and %(cancers)s had cancer."
    ) % {
        "count": sheet.count(compared).text,
        "total": sheet.count(who.SCREENED).text,
        "scoped": sheet.count(compared & who.WITH_FINDING).text,
        "cancers": sheet.count(compared & who.CANCERS).text,
    }
    table = Panel(
        f"{name}s",
        title,
        [_("Model"), _("AUC here"), _("p against Cai's rule"), _("AUC in the study")],
        rows,
        [
            _(
                "The study's figures are for its validation cohort. Cai's is worked out from the "
                "paper's counts, because its Table 5 repeats the derivation cohort's."
            ),
            _("DeLong's paired test, on screenings where every model gives one exact result."),
            _(
                "The ABC groups were made to predict later cancer, and are ranked here from A (0) "
                "to D (3). No other model changes a recommendation."
            ),
        ],
        note,
    )
    return [
        table,
        curves.roc_panel(sheet, f"{name}_roc", roc_title, drawn),
    ]

"""The paper's Table 1 on local patients."""

from functools import reduce
from operator import and_

import numpy as np
from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import having, known
from gcscreen.reports.presenters import values
from gcscreen.reports.presenters.dashboards.research.validation import caveats
from gcscreen.reports.presenters.panels import Content, Panel, Row, heading, row
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import BLANK, Value
from gcscreen.reports.queries.performance import Outcomes, outcomes
from gcscreen.screening.counts.dimension_labels import words_for
from gcscreen.screening.counts.dimensions import DIMENSIONS, POINTS
from scoring.evaluation import Estimate, Figure, Reason, Withheld, calibration
from scoring.evaluation.figures import Z_95
from scoring.rules.cai import AGE_BANDS
from scoring.rules.study_tables import ADJUSTED_ODDS_RATIOS, FACTORS

# Dimension: the paper's factor, and its levels in the paper's order.
_DIMENSION_OF = {"age": "age_band", **{name.removesuffix("_points"): name for name in POINTS}}
_FACTOR = {_DIMENSION_OF.get(factor, factor): factor for factor in FACTORS}
_LEVELS = {name: DIMENSIONS[name][1:] for name in _FACTOR} | {"age_band": tuple(AGE_BANDS)}
_SCORED = [name for name, factor in _FACTOR.items() if factor in ADJUSTED_ODDS_RATIOS]
_NOBODY = Withheld(Reason.NO_DENOMINATOR)


def content(sheet: Sheet) -> Content:
    columns = [
        _("Factor"),
        figures.WITH_TIER,
        figures.WITH_FINDING,
        figures.CANCERS,
        _("Prevalence here"),
        _("Prevalence in the study"),
    ]
    prevalence = _(
        "Prevalence here is corrected for who was scoped. Screenings with no tier, or no answer "
        "for the factor, are left out."
    )
    odds = _odds_ratios(sheet)
    scored = Panel(
        "scored_factors",
        _("The rule's factors (the paper's Table 1)"),
        [*columns, _("Adjusted odds ratio here"), _("Odds ratio in the study")],
        [each for name in _SCORED for each in _rows(sheet, name, odds)],
        [
            prevalence,
            _(
                "The odds ratios come from one weighted logistic model of all seven factors, on "
                "screenings where all are known."
            ),
        ],
        is_wide=True,
    )
    asked = {name: sheet.census.count(known(name)) for name in _FACTOR if name not in _SCORED}
    others = [each for name, count in asked.items() if count for each in _rows(sheet, name)]
    unasked = ", ".join(words_for(name)[0] for name, count in asked.items() if not count)
    note = unasked and _("No answers to show for: %(factors)s.") % {"factors": unasked}
    unscored = Panel(
        "other_factors",
        _("Answers that the rule does not score"),
        columns,
        others,
        [prevalence],
        note,
        is_wide=True,
    )
    return Content(panels=[scored, unscored], warnings=caveats(sheet))


def _rows(
    sheet: Sheet, dimension: str, odds: dict[tuple[str, str], Figure] | None = None
) -> list[Row]:
    name, words = words_for(dimension)
    people = outcomes(sheet.census, known(dimension), [dimension])
    fit = calibration(people.counts, people.published_risks, people.rows[dimension])
    prevalence = {group.label: group.observed for group in fit.groups}
    rows = [heading(name, *[BLANK] * (7 if odds else 5))]
    factor = _FACTOR[dimension]
    for place, (level, study) in enumerate(zip(_LEVELS[dimension], FACTORS[factor], strict=True)):
        group = who.TIERED & having(**{dimension: level})
        counts = [
            sheet.count(group & each) for each in (who.SCREENED, who.WITH_FINDING, who.CANCERS)
        ]
        cells = [
            sheet.figure(prevalence.get(level, _NOBODY)),
            values.number(study.prevalence, "percent"),
        ]
        if odds and place:
            printed = ADJUSTED_ODDS_RATIOS[factor][place - 1]
            cells += [sheet.figure(each, "ratio") for each in (odds[dimension, level], printed)]
        elif odds:
            cells += [Value(_("Reference"))] * 2
        rows.append(row(words[level], *counts, *cells))
    return rows


def _odds_ratios(sheet: Sheet) -> dict[tuple[str, str], Figure]:
    terms = [(name, level) for name in _SCORED for level in _LEVELS[name][1:]]
    people = outcomes(sheet.census, reduce(and_, map(known, _SCORED)), _SCORED)
    if withheld := people.counts.incomparable():
        return dict.fromkeys(terms, withheld)
    return dict.fromkeys(terms, Withheld(Reason.NO_VARIANCE)) | _fitted(people, terms)


def _fitted(people: Outcomes, terms: list[tuple[str, str]]) -> dict[tuple[str, str], Figure]:
    """The terms that these people can tell apart. A filter on sex or age removes its own."""
    # statsmodels takes a second to import, which no other page should pay.
    from scoring.development.points.logistic import SeparationError, fit_logistic

    seen = people.counts.scoped > 0
    levels = {name: people.rows[name] for name in _SCORED}
    has_reference = {name for name in _SCORED if _LEVELS[name][0] in levels[name][seen]}
    held = [
        (name, level)
        for name, level in terms
        if name in has_reference and level in levels[name][seen]
    ]
    design = np.column_stack([np.ones(len(seen)), *(levels[name] == level for name, level in held)])
    if not held or np.linalg.matrix_rank(design[seen]) <= len(held):
        return {}
    try:
        fit = fit_logistic(people.counts, design)
    except SeparationError:
        return {}
    reach = Z_95 * np.sqrt(np.diag(fit.covariance))
    ends = np.exp([fit.coefficients, fit.coefficients - reach, fit.coefficients + reach]).T[1:]
    return {term: Estimate(*each) for term, each in zip(held, ends.tolist(), strict=True)}

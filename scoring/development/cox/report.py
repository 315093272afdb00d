"""The report of a Lasso Cox model."""

import numpy as np
from django.utils.translation import gettext as _

from scoring.development.charts import (
    GUIDE,
    Chart,
    chart,
    marker_line,
    roc_chart,
    titled,
    with_intervals,
)
from scoring.development.cox.horizon import MEASURES, Discrimination
from scoring.development.cox.lasso import LassoCox
from scoring.development.cox.predictors import Predictor
from scoring.development.cox.validation import CrossValidation
from scoring.development.output import render_report
from scoring.development.wording import measure_name, reasons_withheld, show, show_p
from scoring.evaluation import Difference


def report(model: LassoCox) -> str:
    study = model.study
    titles = {
        "model": _("Lasso Cox"),
        "leave_one_out": _("Leave-one-out"),
        "baseline": study.roles.baseline or "",
    }
    tests = {titles[name]: each for name, each in model.discrimination.items()}
    charts = {"roc": roc_chart({name: each.curve for name, each in tests.items()})} if tests else {}
    if chosen_by := model.cross_validation:
        charts |= {"penalty": _penalty_chart(chosen_by), "path": _path_chart(model, chosen_by)}
    fitted = list(zip(study.predictors, model.coefficients, model.centres, strict=True))
    unit = {"years": _("%g years"), "months": _("%g months"), "days": _("%g days")}
    context = {
        "title": model.options.name,
        "model": model,
        "events": study.follow_up.event.sum(),
        "penalty": f"{model.penalty:.3g}",
        "horizon": unit[model.options.time_unit] % model.horizon,
        "auc": show(model.discrimination["model"].figures["auc"]) if tests else "",
        "survival": f"{model.baseline_survival:.1%}",
        "cautions": _cautions(model),
        "kept": [_kept_row(each, b, mean) for each, b, mean in fitted if b],
        "dropped": [each.name for each, b, _mean in fitted if not b],
        "tests": tests,
        "measures": _measure_rows(list(tests.values())),
        "charts": charts,
    }
    return render_report("lasso_cox.html", context)


def _kept_row(predictor: Predictor, coefficient: float, mean: float) -> list[str]:
    with np.errstate(over="ignore"):
        numbers = [f"{number:.5g}" for number in (coefficient, np.exp(coefficient), mean)]
    return [predictor.column, predictor.answer or _("per unit"), *numbers]


def _cautions(model: LassoCox) -> list[str]:
    cautions = []
    if not model.coefficients.any():
        cautions.append(_("No predictor was kept at this penalty, so there is no model file."))
    if model.study.roles.start and not model.study.roles.id:
        cautions.append(_("No column identified people, so each row was treated as a person."))
    if (model.study.follow_up.weight == 1).all():
        cautions.append(
            _(
                "No sampling weights were used. Absolute risks and predictive values hold only "
                "for a whole cohort, not for a case-control sample."
            )
        )
    tests = model.discrimination.values()
    figures = (each for test in tests for each in (*test.figures.values(), test.against_baseline))
    return cautions + reasons_withheld(figures)


def _measure_rows(tests: list[Discrimination]) -> list[list[str]]:
    rows = [[measure_name(m), *(show(test.figures[m], m) for test in tests)] for m in MEASURES]
    differences = [test.against_baseline for test in tests]
    if any(differences):
        shown = (
            f"{d.difference:+.3f} (p {show_p(d.p)})" if isinstance(d, Difference) else show(d)
            for d in differences
        )
        rows.append([_("AUC less the baseline's"), *shown])
    return rows


def _penalty_chart(chosen_by: CrossValidation) -> Chart:
    mean, error = chosen_by.concordance, chosen_by.standard_error
    series = (each.tolist() for each in (chosen_by.penalties, mean, mean - error, mean + error))
    return _against_penalty([with_intervals("", *series)], _("Concordance"), chosen_by)


def _path_chart(model: LassoCox, chosen_by: CrossValidation) -> Chart:
    standardised = (chosen_by.path * model.study.values.std(axis=0)).T.tolist()
    x, dropped = (
        chosen_by.penalties.tolist(),
        {"showlegend": False, "line": GUIDE | {"dash": "solid"}},
    )
    traces = [
        {"name": each.name, "x": x, "y": path, "mode": "lines", **({} if kept else dropped)}
        for each, path, kept in zip(
            model.study.predictors, standardised, model.coefficients, strict=True
        )
    ]
    # Colours are dealt in order, so the kept predictors come first.
    traces.sort(key=lambda trace: "line" in trace)
    return _against_penalty(traces, _("Coefficient per standard deviation"), chosen_by)


def _against_penalty(traces: list[Chart], y_title: str, chosen_by: CrossValidation) -> Chart:
    chosen = marker_line(float(chosen_by.penalties[chosen_by.chosen]))
    return chart(
        traces, titled(_("Penalty"), type="log", dtick=1), titled(y_title), shapes=[chosen]
    )

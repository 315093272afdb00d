"""Fits a Lasso Cox model, and writes it out as figures, a model file and a report."""

import math
from typing import Any

from scoring.development.cox.export import model_file
from scoring.development.cox.lasso import LassoCox, Options, fit
from scoring.development.cox.report import report
from scoring.development.cox.study import Study
from scoring.development.output import Output, as_json
from scoring.development.progress import Progress


def fit_lasso_cox(study: Study, options: Options, progress: Progress) -> Output:
    """Raises Problem with the reason to refuse."""
    model = fit(study, options, progress)
    return Output(_result(model), model_file(model), report(model))


def _result(model: LassoCox) -> dict[str, Any]:
    names = [predictor.name for predictor in model.study.predictors]
    result = {
        "penalty": model.penalty,
        "coefficients": dict(zip(names, model.coefficients.tolist(), strict=True)),
        "people": model.study.follow_up.people,
        "events": int(model.study.follow_up.event.sum()),
        "concordance": None if math.isnan(model.concordance) else model.concordance,
        "horizon": model.horizon,
        "baseline_survival": model.baseline_survival,
        "at_horizon": {
            name: {**each.figures, "against_baseline": each.against_baseline}
            for name, each in model.discrimination.items()
        },
    }
    if chosen_by := model.cross_validation:
        result["cross_validation"] = {
            "concordance": float(chosen_by.concordance[chosen_by.chosen]),
            "standard_error": float(chosen_by.standard_error[chosen_by.chosen]),
            "best_penalty": float(chosen_by.penalties[chosen_by.best]),
            "best_concordance": float(chosen_by.concordance[chosen_by.best]),
        }
    return as_json(result)

"""A fitted Lasso Cox model as a model file."""

import math
from typing import Any

import numpy as np
from django.utils import timezone

from scoring.development.cox.lasso import LassoCox
from scoring.development.cox.predictors import Predictor
from scoring.development.output import checked_model_file
from scoring.fields import FIELDS
from scoring.kinds import Number, Result
from scoring.rules.facts import DERIVED

PER_YEAR = {"years": 1, "months": 12, "days": 365.25}
NOT_NUMBERS = {*DERIVED, *(n for n, f in FIELDS.items() if not isinstance(f.kind, Number | Result))}


def model_file(model: LassoCox) -> str | None:
    """None when no predictor was kept."""
    if not model.coefficients.any():
        return None
    terms, follow_up = _terms(model), model.study.follow_up
    content = {
        "name": model.options.name,
        "version": timezone.localdate().isoformat(),
        "citation": "Fitted to local data by the method of Murphy et al., 2022",
        "notes": f"{follow_up.people} people, {follow_up.event.sum()} events, "
        f"penalty {model.penalty:.4g}.",
        "question": "cancer_later",
        "kind": "linear",
        "terms": terms,
        "threshold": model.options.threshold,
        "examples": [_example(model, terms)],
    }
    if 0 < model.baseline_survival < 1:
        content["baseline_survival"] = model.baseline_survival
        content["horizon_years"] = model.horizon / PER_YEAR[model.options.time_unit]
    return checked_model_file(content)


def _terms(model: LassoCox) -> list[dict[str, Any]]:
    terms: dict[str, dict[str, Any]] = {}
    fitted = zip(model.study.predictors, model.coefficients, model.centres, strict=True)
    for predictor, coefficient, centre in fitted:
        name = _input(predictor)
        if coefficient and predictor.answers:
            blank = {"input": name, "levels": dict.fromkeys(predictor.answers, 0)}
            levels = terms.setdefault(name, blank)["levels"]
            for answer in levels:
                levels[answer] += coefficient * ((answer == predictor.answer) - centre)
        elif coefficient:
            terms[name] = {"input": name, "coefficient": coefficient, "centre": centre}
    return list(terms.values())


def _example(model: LassoCox, terms: list[dict[str, Any]]) -> dict[str, Any]:
    """An invented person with high values, so that no real one's leave with the file."""
    high = {_input(each): np.quantile(each.values, 0.9) for each in model.study.predictors}
    inputs = {
        term["input"]: max(term.get("levels", ()), default=float(f"{high[term['input']]:.2g}"))
        for term in terms
    }
    if {"pg1", "pg2", "pg_ratio"} <= inputs.keys():
        inputs["pg_ratio"] = inputs["pg1"] / inputs["pg2"]
    predictor = sum(
        term["levels"][value]
        if "levels" in term
        else term["coefficient"] * (value - term["centre"])
        for term, value in zip(terms, inputs.values(), strict=True)
    )
    return {"inputs": inputs, "expected": round(math.exp(predictor), 4)}


def _input(predictor: Predictor) -> str:
    """A screening holds `sex` as a word, so a numeric `sex` is a different input."""
    is_code = predictor.column in NOT_NUMBERS and not predictor.answers
    return predictor.column + "_code" * is_code

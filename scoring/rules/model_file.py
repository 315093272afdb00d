"""The model file: JSON with no code in it, which loads only if its worked examples reproduce."""

import json
import math
from decimal import Decimal, InvalidOperation
from itertools import combinations
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from scoring.rules.facts import DERIVED, facts_of
from scoring.rules.model import Bands, Levels, Model, Slope, Term, Tier
from scoring.rules.ranges import band

MAX_BYTES = 200_000
Text = Annotated[str, Field(min_length=1, max_length=500)]


class ModelFileError(ValueError):
    """Says where a model file is wrong."""


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class _Band(_Strict):
    at_least: Decimal | None = None
    above: Decimal | None = None
    at_most: Decimal | None = None
    below: Decimal | None = None
    value: float


class _Term(_Strict):
    input: Text
    levels: dict[str, float] = {}
    bands: Annotated[list[_Band], Field(max_length=50)] = []
    coefficient: float = 0
    centre: float = 0


class _Example(_Strict):
    inputs: dict[str, str | Decimal]
    expected: Decimal


class _File(_Strict):
    name: Annotated[str, Field(min_length=1, max_length=100)]
    version: Annotated[str, Field(min_length=1, max_length=40)]
    citation: Text
    notes: str = ""
    question: Literal["cancer_now", "cancer_later"]
    kind: Literal["points", "linear"]
    terms: Annotated[list[_Term], Field(min_length=1, max_length=200)]
    tiers: dict[str, float] = {}
    threshold: float | None = None
    baseline_survival: Annotated[float, Field(gt=0, lt=1)] | None = None
    horizon_years: Annotated[float, Field(gt=0)] | None = None
    examples: Annotated[list[_Example], Field(min_length=1, max_length=100)]


def load(text: str | bytes) -> Model:
    file = _parse(text)
    if file.baseline_survival and (file.kind != "linear" or not file.horizon_years):
        raise ModelFileError("baseline_survival: needs kind linear and horizon_years")
    tiers = sorted((Tier(*tier) for tier in file.tiers.items()), key=lambda tier: tier.lowest)
    model = Model(
        **file.model_dump(exclude={"terms", "tiers", "notes", "examples"}),
        terms=tuple(_term(term) for term in file.terms),
        tiers=tuple(tiers),
    )
    for number, example in enumerate(file.examples, 1):
        _reproduce(model, example, number)
    return model


def _parse(text: str | bytes) -> _File:
    if len(text) > MAX_BYTES:
        raise ModelFileError(f"the file is larger than {MAX_BYTES:,} bytes")
    try:
        return _File.model_validate(json.loads(text, parse_float=Decimal))
    except ValidationError as error:
        raise ModelFileError("; ".join(map(_describe, error.errors()[:10]))) from error
    except (ValueError, RecursionError) as error:
        raise ModelFileError(f"not JSON: {error}") from error


def _describe(error: Any) -> str:
    place = ".".join(str(part + 1) if isinstance(part, int) else part for part in error["loc"])
    return f"{place}: {'not filled in' if error['input'] is None else error['msg']}"


def _term(term: _Term) -> Term:
    if [bool(term.levels), bool(term.bands), "coefficient" in term.model_fields_set].count(
        True
    ) != 1:
        raise ModelFileError(f"{term.input}: give one of levels, bands and coefficient")
    if term.levels:
        return Levels(term.input, term.levels)
    if not term.bands:
        return Slope(term.input, term.coefficient, term.centre)
    limits = (each.model_dump(exclude={"value"}, exclude_none=True) for each in term.bands)
    ranges = [band(**{name: str(limit) for name, limit in each.items()}) for each in limits]
    if any(first.overlaps(second) for first, second in combinations(ranges, 2)):
        raise ModelFileError(f"{term.input}: two bands overlap")
    return Bands(term.input, tuple(zip(ranges, (each.value for each in term.bands), strict=True)))


def _reproduce(model: Model, example: _Example, number: int) -> None:
    """The result must round to the expected value, at the digits that the example prints."""
    inputs = {name: str(value) for name, value in example.inputs.items()}
    try:
        result = model.result({**facts_of(inputs), **_stated_outright(inputs)})
    except (InvalidOperation, ZeroDivisionError) as error:
        raise ModelFileError(f"example {number}: an input is not a usable number") from error
    if result is None or not math.isclose(*result):
        raise ModelFileError(f"example {number}: its inputs do not settle every term")
    decimals = max(-int(example.expected.as_tuple().exponent), 0 if model.kind == "points" else 2)
    if abs(result[0] - float(example.expected)) > 0.5 * 10**-decimals + 1e-9:
        raise ModelFileError(
            f"example {number}: expected {example.expected}, but the model gives {result[0]:.6g}"
        )


def _stated_outright(inputs: dict[str, str]) -> dict[str, str]:
    """A paper's example may give a derived fact, such as the ABC group, and not its source."""
    return {name: value for name, value in inputs.items() if name in DERIVED}

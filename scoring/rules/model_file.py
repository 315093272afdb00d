"""The model file: JSON with no code in it, which loads only if its worked examples reproduce."""

import json
import math
from collections.abc import Collection, Mapping
from decimal import Decimal
from itertools import combinations
from typing import Any

from pydantic import ValidationError

from scoring.rules import model_format as written
from scoring.rules.facts import DERIVED, facts_of
from scoring.rules.model import Bands, Levels, Model, Slope, Term, Tier
from scoring.rules.ranges import Range, band

MAX_BYTES = 200_000
PLACES_NAMED = 4
# The inputs that can be supplied: the answers that each has, or none for a number.
Inputs = Mapping[str, Collection[str]]


class ModelFileError(ValueError):
    """Says where a model file is wrong."""


def load(text: str | bytes, inputs: Inputs | None = None) -> Model:
    """With `inputs`, the model may read only those, and must cover their answers."""
    file = _parse(text)
    for term in file.terms if inputs else ():
        _check_input(term, inputs or {})
    if len(set(file.tiers.values())) < len(file.tiers):
        raise ModelFileError("tiers: two begin at the same value")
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


def _parse(text: str | bytes) -> written.File:
    if len(text) > MAX_BYTES:
        raise ModelFileError(f"the file is larger than {MAX_BYTES:,} bytes")
    try:
        return written.File.model_validate(
            json.loads(text, parse_float=Decimal, object_pairs_hook=_object)
        )
    except ValidationError as error:
        raise ModelFileError(_describe(error.errors())) from error
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise ModelFileError(f"not JSON: {error}") from error


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(pairs)) < len(pairs):
        raise ValueError("an object has the same key twice")
    return dict(pairs)


def _describe(errors: list[Any]) -> str:
    """Each cause once, after the first few places that have it."""
    places: dict[str, list[str]] = {}
    for error in errors:
        cause = "not filled in" if error["input"] is None else error["msg"]
        if error["type"] == "string_pattern_mismatch":
            cause = "must be plain text on one line"
        parts = (str(part + 1) if isinstance(part, int) else part for part in error["loc"])
        places.setdefault(cause.removeprefix("Value error, "), []).append(".".join(parts))
    return "; ".join(f"{_first_few(found)}: {cause}" for cause, found in places.items())


def _first_few(places: list[str]) -> str:
    more = f" and {len(places) - PLACES_NAMED} more" if places[PLACES_NAMED:] else ""
    return (", ".join(places[:PLACES_NAMED]) or "the file") + more


def _check_input(term: written.Term, inputs: Inputs) -> None:
    if term.input not in inputs:
        raise ModelFileError(f"{term.input}: this is not collected. Use: {', '.join(inputs)}")
    answers, named = inputs[term.input], {*term.levels, *term.not_covered}
    if not answers and named:
        raise ModelFileError(f"{term.input}: this is a number, so give bands or a coefficient")
    if answers and not (term.levels and named <= set(answers)):
        raise ModelFileError(f"{term.input}: give levels, from: {', '.join(answers)}")
    if missing := ", ".join(answer for answer in answers if answer not in named):
        raise ModelFileError(f"{term.input}: give a value for {missing}, or list it in not_covered")


def _term(term: written.Term) -> Term:
    if term.levels:
        return Levels(term.input, term.levels)
    if not term.bands:
        return Slope(term.input, term.coefficient, term.centre)
    ranges = list(map(_range, term.bands))
    if not all(each.overlaps(each) for each in ranges):
        raise ModelFileError(f"{term.input}: a band holds no value")
    if any(first.overlaps(second) for first, second in combinations(ranges, 2)):
        raise ModelFileError(f"{term.input}: two bands overlap")
    return Bands(term.input, tuple(zip(ranges, (each.value for each in term.bands), strict=True)))


def _range(limits: written.Band) -> Range:
    given = limits.model_dump(exclude={"value"}, exclude_unset=True)
    return band(**{name: str(limit) for name, limit in given.items()})


def _reproduce(model: Model, example: written.Example, number: int) -> None:
    """The result must round to the expected value, at the digits that the example prints."""
    inputs = example.inputs
    try:
        result = model.result({**facts_of(inputs), **_stated_outright(inputs)})
    except (ArithmeticError, ValueError) as error:
        raise ModelFileError(f"example {number}: an input is not a usable number") from error
    if result is None or not math.isclose(*result):
        raise ModelFileError(f"example {number}: its inputs do not settle every term")
    if not math.isfinite(result[0]):
        raise ModelFileError(f"example {number}: the result is too large")
    decimals = max(-int(example.expected.as_tuple().exponent), 0 if model.kind == "points" else 2)
    if abs(result[0] - float(example.expected)) > 0.5 * 10**-decimals + 1e-9:
        raise ModelFileError(
            f"example {number}: expected {example.expected}, but the model gives {result[0]:.6g}"
        )


def _stated_outright(inputs: dict[str, str]) -> dict[str, str]:
    """A paper's example may give a derived fact, such as the ABC group, and not its source."""
    return {name: value for name, value in inputs.items() if name in DERIVED}

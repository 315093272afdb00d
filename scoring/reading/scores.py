"""The columns that `score` writes for a row."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from scoring.fields import Values
from scoring.records import inputs_of
from scoring.remembered import Remembered
from scoring.rules.assessment import assess
from scoring.rules.facts import facts_of
from scoring.rules.model import Facts, Model, Span
from scoring.rules.rule import Rule
from scoring.wording import CAUTIONS, detail_of

RESULT_COLUMNS = ("score_min", "score_max", "tier", "recommendation")
_result = attrgetter(*RESULT_COLUMNS)
# A person's group under a model, or what each of its terms adds.
GroupOrPoints = str | tuple[Span, ...]


class Scored(NamedTuple):
    # In the order of the scorer's columns.
    values: tuple[object, ...]
    routine: str
    cautions: tuple[str, ...]
    notes: str


class Scorer:
    def __init__(self, rule: Rule, models: Mapping[str, Model]) -> None:
        self.rule, self.models = rule, models
        self.cautions = {code: str(sentence) for code, sentence in CAUTIONS.items()}
        # People fall into few combinations of groups and points.
        self._columns_for = lru_cache(maxsize=16384)(self._work_out)
        self.columns = [*RESULT_COLUMNS, *self._compared(facts_of({}))]
        self.remembered = Remembered(self.score_afresh, [rule.model, *models.values()])

    def score(self, record: Values) -> Scored:
        """Raises Problem."""
        inputs = inputs_of(record)
        scored = self.remembered.of(inputs)
        if "remark" in inputs:
            # The notes quote it.
            return scored._replace(notes=self._notes(scored.cautions, inputs))
        return scored

    def score_afresh(self, inputs: Values) -> Scored:
        facts = facts_of(inputs)
        assessment = assess(self.rule, inputs, facts)
        values = (*_result(assessment), *self._compared(facts).values())
        cautions = tuple(assessment.cautions)
        return Scored(values, assessment.routine, cautions, self._notes(cautions, inputs))

    def _notes(self, cautions: tuple[str, ...], inputs: Values) -> str:
        return " ".join([self.cautions[code] + detail_of(code, inputs) for code in cautions])

    def _compared(self, facts: Facts) -> dict[str, object]:
        return self._columns_for(*[_found_by(model, facts) for model in self.models.values()])

    def _work_out(self, *all_found: GroupOrPoints) -> dict[str, object]:
        return {
            name + suffix: value
            for (name, model), found in zip(self.models.items(), all_found, strict=True)
            for suffix, value in _results(model, found)
        }


def _found_by(model: Model, facts: Facts) -> GroupOrPoints:
    return model.group(facts) if model.kind == "groups" else tuple(model.spans(facts) or ())


def _results(model: Model, found: GroupOrPoints) -> Iterator[tuple[str, object]]:
    if isinstance(found, str):
        yield "", found
        return
    result = model.total(list(found)) if found else None
    if model.kind == "points":
        yield "_min", result and f"{result[0]:g}"
        yield "_max", result and f"{result[1]:g}"
    else:
        yield "", _settled(result, ".2f")
    if model.threshold is not None:
        is_positive = result and model.is_positive(result)
        yield "_positive", {True: "yes", False: "no", None: ""}[is_positive]
    if model.baseline_survival is not None:
        yield "_risk", _settled(result and model.risk(result), ".4g")


def _settled(span: Span | None, style: str) -> str:
    return format(span[0], style) if span and span[0] == span[1] else ""

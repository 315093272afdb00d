"""Results worked out once for each group of people whom the rules cannot tell apart."""

from collections.abc import Callable, Hashable, Iterable
from functools import cache, partial
from typing import Generic, NamedTuple, TypeVar

from scoring.fields import CARRIED, FIELDS, KIT, Values, names_in
from scoring.rules.assessment import Assessment, assess
from scoring.rules.comparators import COMPARATORS
from scoring.rules.facts import facts_of
from scoring.rules.likeness import Likeness
from scoring.rules.model import Fact, Model, Span
from scoring.rules.rule import Rule

# No rule reads these. A new field tells people apart until it is named here, which is only slower.
_NOT_SCORED = {*names_in("patient", "finding", "h_pylori")} - {"sex"} | {
    "clinic", "screening_date", "consent", "specimen_id", "remark", "smoked_food", "barbecue_food",
    "overnight_leftovers", "red_meat", "white_meat", "green_vegetables", "fresh_fruit", "height",
    "weight", "alcohol_days_per_week", "alcohol_kind", "urea_antibody",
}  # fmt: skip
_MOST_GROUPS = 50_000

T = TypeVar("T")


class Remembered(Generic[T]):
    """`work_out` may use a rule, the published models and these others, but no input's own text."""

    def __init__(self, work_out: Callable[[Values], T], models: Iterable[Model]) -> None:
        scored = (FIELDS | KIT | CARRIED).keys() - _NOT_SCORED
        self._key = Likeness(scored, [*COMPARATORS.values(), *models]).key
        self._work_out = work_out
        self.known: dict[Hashable, T] = {}

    def of(self, inputs: Values) -> T:
        key = self._key(inputs)
        if (found := self.known.get(key)) is None:
            if len(self.known) >= _MOST_GROUPS:
                self.known.clear()
            found = self.known[key] = self._work_out(inputs)
        return found


class Results(NamedTuple):
    """Many screenings share one, so none may change it."""

    assessment: Assessment
    # Each published model's, by name.
    compared: dict[str, Span | None]
    hp_status: Fact


def results_of(rule: Rule, inputs: Values) -> Results:
    return _under(rule).of(inputs)


def results_afresh(rule: Rule, inputs: Values) -> Results:
    facts = facts_of(inputs)
    compared = {name: model.result(facts) for name, model in COMPARATORS.items()}
    return Results(assess(rule, inputs, facts), compared, facts["hp_status"])


@cache
def _under(rule: Rule) -> Remembered[Results]:
    return Remembered(partial(results_afresh, rule), [rule.model])

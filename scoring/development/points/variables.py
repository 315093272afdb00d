"""The candidate variables, and the level of each that a person is in."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scoring.evaluation.counts import Floats
from scoring.fields import FIELDS, names_in
from scoring.options import FREQUENCY, YES_NO
from scoring.rules import blood
from scoring.rules.cai import CAI
from scoring.rules.facts import facts_of
from scoring.rules.model import Bands, Fact, Levels
from scoring.rules.ranges import Range, band, measurement

UNKNOWN = -1
# How many groups the paper merges each marker's bands into.
MARKER_GROUPS = {"pg1": 2, "pg2": 2, "pg_ratio": 2, "g17": 3}
# The columns that a fact is worked out from, where they are more than its own.
SOURCES = {
    "pg_ratio": ("pg1", "pg2", "pg_ratio"),
    "hp_status": ("hp_igg", "hp_igg_other", "hp_cut_off", "hp_status"),
}


@dataclass(frozen=True)
class Variable:
    """The levels are answers or bands, and the first is the reference."""

    name: str
    levels: tuple[str | Range, ...]

    @classmethod
    def cut_at(cls, name: str, cut_offs: Sequence[float]) -> Self:
        limits = pairwise([None, *(f"{Decimal(str(cut)).normalize():f}" for cut in cut_offs), None])
        return cls(name, tuple(band(at_least=low, below=high) for low, high in limits))

    @property
    def term(self) -> Levels | Bands:
        """A term whose value is the level's number, so that the rules' evaluator does the work."""
        numbered = [(level, number) for number, level in enumerate(self.levels)]
        bands = tuple((level, number) for level, number in numbered if isinstance(level, Range))
        if bands:
            return Bands(self.name, bands)
        return Levels(self.name, {str(level): number for level, number in numbered})

    def label(self, number: int) -> str:
        level = self.levels[number]
        if isinstance(level, str):
            return level
        if level.low.is_infinite():
            return f"{'<' if level.high_open else '<='}{level.high}"
        if level.high.is_infinite():
            return f"{'>' if level.low_open else '>='}{level.low}"
        if self.name == "age":
            return f"{level.low}-{level.high - level.high_open}"
        return f"{level.low}-{'<' * level.high_open}{level.high}"


def candidates() -> dict[str, Variable]:
    """Cai's seven variables on the published bands, then the rest of the questionnaire."""
    found = {}
    for term in CAI.terms:
        if isinstance(term, Bands):
            found[term.input] = Variable(term.input, tuple(level for level, _ in term.values))
        elif isinstance(term, Levels):
            found[term.input] = Variable(term.input, tuple(term.values))
    for name in names_in("lifestyle"):
        answers = getattr(FIELDS[name].kind, "options", None)
        if answers in (YES_NO, FREQUENCY):
            found[name] = Variable(name, tuple(answers))
    return found


class Observations:
    """One fact about many people, worked out once for each distinct set of inputs."""

    def __init__(self, screenings: pd.DataFrame, name: str) -> None:
        wanted = [*SOURCES.get(name, (name,)), *(blood.SPOILED_BY if name in blood.MARKERS else ())]
        inputs = screenings.reindex(columns=wanted, fill_value="")
        self._index = inputs.groupby(wanted, sort=False).ngroup().to_numpy()
        self._facts: list[Fact] = [
            facts_of({key: text for key, text in zip(wanted, row, strict=True) if text}).get(name)
            for row in inputs.drop_duplicates().to_numpy().tolist()
        ]

    def levels(self, variable: Variable) -> NDArray[np.int8]:
        spans = map(variable.term.span, self._facts)
        settled = [span[0] if span and span[0] == span[1] else UNKNOWN for span in spans]
        return np.array(settled, dtype=np.int8)[self._index]

    def numbers(self) -> Floats:
        """NaN where the result is missing or only a bound."""
        ranges = (fact if isinstance(fact, Range) else measurement(fact) for fact in self._facts)
        return np.array([float(r.low) if r.is_exact else np.nan for r in ranges])[self._index]

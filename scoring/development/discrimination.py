"""The AUC of any numeric columns of a file, and DeLong's test of each pair."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from scoring.development.columns import Columns
from scoring.development.output import as_json
from scoring.evaluation import Counts, Withheld, auc, compare_paired
from scoring.problems import Problem


def evaluate(file: Columns, outcome: str, positive: str, names: Sequence[str]) -> dict[str, Any]:
    """A row is left out of each figure for which it lacks the outcome or a score."""
    has_outcome, is_case = file.known(outcome), file.equals(outcome, positive)
    if not is_case.any() or is_case[has_outcome].all():
        message = _(
            "Column %(column)s needs rows with and without “%(value)s”. It holds: %(held)s."
        )
        held = ", ".join(file.text(outcome)[has_outcome].unique()[:15])
        raise Problem(message % {"column": outcome, "value": positive, "held": held})
    scores = {name: file.numbers(name, required=False) for name in names}
    usable = {name: has_outcome & np.isfinite(score) for name, score in scores.items()}

    def describe(name: str) -> dict[str, Any]:
        rows = usable[name]
        return {
            "auc": auc(Counts.of_people(is_case[rows]), scores[name][rows]),
            "people": int(rows.sum()),
            "cases": int(is_case[rows].sum()),
            "left_out": int((~rows).sum()),
        }

    def compare(a: str, b: str) -> dict[str, Any]:
        rows = usable[a] & usable[b]
        test = compare_paired(Counts.of_people(is_case[rows]), scores[a][rows], scores[b][rows])
        blank = {"z": None, "p": None} if isinstance(test, Withheld) else {}
        return {"a": a, "b": b, **blank, **vars(test), "people": int(rows.sum())}

    comparisons = [compare(a, b) for a, b in combinations(scores, 2)]
    return as_json(
        {"scores": {name: describe(name) for name in scores}, "comparisons": comparisons}
    )

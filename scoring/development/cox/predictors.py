"""A file's columns as numbers to fit on. A column of words gets an indicator for each answer."""

from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from scoring.development.columns import Columns
from scoring.evaluation.counts import Floats

MOST_ANSWERS = 20


@dataclass(frozen=True, eq=False)
class Predictor:
    """A numeric column, or one `answer` of a column. The first of `answers` is the reference."""

    column: str
    values: Floats
    answer: str = ""
    answers: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.column}={self.answer}" if len(self.answers) > 2 else self.column


def predictors_of(file: Columns, column: str) -> list[Predictor]:
    file.known(column, required=True)
    if file.is_numeric(column):
        return [Predictor(column, file.numbers(column))]
    text = file.text(column)
    answers = tuple(sorted(text.unique()))
    if len(answers) > MOST_ANSWERS:
        cause = _("Neither a number nor one of a few answers. Correct the column, or --exclude it.")
        file.refuse(file.known(column), column, cause)
    return [
        Predictor(column, np.asarray(text == each, float), each, answers) for each in answers[1:]
    ]

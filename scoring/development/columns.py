"""Typed columns from cells of text. Every refusal names the row, column and cause."""

import re
from functools import cache, cached_property
from pathlib import Path
from typing import Self

import numpy as np
import pandas as pd
from django.utils.translation import gettext as _

from scoring.development.free_table import cells_of
from scoring.evaluation.counts import Flags, Floats
from scoring.problems import Problem
from scoring.reading.numbers import decimal_mark
from scoring.reading.text import is_missing, tidy
from scoring.tables import Table

TRUE, FALSE = ("1", "true", "yes"), ("0", "false", "no")
_COMMA = re.compile(r"-?\d+,\d+")


class Columns:
    """`cells` is indexed by row number in the file called `source`."""

    def __init__(self, cells: pd.DataFrame, source: str = "") -> None:
        self.cells, self.source = cells, source
        self.text, self._parsed = cache(self._text), cache(self._parse)

    @classmethod
    def read(cls, path: Path, names: list[str], encoding: str = "", sheet: str = "") -> Self:
        return cls(cells_of(Table(path, encoding), names, sheet), path.name)

    def is_numeric(self, name: str) -> bool:
        return bool(np.isfinite(self._parsed(name)).any())

    def numbers(self, name: str, *, required: bool = True) -> Floats:
        """NaN where the value is missing and not required."""
        numbers = self._parsed(name)
        self.refuse(self.known(name, required) & ~np.isfinite(numbers), name, _("Not a number."))
        return numbers

    def known(self, name: str, required: bool = False) -> Flags:
        known = (self.text(name) != "").to_numpy()
        self.refuse(~known & required, name, _("A value is missing."))
        return known

    def equals(self, name: str, value: str) -> Flags:
        """Whatever the case, and 1 equals 1.0."""
        same_number = self._parsed(name) == pd.to_numeric(value, errors="coerce")
        return np.asarray(self.text(name) == tidy(value)) | same_number

    def flags(self, name: str) -> Flags:
        true, false = (np.any([self.equals(name, w) for w in words], 0) for words in (TRUE, FALSE))
        self.refuse(self.known(name, True) & ~(true | false), name, _("Must be 1 or 0."))
        return np.asarray(true)

    def refuse(self, rows: Flags, name: str, cause: str) -> None:
        if not rows.any():
            return
        first = int(rows.argmax())
        value = self.cells[name].iloc[first]
        place = {"file": self.source, "row": self.cells.index[first], "column": name}
        message = _("%(file)s, row %(row)d, column %(column)s:") % place
        message += f" “{value}”. {cause}" if value else f" {cause}"
        if rows.sum() > 1:
            message += " " + _("Rows like this: %d.") % rows.sum()
        raise Problem(message)

    def _text(self, name: str) -> "pd.Series[str]":
        """Tidied, and blank where the value is missing."""
        tidied = {cell: tidy(cell) for cell in self.cells[name].unique()}
        return self.cells[name].map({c: "" if is_missing(t) else t for c, t in tidied.items()})

    @cached_property
    def _file_has_decimal_commas(self) -> bool:
        cells = (cell for _name, column in self.cells.items() for cell in column.unique())
        return any(
            decimal_mark(cell) == "," for cell in cells if "," in cell and _COMMA.fullmatch(cell)
        )

    def _parse(self, name: str) -> Floats:
        text = self.text(name)
        if self._file_has_decimal_commas and "." not in set(map(decimal_mark, text.unique())):
            # Swapped, so that a thousands point is refused rather than misread.
            text = text.str.translate(str.maketrans(",.", ".,"))
        return pd.to_numeric(text, errors="coerce").to_numpy(dtype=float)

"""Cells copied from a spreadsheet, put into the grid for a person to check."""

import csv
import json
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from gcscreen.laboratory.grid.forms import MAY_BE_PASTED, MOST_ROWS
from scoring.fields import FIELDS, Values
from scoring.problems import Problem, check_limit
from scoring.reading import flags, units
from scoring.reading.files import Reading
from scoring.reading.headers import recognise
from scoring.reading.markers import HP_ANTIBODY
from scoring.reading.rows import Row
from scoring.rules.blood import SPOILED_BY

# The text of a row's cells, by column.
Cells = dict[str, str]
_UNITS = {"hp_igg": "EIU", "hp_igg_other": units.OTHER_TITRE}
_HEADER_WITHIN_LINES = 3


class Place(NamedTuple):
    row: int
    column: str = "identifier"


class Paste:
    """With a header it is read as a file is. Without one, it fills cells from left to right."""

    def __init__(self, text: str, columns: Sequence[str], titre: str) -> None:
        self._text, self._columns, self._titre = text, list(columns), titre
        self.notes: list[str] = []

    def into(self, rows: list[Cells], place: Place | None) -> list[Cells]:
        """By default after the last row. Raises Problem, and then nothing is filled."""
        try:
            lines = list(csv.reader(self._text.rstrip().splitlines(True), "excel-tab"))
        except csv.Error:
            raise Problem(_("This is not a table. Copy the cells from a spreadsheet.")) from None
        place = place or Place(len(rows))
        first = (cell for line in lines[:_HEADER_WITHIN_LINES] for cell in line)
        if sum(bool(recognise(cell).target) for cell in first) > 1:
            pasted, place = self._with_header(), Place(len(rows))
        else:
            pasted = [self._by_position(line, place.column) for line in lines]
        size = max(len(rows), place.row + len(pasted))
        check_limit(
            size, MOST_ROWS, _("A run has at most %(limit)s rows. Import the file instead.")
        )
        rows = rows + [{} for _each in range(size - len(rows))]
        for at, cells in enumerate(pasted, place.row):
            rows[at] = rows[at] | cells
        return rows

    def _by_position(self, line: list[str], first: str) -> Cells:
        columns = self._columns[self._columns.index(first) :]
        if any(map(str.strip, line[len(columns) :])):
            raise Problem(_("There are more columns than the grid has. Copy their header too."))
        cells = dict(zip(columns, map(str.strip, line), strict=False))
        for name in SPOILED_BY.keys() & cells:
            try:
                cells[name] = FIELDS[name].parse(cells[name])
            except Problem:
                message = _("“%(cell)s” is no answer to “%(field)s”. Copy the header too.")
                raise Problem(
                    message % {"cell": cells[name], "field": FIELDS[name].label}
                ) from None
        return cells

    def _with_header(self) -> list[Cells]:
        reading = Reading(self._text.encode(), {f"unit:{HP_ANTIBODY}": _UNITS[self._titre]})
        reading.require("specimen_id", "patient_id", "national_id")
        pasted = []
        for row in reading:
            if row.problems:
                self.notes.append(flags.about_row(row.number, [_("Left out."), *row.problems]))
            else:
                pasted.append(self._cells_of(row))
        self.notes += [*map(flags.unread_input, reading.unused_inputs), *reading.notes]
        return pasted

    def _cells_of(self, row: Row) -> Cells:
        record: Values = dict(row.record)
        kinds = (name for name in ("specimen_id", "patient_id", "national_id") if name in record)
        cells = {"identifier": record.pop(next(kinds, ""), "")}
        for name in ("hp_igg", "hp_igg_other", "hp_status"):
            if name in record:
                unit = "" if name == self._titre else _UNITS.get(name, "")
                cells["hp_igg"] = f"{record.pop(name)} {unit}".strip()
                break
        cells |= {name: record.pop(name) for name in self._columns if name in record}
        if others := sorted(record.keys() - MAY_BE_PASTED):
            message = _("The grid cannot take “%(field)s”. Import the file instead.")
            raise Problem(message % {"field": FIELDS[others[0]].label})
        return cells | {"more": json.dumps(record, ensure_ascii=False) if record else ""}

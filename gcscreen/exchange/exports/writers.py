"""Rows of text as CSV or XLSX, in which nothing is a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import IO, Any

from django.utils.translation import gettext as _
from more_itertools import chunked

from gcscreen.core.workbooks import HEADING, workbook
from gcscreen.exchange import history_column
from gcscreen.exchange.exports.columns import dictionary
from scoring.kinds import Choice, Day, Kind, Number, Result
from scoring.problems import check_limit
from scoring.reading.formulas import guard, unguard

MAX_XLSX_ROWS = 100_000
MAX_XLSX_CELL = 32_767
Rows = Iterable[Sequence[str]]
_PLAIN_NUMBER = re.compile(r"[\d.]{1,15}")


def csv_blocks(rows: Rows) -> Iterator[bytes]:
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    yield "\ufeff".encode()
    yield from map(csv_lines, chunked(rows, 1000))


def csv_lines(rows: Rows) -> bytes:
    text, rows = io.StringIO(), list(rows)
    # Most cells repeat, and few need a guard.
    if any(guard(cell) != cell for cell in set().union(*rows)):
        rows = [[cell and guard(cell) for cell in row] for row in rows]
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def check_fits_xlsx(count: int) -> None:
    message = _("An Excel export holds at most %(limit)s screenings. Choose CSV.")
    check_limit(count, MAX_XLSX_ROWS, message)


def write_xlsx(file: IO[bytes], columns: Mapping[str, tuple[Any, Kind]], rows: Rows) -> None:
    """A sheet of screenings, ready to be added to, and a sheet that describes its columns."""
    if "history" in columns:
        columns, rows = _with_histories_in_parts(columns, rows)
    kinds = [kind for _label, kind in columns.values()]
    with workbook(file) as book:
        bold = book.add_format(HEADING)
        text, day = (book.add_format({"num_format": style}) for style in ("@", "yyyy-mm-dd"))
        sheet = book.add_worksheet(_("Screenings"))
        sheet.freeze_panes(1, 0)
        for at, (name, kind) in enumerate(zip(columns, kinds, strict=True)):
            style = day if isinstance(kind, Day) else None if _is_numeric(kind) else text
            sheet.set_column(at, at, max(12, len(name) + 2), style)
            if type(kind) is Choice and len(",".join(kind.options)) < 256:
                allowed = {"validate": "list", "source": list(kind.options)}
                sheet.data_validation(1, at, MAX_XLSX_ROWS, at, allowed)
        sheet.write_row(0, 0, columns, bold)
        for number, row in enumerate(rows, 1):
            for at, cell in enumerate(row):
                if cell:
                    _write_cell(sheet, number, at, cell, kinds[at])
        guide = book.add_worksheet(_("Data dictionary"))
        guide.set_column(0, 0, 24)
        guide.set_column(1, 3, 60, book.add_format({"text_wrap": True}))
        for number, row in enumerate(dictionary(columns)):
            guide.write_row(number, 0, row, None if number else bold)


def _with_histories_in_parts(
    columns: Mapping[str, tuple[Any, Kind]], rows: Rows
) -> tuple[Mapping[str, tuple[Any, Kind]], Rows]:
    """The history is the last column, and the longest one decides how many it takes."""
    parted = [[*row[:-1], *history_column.in_parts(row[-1], MAX_XLSX_CELL)] for row in rows]
    extra = max(map(len, parted), default=0) - len(columns)
    more = dict.fromkeys(history_column.COLUMNS[1 : 1 + max(extra, 0)], columns["history"])
    return {**columns, **more}, parted


def _is_numeric(kind: Kind) -> bool:
    return isinstance(kind, Number | Result)


def _write_cell(sheet: Any, row: int, column: int, cell: str, kind: Kind) -> None:
    if isinstance(kind, Day):
        sheet.write_datetime(row, column, date.fromisoformat(cell))
    elif _is_numeric(kind) and _PLAIN_NUMBER.fullmatch(cell):
        sheet.write_number(row, column, float(cell))
    else:
        sheet.write_string(row, column, cell if unguard(cell) == cell else guard(cell))

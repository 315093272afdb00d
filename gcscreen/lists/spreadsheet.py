"""A list as a workbook for people to read."""

from collections.abc import Iterable, Sequence
from datetime import date
from tempfile import TemporaryFile
from unicodedata import east_asian_width

from django.http import FileResponse

from gcscreen.core.workbooks import HEADING, workbook
from gcscreen.lists.columns import Cell

WIDEST = 50
MEASURED_ROWS = 200


def spreadsheet(name: str, titles: Sequence[str], rows: Iterable[Sequence[Cell]]) -> FileResponse:
    file = TemporaryFile()  # noqa: SIM115 - the response closes it
    widths, is_used, number = list(map(_width, titles)), [False] * len(titles), 0
    with workbook(file) as book:
        day = book.add_format({"num_format": "yyyy-mm-dd", "align": "left"})
        # As text, a cell does not become a formula even when someone edits it.
        text = book.add_format({"num_format": "@"})
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, titles, book.add_format(HEADING))
        for number, row in enumerate(rows, 1):
            for at, cell in enumerate(row):
                if not (written := cell.text):
                    continue
                if type(cell.value) is date and not any(cell.notes):
                    sheet.write_datetime(number, at, cell.value, day)
                elif type(cell.value) is int and not any(cell.notes):
                    sheet.write_number(number, at, cell.value)
                else:
                    sheet.write_string(number, at, written, text)
                if number <= MEASURED_ROWS or not is_used[at]:
                    widths[at], is_used[at] = max(widths[at], _width(written)), True
        for at, width in enumerate(widths):
            is_hidden = bool(number) and not is_used[at]
            sheet.set_column(at, at, min(width + 3, WIDEST), None, {"hidden": is_hidden})
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, number, len(titles) - 1)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.repeat_rows(0)
    file.seek(0)
    return FileResponse(file, as_attachment=True, filename=f"{name}.xlsx")


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)

"""The return as an Excel workbook, in the active language."""

import io
from collections import Counter
from datetime import date
from typing import Any

from django.utils.translation import gettext as _

from gcscreen.core.workbooks import HEADING, workbook
from gcscreen.reports.domain.figures import EARLY_TARGET, LEAST_FOR_A_RATE
from gcscreen.reports.returns.table import RATES, TARGETS, WORK, Column, Return

_HEADING = HEADING | {"text_wrap": True, "valign": "top"}
_STYLES = {
    "count": {"num_format": "#,##0"},
    "rate": {"num_format": "0.0%"},
    # A programme asks for every rate, so the workbook has those that the pages leave out.
    "rate of few": {"num_format": r"\(0.0%\)", "font_color": "#666666"},
}


def written(the_return: Return) -> bytes:
    file = io.BytesIO()
    with workbook(file) as book:
        _add_table(book, the_return, is_year=False)
        _add_table(book, the_return, is_year=True)
        _add_definitions(book)
    return file.getvalue()


def _add_table(book: Any, the_return: Return, is_year: bool) -> None:
    title = _("Year to date") if is_year else _("Period")
    columns = (*WORK, *RATES, *(TARGETS if is_year else ()))
    headings = [_("Clinic"), _("Code"), _("Region"), *(str(each.figure) for each in columns)]
    sheet = book.add_worksheet(title)
    sheet.set_column(0, 2, 30)
    sheet.set_column(1, 1, 10)
    sheet.set_column(3, len(headings), 15)
    sheet.freeze_panes(2, 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(1)
    first = the_return.new_year if is_year else the_return.first
    sheet.write_string(0, 0, _dated(title, first, the_return.last), book.add_format({"bold": True}))
    sheet.set_row(1, 48)
    sheet.write_row(1, 0, headings + [str(EARLY_TARGET)] * is_year, book.add_format(_HEADING))
    styles = {
        (is_total, kind): book.add_format({"bold": is_total, **style})
        for is_total in (False, True)
        for kind, style in _STYLES.items()
    }
    for number, row in enumerate(the_return.rows, 2):
        for at, text in enumerate((row.name, row.code, row.region)):
            sheet.write_string(number, at, text, styles[not row.code, "count"])
        cells = [_cell(column, row.year if is_year else row.period) for column in columns]
        if is_year and row.early_target:
            cells.append((row.early_target / 100, "rate"))
        for at, (value, kind) in enumerate(cells, 3):
            sheet.write(number, at, value, styles[not row.code, kind])
    for number, note in enumerate([] if is_year else the_return.notes, len(the_return.rows) + 3):
        sheet.write_string(number, 0, note)


def _dated(title: str, first: date, last: date) -> str:
    dates = {"title": title, "first": first.isoformat(), "last": last.isoformat()}
    return _("%(title)s: %(first)s to %(last)s") % dates


def _cell(column: Column, counts: Counter[str]) -> tuple[float | None, str]:
    """Its value and style. A rate out of nothing is blank, and so is a target that was not set."""
    count, whole = counts[column.key], counts[column.out_of]
    if not column.out_of:
        return None if column in TARGETS and not count else count, "count"
    return count / whole if whole else None, "rate of few" if whole < LEAST_FOR_A_RATE else "rate"


def _add_definitions(book: Any) -> None:
    sheet = book.add_worksheet(_("Definitions"))
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.set_column(0, 0, 40, book.add_format({"valign": "top"}))
    sheet.set_column(1, 1, 100, book.add_format({"text_wrap": True}))
    sheet.write_row(0, 0, [_("Figure"), _("Definition")], book.add_format(_HEADING))
    figures = [*(column.figure for column in (*WORK, *RATES, *TARGETS)), EARLY_TARGET]
    for number, figure in enumerate(figures, 1):
        sheet.write_row(number, 0, [str(figure), str(figure.definition)])
    note = _(
        "Work counts on the day that it was done, for the clinic that screened the patient. "
        "A finding that came with no date counts on the screening date. "
        "A grey rate in brackets is of fewer than %(count)d, and says little."
    ) % {"count": LEAST_FOR_A_RATE}
    sheet.write_string(len(figures) + 2, 1, note)

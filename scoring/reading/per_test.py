"""Files with a row per test: each test's name acts as a header, and rows join into screenings."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import cast

from django.utils.translation import gettext as _

from scoring.fields import FIELDS, names_in
from scoring.problems import Problem
from scoring.reading.columns import Cell, Column
from scoring.reading.headers import Header
from scoring.reading.layout import header_of
from scoring.reading.markers import is_look_alike
from scoring.reading.questions import Answers
from scoring.reading.results import TESTS
from scoring.reading.rows import Row, add, settle_lists
from scoring.reading.text import tidy

MAX_TESTS = 5_000
_WHO = ("patient_id", "national_id", "specimen_id")
_NOT_ANSWERS = {*names_in("patient", "visit"), "specimen_id"}


class Unread(Column):
    def __missing__(self, cell: Cell) -> tuple[()]:
        if cell[0] and not self.title:
            raise Problem(_("This result has no test name."))
        return ()


class Tests:
    def __init__(
        self,
        order: list[str],
        answers: Answers,
        rows: Callable[[], Iterable[tuple[int, list[str]]]],
    ) -> None:
        self._names_at = [at for at, target in enumerate(order) if target == "test"]
        self._at = {target: order.index(target) for target in order}
        self._answers = answers
        self._rows = rows
        self._columns: dict[tuple[str, ...], Column] = {}
        self.targets: dict[str, str] = {}

    def column_and_cell(self, cells: list[str]) -> tuple[Column, Cell]:
        names = tuple(cells[at].strip() for at in self._names_at)
        if names not in self._columns:
            self._columns[names] = self._column(names)
        result, unit, flag = (
            cells[self._at[part]] if part in self._at else "" for part in ("result", "unit", "flag")
        )
        if flag and result and tidy(flag) in ("<", "<=", ">", ">=") and tidy(result)[:1].isdigit():
            result = flag + result
        return self._columns[names], (result, unit)

    def _column(self, names: tuple[str, ...]) -> Column:
        if len(self._columns) >= MAX_TESTS:
            raise Problem(_("The file names more than %(limit)d tests.") % {"limit": MAX_TESTS})
        title = next(filter(None, names), "")
        headers = [header_of(name, self._answers) for name in names if name]
        found = {header.target: header for header in headers if header.target}
        header = found.popitem()[1] if len(found) == 1 else Header("")
        if f"column:{title}" in self._answers:
            header = headers[0]
        elif header.target in TESTS and any(map(is_look_alike, names)):
            header = header if title in FIELDS else Header("")
        if header.target in _NOT_ANSWERS or header.target.startswith(
            ("unit", "test", "result", "flag")
        ):
            header = Header("")
        self.targets[title] = header.target
        reader = Column if header.target else Unread
        return reader(title, header, self._answers, lambda: self._results[names])

    @cached_property
    def _results(self) -> dict[tuple[str, ...], set[str]]:
        found: dict[tuple[str, ...], set[str]] = {}
        for _number, cells in self._rows():
            names = tuple(cells[at].strip() for at in self._names_at)
            found.setdefault(names, set()).add(cells[self._at["result"]])
        return found


def by_screening(rows: Iterable[Row]) -> Iterator[Row]:
    """A person's rows of one date, wherever they are in the file, as one row."""
    screenings: dict[tuple[object, ...], Row] = {}
    for number, record, problems, _others in rows:
        who = next(((name, record[name]) for name in _WHO if name in record), None)
        if not who and not problems:
            problems = [_("A row per test needs a patient ID or a specimen ID.")]
        visit = (who or number, record.get("clinic"), record.get("screening_date"))
        first = screenings.setdefault(visit, Row(number, {}, [], []))
        if number != first.number:
            cast(list[int], first.others).append(number)
        found = [_("%(text)s (row %(row)d)") % {"text": text, "row": number} for text in problems]
        for pair in record.items():
            try:
                add(first.record, [pair])
            except Problem as problem:
                found.append(problem.with_field)
        cast(list[str], first.problems).extend(found)
    for row in screenings.values():
        settle_lists(row.record)
        # Someone who had only other tests is not being screened.
        if row.problems or not row.record.keys() <= _NOT_ANSWERS:
            yield row

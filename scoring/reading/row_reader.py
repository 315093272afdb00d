"""The rows of one table, under one header."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice, zip_longest
from operator import itemgetter
from typing import Any

from django.utils.translation import gettext as _

from scoring.fields import FIELDS, Values
from scoring.kinds import Day, Number, Result, Text
from scoring.problems import Problem
from scoring.reading import numbers, questions
from scoring.reading.columns import Cell, Column, column_for, is_free_text
from scoring.reading.headers import Header
from scoring.reading.layout import roles
from scoring.reading.markers import HP_ANTIBODY
from scoring.reading.per_test import Tests
from scoring.reading.questions import Ambiguous, Answers, Question
from scoring.reading.remarks import WARNS
from scoring.reading.rows import NAMING, Row, add, alarms_in

SHOWN_CHARACTERS = 40
Line = tuple[int, list[str]]


class RowReader:
    """`lines` gives the table's rows anew. Only in text does the length of a row matter."""

    def __init__(
        self,
        headers: dict[str, Header],
        answers: Answers,
        extra: Collection[str],
        lines: Callable[[], Iterator[Line]],
        is_text: bool,
    ) -> None:
        self.headers = headers
        # Those of the last row that had a problem, by key, with the column that raised each.
        self.questions: dict[str, tuple[str, Question]] = {}
        self._answers, self._extra, self._lines, self._is_text = answers, extra, lines, is_text
        read = (*FIELDS, *extra, HP_ANTIBODY)
        self.columns = {
            at: column_for(header, answers, partial(self._distinct, at), self._distinct_dates)
            for at, header in enumerate(headers.values())
            if header.target.partition(":")[0] in read or is_free_text(header.target)
        }
        order = [header.target for header in headers.values()]
        self._unit_at, self._flag_at = (roles.companions(order, part) for part in ("unit", "flag"))
        self.tests = Tests(order, answers, self._whole_lines) if "test" in order else None
        self._width = len(headers)
        # The two zeros make it return a tuple even for one column. They are never read.
        self._picked = itemgetter(*self.columns, 0, 0)
        self._named = max(
            (at for at, each in enumerate(headers.values(), 1) if each.name), default=0
        )
        self._is_plain = not (self.tests or self._unit_at or self._flag_at)

    @property
    def has_placeholders(self) -> bool:
        of_tests = self.tests.columns.values() if self.tests else ()
        return any(column.has_placeholders for column in (*self.columns.values(), *of_tests))

    def people(self) -> Iterator[str]:
        """Every ID and name, as written. A line of one text is a note."""
        places = [at for at, column in self.columns.items() if column.target in NAMING]
        rows = (cells for cells in self._whole_lines() if len({"", *cells}) > 2)
        return (cells[at] for cells in rows for at in places)

    def warnings(self) -> Iterator[tuple[int, str, str]]:
        """Each row that warns in unread cells: its number, the warning, and all those cells."""
        free = {at: column for at, column in self.columns.items() if is_free_text(column.target)}
        for number, cells in self._lines() if free else ():
            said = {at: cells[at] for at in free if at < len(cells) and cells[at]}
            with suppress(Problem):
                read = (dict(free[at].pairs(cell)) for at, cell in said.items())
                if warning := "; ".join(each["remark"] for each in read if WARNS in each):
                    yield number, warning, " ".join((warning, *said.values()))

    def ends_in_a_short_number(self, cells: list[str]) -> bool:
        """Whether the last cell is a number that is shorter than others in its column."""
        column = self.columns.get(at := len(cells) - 1)
        if column is None or not cells[at]:
            return False
        is_number = isinstance(column.kind, Number | Result) or column.target == HP_ANTIBODY
        return is_number and any(len(cell) > len(cells[at]) for cell in self._distinct(at))

    def read(self, number: int, cells: list[str]) -> Row:
        if self._is_plain and len(cells) == self._width:
            try:
                found = map(dict.__getitem__, self.columns.values(), self._picked(cells))
                pairs: list[Any] = list(filter(None, found))
                if len(record := dict(pairs)) < len(pairs):
                    add(record := {}, pairs)
            except ValueError:
                # A cell has a problem, or gives more than one pair.
                return self._read_each_cell(number, cells)
            return Row(number, record)
        return self._read_each_cell(number, cells)

    def _read_each_cell(self, number: int, given: list[str]) -> Row:
        record: Values = {}
        problems, self.questions = [], {}
        if problem := self._wrong_length(given):
            problems.append(self._noted(problem, ""))
            add(record, alarms_in("|".join(given)))
        cells = self._padded(given)
        reads = [(column, self._cell(cells, at)) for at, column in self.columns.items()]
        for column, cell in reads + (self.tests.reads(cells) if self.tests else []):
            try:
                add(record, column.pairs(cell))
            except Problem as problem:
                text, name = cell if isinstance(cell, str) else cell[0], column.header.name
                said = f"{name} “{text[:SHOWN_CHARACTERS]}”: {self._noted(problem, name)}"
                problems.append(said.strip())
                add(record, alarms_in(text))
        return Row(number, record, problems)

    def _cell(self, cells: list[str], at: int) -> Cell:
        text = cells[at]
        if at in self._flag_at:
            text = numbers.with_bound(text, cells[self._flag_at[at]])
        return (text, cells[self._unit_at[at]]) if at in self._unit_at else text

    def _noted(self, problem: Problem, name: str) -> str:
        if isinstance(problem, Ambiguous):
            self.questions.setdefault(problem.question.key, (name, problem.question))
        return str(problem)

    def _wrong_length(self, cells: list[str]) -> Problem | None:
        count = len(cells)
        is_odd = self._is_text and count != self._width and not self._is_usual(count)
        if any(map(str.strip, cells[self._width :])) or (is_odd and count > self._width):
            return Problem(_("The row has more cells than the header. Look for a stray comma."))
        is_excused = self._answers.get("short_rows") == "blank"
        return questions.short_rows() if is_odd and not is_excused else None

    def _is_usual(self, count: int) -> bool:
        """Some programs end every row, or only the header, with a delimiter."""
        is_shared = self._lengths[count] > 1 or count < self._width
        return count >= self._named and is_shared and not self._lengths[self._width]

    @cached_property
    def _lengths(self) -> Counter[int]:
        return Counter(len(cells) for _number, cells in self._lines())

    def _whole_lines(self) -> Iterator[list[str]]:
        return (self._padded(cells) for _number, cells in self._lines())

    def _padded(self, cells: list[str]) -> list[str]:
        return cells + [""] * (self._width - len(cells))

    def _distinct(self, at: int) -> set[str]:
        if at in self.columns and isinstance(self.columns[at].kind, Text):
            # IDs are many and are seldom asked for, so the survey leaves them out.
            return {cells[at] for cells in self._whole_lines()}
        return self._survey.get(at, set())

    def _distinct_dates(self) -> set[str]:
        dated = (at for at, column in self.columns.items() if isinstance(column.kind, Day))
        return set().union(*map(self._distinct, dated))

    @cached_property
    def _survey(self) -> dict[int, set[str]]:
        """One more pass, made only when a cell reads two ways and its column may settle it."""
        found: dict[int, set[str]] = {
            at: set()
            for at, column in self.columns.items()
            if _may_read_two_ways(column, self._extra)
        }
        rows = (cells for _number, cells in self._lines())
        while block := list(zip_longest(*islice(rows, 2000), fillvalue="")):
            for at, cells in found.items():
                cells.update(*block[at : at + 1])
        return found


def _may_read_two_ways(column: Column, extra: Collection[str]) -> bool:
    return not isinstance(column.kind, Text) and column.target not in extra

"""Down a file's lines, from table to table. Each is used, skipped for a reason, or reported."""

from collections import deque
from collections.abc import Collection, Iterator
from functools import partial
from itertools import chain, islice, zip_longest

from django.utils.translation import gettext as _
from more_itertools import peekable

from scoring.fields import FIELDS, Values
from scoring.kinds import Choice
from scoring.problems import Problem
from scoring.reading import remarks
from scoring.reading.headers import Header
from scoring.reading.layout import asides, header_rows, sheets
from scoring.reading.layout.footnotes import Footnotes
from scoring.reading.layout.header_rows import HEADER_WITHIN_ROWS, MOST_HEADER_ROWS
from scoring.reading.questions import Answers, Question
from scoring.reading.remarks import WARNS
from scoring.reading.row_reader import Line, RowReader
from scoring.reading.rows import LISTS, NAMING, Row, add
from scoring.reading.text import is_ditto
from scoring.rules.choices import ticked
from scoring.tables import Table

_SHOWN_CHARACTERS = 100


class Walk:
    def __init__(self, table: Table, answers: Answers, extra: Collection[str]) -> None:
        self.table, self._answers, self._extra = table, answers, extra
        self.sheets = sheets.chosen(table, answers)
        top = list(islice(self.lines(), HEADER_WITHIN_ROWS))
        if not top:
            raise Problem(_("The file is empty. It needs columns such as patient_id, sex and age."))
        layout = header_rows.find([cells for _number, cells in top], answers, extra)
        self.title = " ".join(" ".join(cells) for _number, cells in top[: layout.start - 1])
        # Each table's reader, by the number of the row at which its header ends.
        self.readers: dict[int, RowReader] = {}
        # The numbers of the rows that were skipped, by reason.
        self.skipped: dict[str, dict[int, None]] = {}
        self.questions: dict[str, tuple[str, Question]] = {}
        self.open_end = ""
        reader = self._reader_for(layout.headers, start := top[layout.start - 1][0])
        self._skip_titles(titles := top[: layout.top])
        last = list(deque(self.lines(start), HEADER_WITHIN_ROWS))
        self._footnotes = Footnotes(titles, last, reader)
        # What the titles above a later table say of all its rows.
        self._remark = ""

    def lines(self, after: int = 0) -> Iterator[Line]:
        """The number and cells of each row that is not empty."""
        rows = enumerate(chain.from_iterable(map(self.table.rows, self.sheets)), 1)
        return (line for line in islice(rows, after, None) if any(map(str.strip, line[1])))

    def skip(self, number: int, reason: str) -> None:
        self.skipped.setdefault(reason, {})[number] = None

    def __iter__(self) -> Iterator[tuple[RowReader, Row]]:
        """A row is given only once the next line is seen, which may be the rest of it."""
        start, reader = next(iter(self.readers.items()))
        lines = peekable(self.lines(start))
        last: tuple[RowReader, Row] | None = None
        above: list[str] = []
        person: tuple[Row, list[str]] | None = None
        self._remark = ""
        for number, cells in lines:
            row = reader.read(number, cells)
            if row.problems and any(map(is_ditto, cells)):
                both = zip_longest(cells, above[: len(cells)], fillvalue="")
                cells = [upper if is_ditto(cell) else cell for cell, upper in both]
                row = reader.read(number, cells)
            # No total or title has one of these.
            if "sex" not in row.record and "birth_date" not in row.record:
                texts = asides.filled(cells)
                if not texts or asides.is_totals(texts):
                    self.skip(number, _("Totals") if texts else _("Only marks"))
                    continue
                if not asides.has_data(row):
                    if following := self._next_table(reader, row, cells, lines):
                        if following is not reader:
                            reader, above, person = following, [], None
                        continue
                    if asides.is_footer(texts) or asides.is_loose(row, texts):
                        is_of_another = number in self._footnotes.naming_someone
                        if last and _goes_on(last[1], number, texts) and not is_of_another:
                            last = last[0], _continued(last[1], row, texts)
                            continue
                        if not (warned := _as_a_warning(row, texts)):
                            self._skip_titles([(number, cells)])
                            continue
                        row, reader.questions = warned, {}
                elif person and asides.is_like_totals(row, cells, *person):
                    problem = _("Is this a row of totals? Delete it, or give the patient's sex.")
                    row = row._replace(problems=[problem, *row.problems])
            if not row.problems:
                person = row, cells
            self._add_notes(row)
            if row.problems:
                self.questions = reader.questions | self.questions
            if last:
                yield last
            last, above = (reader, row), cells
        if last:
            is_last_line = number in (last[1].number, *last[1].others)
            self.open_end = self._open_end(last[0], number) if is_last_line else ""
            if self.open_end and last[0].ends_in_a_short_number(above):
                add(last[1].record, [("remark", self.open_end)])
                yield last
            else:
                yield last[0], last[1]._replace(note=self.open_end)

    def _add_notes(self, row: Row) -> None:
        record = row.record
        if self._remark:
            add(record, [("remark", self._remark)])
        if self._footnotes.for_everyone:
            add(record, [("remark", self._footnotes.for_everyone)])
        if self._footnotes.naming_someone:
            add(record, self._footnotes.about(row))

    def _open_end(self, reader: RowReader, number: int) -> str:
        """A cut in the last cell leaves no other trace, unless it spoils a word that we know."""
        text, last = self.table.delimited, FIELDS.get([*reader.headers.values()][-1].target)
        if not text or text.ends_with_line_end or (last and type(last.kind) is Choice):
            return ""
        message = _("Row %(row)d has no line end. Check that the file was not cut short there.")
        return message % {"row": number}

    def _next_table(
        self, reader: RowReader, row: Row, cells: list[str], lines: "peekable[Line]"
    ) -> RowReader | None:
        """If a header starts on this line, or under titles that do, move past it."""
        ahead = [(row.number, cells), *lines[: 2 * MOST_HEADER_ROWS]]
        rows = [cells for _number, cells in ahead]
        at = asides.header_among(rows[: MOST_HEADER_ROWS + 1], row, self._answers)
        if at is None or (at and remarks.alarms_in(" ".join(cells))):
            return None
        layout = header_rows.find(rows, self._answers, self._extra, at)
        self._remark = self._skip_titles(ahead[: layout.top]) or self._remark
        self.skip(ahead[at][0], _("Another header"))
        for _line in ahead[1 : layout.start]:
            next(lines)
        is_repeated = [*layout.headers.items()] == [*reader.headers.items()]
        return (
            reader if is_repeated else self._reader_for(layout.headers, ahead[layout.start - 1][0])
        )

    def _reader_for(self, headers: dict[str, Header], after: int) -> RowReader:
        if after not in self.readers:
            lines, is_text = partial(self.lines, after), bool(self.table.delimited)
            self.readers[after] = RowReader(headers, self._answers, self._extra, lines, is_text)
        return self.readers[after]

    def _skip_titles(self, lines: list[Line]) -> str:
        """Returns those that hold a warning, as a remark."""
        texts = {number: " ".join(asides.filled(cells)) for number, cells in lines}
        for number, text in texts.items():
            self.skip(number, _("A title or note, “%(text)s”") % {"text": text[:_SHOWN_CHARACTERS]})
        return remarks.among_titles(texts.values())


def _goes_on(row: Row, number: int, texts: list[str]) -> bool:
    is_named = not row.record.keys().isdisjoint(NAMING)
    return is_named and number - 1 in (row.number, *row.others) and not asides.is_footer(texts)


def _said(line: Row, texts: list[str]) -> Values:
    """What a loose line says: as its columns read it, or else as a remark."""
    said = {name: line.record[name] for name in line.record.keys() & {*LISTS, "remark", WARNS}}
    return said or remarks.read("; ".join(texts))


def _continued(row: Row, line: Row, texts: list[str]) -> Row:
    add(row.record, _said(line, texts).items())
    return row._replace(others=[*row.others, line.number])


def _as_a_warning(line: Row, texts: list[str]) -> Row | None:
    said = _said(line, texts)
    if WARNS not in said and not ticked(*map(said.get, LISTS)):
        return None
    problem = _("Whom is this about? “%(text)s”") % {"text": "; ".join(texts)[:_SHOWN_CHARACTERS]}
    return Row(line.number, {name: said[name] for name in said.keys() & LISTS}, [problem])

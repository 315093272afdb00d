"""Titles, footnotes and lists beside the table, and the rows that they are about."""

import re
from collections.abc import Iterable, Iterator

from django.utils.translation import gettext as _
from more_itertools import first, map_reduce

from scoring.reading import remarks
from scoring.reading.layout.asides import filled
from scoring.reading.row_reader import Line, RowReader
from scoring.reading.rows import NAMING, Row
from scoring.reading.text import tidy

# Chinese has no spaces, so each character counts as a word.
_WORD = re.compile(r"[a-z]+|\d+|[^\W_]")
_CODE = r"(?<![a-z\d/.-])%s(?![a-z\d]|[/.-]\d)"
# A short number is more often a count, a day or a year, unless it is marked as someone's.
_SHORT = re.compile(r"0?\d|[1-9]\d{1,3}")
_NUMBERED = r"(?:no\.? ?|#|id:? ?|patient |[编序]号:?){0}\b|(?<!\d){0} ?号"


class Footnotes:
    """One that names a patient is that row's remark. Any other warning is about every row."""

    def __init__(self, titles: list[Line], last: list[Line], reader: RowReader) -> None:
        texts = {number: " ".join(filled(cells)) for number, cells in (*titles, *_notes(last))}
        notes = [(number, text, text) for number, text in texts.items()]
        # A list beside the table puts a warning about one person in the row of another.
        for number, warning, cells in reader.warnings():
            if number not in texts:
                text = _("%(text)s (row %(row)d)") % {"text": warning, "row": number}
                notes.append((number, text, cells))
        people = _by_first_word(reader.people() if notes else ())
        self._by_person: dict[str, dict[int, str]] = {}
        for number, text, naming in notes:
            for who in _named_in(tidy(naming), people):
                self._by_person.setdefault(who, {})[number] = text
        self.naming_someone = {number for found in self._by_person.values() for number in found}
        others = (text for number, text in texts.items() if number not in self.naming_someone)
        self.for_everyone = remarks.among_titles(others)

    def about(self, row: Row) -> Iterator[tuple[str, str]]:
        """A note may name several people, so its symptoms are left for a person to tick."""
        for name in NAMING:
            for number, text in self._by_person.get(tidy(row.record.get(name, "")), {}).items():
                if number != row.number:
                    yield from (
                        each for each in remarks.read(text).items() if each[0] != "symptoms"
                    )


def _by_first_word(people: Iterable[str]) -> dict[str, list[str]]:
    """So that a note is compared with a few people, and not with all of them."""
    return map_reduce(map(tidy, set(people)), lambda who: first(_WORD.findall(who), ""))


def _named_in(note: str, people: dict[str, list[str]]) -> Iterator[str]:
    for word in set(_WORD.findall(note)):
        for who in people.get(word, ()):
            if who in note and who != note and _names(note, who):
                yield who


def _notes(lines: list[Line]) -> Iterator[Line]:
    """Lines of one text, less those that may only be the rest of a cell in the row above."""
    starts = {n: next(at for at, cell in enumerate(cells) if cell.strip()) for n, cells in lines}
    for number, cells in lines:
        texts = filled(cells)
        is_indented = starts[number] > starts.get(number - 1, len(cells))
        if len(texts) == 1 and remarks.has_words(texts[0]) and not is_indented:
            yield number, cells


def _names(note: str, who: str) -> bool:
    if not who.isascii():
        return len(who) > 1 and who in note
    pattern = _NUMBERED.format(who) if _SHORT.fullmatch(who) else _CODE % re.escape(who)
    return bool(re.search(pattern, note, re.ASCII))

"""A column's reader, which works out each distinct cell once."""

import re
from collections.abc import Callable, Collection, Iterator
from functools import cached_property

from django.utils.translation import gettext as _

from scoring.fields import FIELDS, Values
from scoring.kinds import Choice, Day, Number, Result, Text
from scoring.options import YES_NO
from scoring.problems import Problem
from scoring.reading import days, numbers, questions, remarks, surveys, units
from scoring.reading.formulas import unguard
from scoring.reading.headers import AS_IT_IS, BOOKKEEPING, CHOSEN, STRAY, UNREAD, Header
from scoring.reading.markers import HP_ANTIBODY
from scoring.reading.questions import Answers
from scoring.reading.results import read_value
from scoring.reading.rows import BORN, CORRECTS, LISTS, NAMING
from scoring.reading.text import NOT_CALCULATED, is_ditto, is_error, is_missing, key, tidy

# A cell's text, or its text and the unit from another column.
Cell = str | tuple[str, str]
# A field's name and its value, then those of any other field. Most cells give one pair, or none.
Pairs = tuple[str, ...]
Cells = Callable[[], Collection[str]]
REMEMBERED_CELLS = 50_000
_FEW = 1_000
_PLAIN_ID = re.compile("[A-Za-z0-9]*[0-9][Xx]?")
# More than a plain name, ID or number, and so worth searching for a warning.
_ANNOTATED = re.compile(r"[(（,，;；:：]|[^\0-~] | [-/] ")
_PLACES = ("locality", "address")
# Here Na and Nan are names. In any other column they are how R and pandas write a blank.
_MAY_BE_NA = ("name", "clinic", "locality")
# What a program makes of digits that it takes for a number: 13800000001.0 or 13,800,000,001.
_AS_A_NUMBER = re.compile(r"([0-9]+|[0-9]{1,3}(?:,[0-9]{3}){2,})(?:\.00?)?")
_WITH_A_POINT = re.compile(r"[0-9]+\.[0-9]+")
_LONG = re.compile(r"[^\0-~]{4}|[ -~][^\0-~]| \D+ \D|\d [a-z]")
# More than any name, whatever it says.
_NAME_AND_NOTE = re.compile(r"\w ?[(（;；:：].*\w\w|[一-鿿]{2}[ ,，]+[一-鿿]{4}")
_YES_NO = Choice(YES_NO)
_FREE_TEXT = (UNREAD, STRAY, BOOKKEEPING, "remark", "flag")


class Column(dict[Cell, Pairs]):
    """Maps a cell to its fields and values. Raises Problem.

    `cells` gives the column's distinct cells, for one that reads two ways.
    """

    def __init__(self, header: Header, answers: Answers, cells: Cells) -> None:
        self.header = header
        self.target = header.target
        self.answers = answers
        self.all_cells = cells
        self.has_placeholders = False
        self.kind = FIELDS[self.target].kind if self.target in FIELDS else None

    def __missing__(self, cell: Cell) -> Pairs:
        if len(self) > REMEMBERED_CELLS:
            self.clear()
        text, unit = (cell, "") if isinstance(cell, str) else cell
        values = self._checked(unguard(text), unit) if text.strip() else {}
        pairs = self[cell] = sum(values.items(), ())
        return pairs

    def pairs(self, cell: Cell) -> Iterator[tuple[str, str]]:
        found = self[cell]
        return zip(found[::2], found[1::2], strict=True)

    def _checked(self, text: str, unit: str) -> Values:
        if text[-1].isdigit() and text[0].isalnum() and ":" not in text:
            return self.read(text, unit)
        if is_ditto(text) and self.header.rank != AS_IT_IS:
            raise Problem(_("There is nothing above this to repeat."))
        if is_free_text(self.target):
            return self.read(text, unit)
        if text.upper() == "#N/A":
            # A look-up that found nothing is not known, but may be hiding a value.
            return remarks.read(text, self.header.name)
        if is_error(text):
            if text == NOT_CALCULATED:
                raise Problem(_("This formula has no result. Open the workbook and save it again."))
            raise Problem(_("The spreadsheet shows an error in place of a value."))
        return self.read(text, unit)

    def read(self, text: str, unit: str) -> Values:
        if isinstance(self.kind, Choice):
            return read_value(self.target, self._answer(text))
        if isinstance(self.kind, Number):
            text = self._number(tidy(text))
            is_bare = text[-1:].isdigit()
            return read_value(self.target, f"{text} {self.header.unit}" if is_bare else text)
        if isinstance(self.kind, Result) or self.target == HP_ANTIBODY:
            stated = units.agreed(self.header.unit, unit)
            unit = stated or self.answers.get(f"unit:{self.target}", "")
            is_real = self.header.rank == AS_IT_IS or self.answers.get("placeholders") == "real"
            values = read_value(self.target, self._number(tidy(text)), unit, is_real)
            self.has_placeholders |= "placeholders" in values
            return values
        field, _colon, option = self.target.partition(":")
        if field not in LISTS:
            return {self.target: text}
        is_named = key(text) == key(self.header.name) or LISTS[field].code_of(text) == option
        answer = "yes" if is_named and option != "none" else _YES_NO.parse(self._answer(text))
        if answer == "no" and (option == "none" or surveys.is_checkbox(self.header.name)):
            return {}
        return {"yes": {field: option}, "no": {self.target: "no"}, "": {}}[answer]

    def _number(self, text: str) -> str:
        mark = numbers.could_be_thousands(text)
        if not mark:
            return text
        stated = {"point": {"."}, "comma": {","}}.get(self.answers.get("decimal_mark", ""))
        marks = stated or self._decimal_marks
        if mark == "." and "," not in marks:
            return text
        # Only a person can say that a mark means thousands: the error would be a thousandfold.
        if not stated and marks != {mark}:
            raise questions.decimal_mark()
        return text.replace(mark, "." if mark in marks else "")

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return {numbers.decimal_mark(tidy(cell)) for cell in self.all_cells()} - {""}

    def _answer(self, text: str) -> str:
        code = tidy(text).removesuffix(".0")
        if not code.isdecimal():
            return text
        if self.target == "sex":
            pairs = (pair.partition("=") for pair in self.answers.get("sex_codes", "").split(","))
            if meaning := {each.strip(): sex for each, _equals, sex in pairs}.get(code):
                return meaning
            raise questions.sex_codes()
        if code in ("0", "1") and self._has_other_codes:
            raise Problem(
                _("This column has codes other than 0 and 1. Write the answers as words.")
            )
        return code

    @cached_property
    def _has_other_codes(self) -> bool:
        codes = {tidy(cell).removesuffix(".0") for cell in self.all_cells()}
        return any(code.isdecimal() for code in codes - {"0", "1"})


class TextColumn(Column):
    kind: Text

    def __missing__(self, cell: Cell) -> Pairs:
        # An ID such as 00123 needs none of the checks and, among many, is not worth remembering.
        if len(self) > _FEW and isinstance(cell, str) and _PLAIN_ID.fullmatch(cell):
            return self.target, self.kind.parse(cell)
        return super().__missing__(cell)

    def read(self, text: str, unit: str) -> Values:
        # A placeholder taken as an ID would make strangers one patient.
        value = "" if self._is_placeholder(text) else self.kind.parse(text)
        if self.target in ("national_id", "phone") and (digits := _AS_A_NUMBER.fullmatch(value)):
            value = digits[1].replace(",", "")
        elif value.endswith(".0") and value[:-2].isdecimal() and self._is_of_whole_ids:
            value = value[:-2]
        values = {self.target: value} if value else {}
        return values | remarks.read(text) if self._holds_a_note(text) else values

    @cached_property
    def _is_of_whole_ids(self) -> bool:
        """Whether 123.0 is how a program saved the patient ID 123. Beside 1.1, 1.0 is an ID."""
        if self.target != "patient_id" or self.header.rank == AS_IT_IS:
            return False
        if self.answers.get("patient_ids") == "as_written":
            return False
        cells = (cell.strip() for cell in self.all_cells())
        return not any(has_a_point(cell) and not cell.endswith(".0") for cell in cells)

    def _is_placeholder(self, text: str) -> bool:
        is_name = self.target in _MAY_BE_NA and text.lower() in ("na", "nan")
        return not (text[-1:].isdigit() or is_name) and is_missing(tidy(text))

    def _holds_a_note(self, text: str) -> bool:
        """People squeeze one in after a name or a number."""
        if self.target not in (*NAMING, "phone", *_PLACES) or self.header.rank == AS_IT_IS:
            return False
        if self.target in _PLACES:  # A place's name can hold almost any word, such as 吐 or cancer.
            return bool(remarks.alarms_in(text))
        if self.target == "name" and _NAME_AND_NOTE.search(text):
            return True
        if _ANNOTATED.search(text) or (self.target != "name" and not text.isascii()):
            return bool(remarks.warnings_in(text))
        return bool(_LONG.search(text) and remarks.alarms_in(text))


class DateColumn(Column):
    def __init__(self, header: Header, answers: Answers, cells: Cells, all_dates: Cells) -> None:
        super().__init__(header, answers, cells)
        self.all_dates = all_dates
        self.is_birth = self.kind == Day(is_birth=True)

    def read(self, text: str, unit: str) -> Values:
        text = tidy(text)
        if is_missing(text):
            return {}
        if self.is_birth and days.period(text):
            return {BORN: text}
        found = days.readings(text, self.is_birth)
        if days.SURE in found:
            return {self.target: days.in_one_century(found[days.SURE])}
        is_plain = len(found) > 1 and len(set(map(tuple, found.values()))) == 1
        orders = found.keys() if is_plain else self._orders
        possible = {days.in_one_century(found[order]) for order in orders if order in found}
        if orders and not possible:
            raise Problem(_("There is no such date."))
        if len(possible) != 1:
            raise questions.date_order(self.target, "ymd" in found)
        return {self.target: possible.pop()}

    @cached_property
    def _orders(self) -> frozenset[str]:
        answer = self.answers.get(f"date_order:{self.target}") or self.answers.get("date_order")
        if stated := answer or self.header.unit:
            return frozenset({stated})
        orders = days.possible_orders(map(tidy, self.all_cells()), self.is_birth)
        if "ymd" in orders and len(orders) > 1:
            # A file that puts the year last in one column does not put it first in another.
            everywhere = days.possible_orders(map(tidy, self.all_dates()), is_birth=True)
            return orders & (everywhere | {"dmy", "mdy"})
        return orders


class FreeTextColumn(Column):
    """One that no field reads. Its words become a remark."""

    def read(self, text: str, unit: str) -> Values:
        if self.header.rank == AS_IT_IS:
            return {"remark": FIELDS["remark"].parse(text)}
        if self.target.startswith("flag") and numbers.is_flag(tidy(text)):
            return {}
        if not self._says_something(text):
            if self.target == STRAY and re.search(r"\d", text):
                raise Problem(_("This value is under no header. Look for a stray comma."))
            return {}
        found = remarks.read(text, self._heading, is_question=self.target == UNREAD)
        if self.target == BOOKKEEPING and remarks.WARNS not in found:
            return {}
        return found | {CORRECTS: "yes"} if remarks.marks_a_correction(text) else found

    def _says_something(self, text: str) -> bool:
        if surveys.is_checkbox(self.header.name) and key(text) in ("0", "unchecked"):
            return False
        if self.target == "remark":
            # Here even a code or a figure, such as Hb85, was written to be read.
            is_code = re.search("[a-z↑↓]", tidy(text)) and not is_missing(tidy(text))
            return bool(is_code or remarks.has_words(text)) and not remarks.is_nothing(text)
        if self.target == UNREAD and not is_missing(tidy(text)):
            if remarks.warnings_of_heading(self._heading):
                return True
            # Among zeros, a 1 is a "yes" to whatever the header asks.
            if text.strip() == "1" and not remarks.looks_like_an_input(self._heading):
                return not self._has_other_codes
        return remarks.has_words(text)

    @cached_property
    def _heading(self) -> str:
        name, group = self.header.name, self.header.group
        if self.target == "remark" and self.header.rank != CHOSEN:
            return ""
        is_title = re.search("[:：]", group)
        return name if is_title or group in name else f"{group} {name}"


def has_a_point(code: str) -> bool:
    return bool(_WITH_A_POINT.fullmatch(code))


def is_free_text(target: str) -> bool:
    return target.partition(":")[0] in _FREE_TEXT


def column_for(header: Header, answers: Answers, cells: Cells, all_dates: Cells = set) -> Column:
    if is_free_text(header.target):
        return FreeTextColumn(header, answers, cells)
    kind = FIELDS[header.target].kind if header.target in FIELDS else None
    if isinstance(kind, Day):
        return DateColumn(header, answers, cells, all_dates)
    return (TextColumn if isinstance(kind, Text) else Column)(header, answers, cells)

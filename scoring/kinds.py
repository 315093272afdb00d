"""The kinds of value that a field can hold. Each parses what a person typed to canonical text."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from scoring.problems import Problem
from scoring.reading import days, numbers, units
from scoring.reading.text import in_every_language, is_missing, is_plain_number, tidy
from scoring.reading.words import other_forms, spellings_of, word
from scoring.rules.blood import HIGHEST_VALUE
from scoring.rules.choices import ticked
from scoring.rules.ranges import measurement

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1b\x7f\u200b\ufeff\ud800-\udfff]")
_DAMAGED_ID = re.compile(r"\d([.,]\d+)?[Ee]\+\d+")


class Kind:
    unit = ""

    def parse(self, text: str) -> str:
        """Canonical text, blank for "not known". Raises Problem."""
        raise NotImplementedError

    def same(self, first: str, second: str) -> bool:
        return first == second

    def show(self, value: str) -> str:
        """Canonical text as a page shows it."""
        return value

    def with_unit(self, value: str) -> str:
        return f"{self.show(value)} {self.unit}".strip() if value else ""


@dataclass(frozen=True)
class Text(Kind):
    max_length: int = 100

    def parse(self, text: str) -> str:
        if not text.isalnum():
            text = " ".join(_UNPRINTABLE.sub("", text).split())
        if len(text) > self.max_length:
            raise Problem(_("Longer than %(limit)d characters.") % {"limit": self.max_length})
        return text


@dataclass(frozen=True)
class Remarks(Text):
    """Several, parted by ` | `. A new one is added, and never replaces another."""

    max_length: int = 30_000

    @staticmethod
    def parts(value: str) -> list[str]:
        return list(filter(None, value.split(" | ")))

    def joined(self, held: str, more: str) -> str:
        return " | ".join(dict.fromkeys(self.parts(held) + self.parts(more)))


class Identifier(Text):
    def parse(self, text: str) -> str:
        text = Text.parse(self, unicodedata.normalize("NFKC", text))
        if "+" in text and _DAMAGED_ID.fullmatch(text):
            raise Problem(_("This ID was damaged by a spreadsheet. Format the column as text."))
        return text


@dataclass(frozen=True)
class Choice(Kind):
    options: "Mapping[str, StrOrPromise]"

    @cached_property
    def codes(self) -> dict[str, str]:
        """The code that each spelling stands for."""
        return {
            word(spelling): code
            for code, label in self.options.items()
            for spelling in (*spellings_of(code), *in_every_language(label), code)
        }

    def code_of(self, text: str) -> str | None:
        if text in self.options:
            return text
        if is_plain_number(text):
            return self.codes.get(text)
        if code := self._spelt(text):
            return code
        # An answer said twice, as in 阴性(-), must agree with itself.
        said = {self._spelt(part) for part in re.split("[()]", tidy(text)) if part.strip()}
        if said == {"equivocal", "positive"}:
            return "equivocal"
        return said.pop() if len(said) == 1 else None

    def _spelt(self, text: str) -> str | None:
        if code := self.codes.get(word(text)):
            return code
        others = (
            self.codes.get(word(form))
            for form in other_forms(text)
            if len(form) > 1 or not form.isascii()
        )
        return next(filter(None, others), None)

    def parse(self, text: str) -> str:
        code = self.code_of(text) if text else None
        if not code and not is_missing(tidy(text)):
            raise Problem(_("Must be one of: %(codes)s.") % {"codes": ", ".join(self.options)})
        return code or ""

    def show(self, value: str) -> str:
        return str(self.options.get(value, value))


class Choices(Choice):
    """`none`, or any of the other options joined by `|`."""

    def parts(self, text: str) -> list[str]:
        found = []
        for part in re.split(r"[|;；┋\n]", text):
            # A label may itself hold a comma.
            is_whole = self.code_of(part) or is_missing(tidy(part))
            # KoboToolbox puts only a space between them.
            is_spaced = all(map(self.code_of, part.split())) and "none" not in map(
                self.code_of, part.split()
            )
            between = r" " if is_spaced else r"[,、/+&]| and |伴"
            found += [part] if is_whole else re.split(between, tidy(part))
        return found

    def parse(self, text: str) -> str:
        chosen = {Choice.parse(self, part) for part in self.parts(text)} - {""}
        if "none" in chosen and len(chosen) > 1:
            raise Problem(_("Choose either “none” or those that apply, not both."))
        return "|".join(code for code in self.options if code in chosen)

    def joined(self, held: str, more: str) -> str:
        chosen = set(ticked(held, more))
        return "|".join(code for code in self.options if code in chosen) or held or more

    def show(self, value: str) -> str:
        return "; ".join(Choice.show(self, code) for code in value.split("|"))


@dataclass(frozen=True)
class Day(Kind):
    is_birth: bool = False

    def parse(self, text: str) -> str:
        text = tidy(text)
        if is_missing(text):
            return ""
        possible = set(map(days.in_one_century, days.readings(text, self.is_birth).values()))
        if len(possible) > 1:
            raise Problem(_("Write the date as year, month, day: 1970-06-15."))
        day = possible.pop()
        # A day's grace, since the server may be in another time zone.
        if self.is_birth and day > str(date.today() + timedelta(days=1)):
            raise Problem(_("This date is in the future."))
        return day

    def show(self, value: str) -> str:
        return date_format(date.fromisoformat(value)) if value else ""


@dataclass(frozen=True)
class Number(Kind):
    lowest: int
    highest: int
    unit: str = ""
    whole: bool = False

    def parse(self, text: str) -> str:
        text = tidy(text)
        if is_missing(text):
            return ""
        bound, number, unit = numbers.printed(text)
        if bound:
            raise Problem(_("Not a number."))
        number = units.convert(number, units.unit_of(unit), self.unit or "years")
        if number.is_signed() or not self.lowest <= number <= self.highest:
            limits = {"lowest": self.lowest, "highest": self.highest}
            raise Problem(_("Must be from %(lowest)d to %(highest)d.") % limits)
        return str(int(number)) if self.whole else f"{number:f}"

    def same(self, first: str, second: str) -> bool:
        return measurement(first) == measurement(second)


@dataclass(frozen=True)
class Result(Kind):
    """A laboratory number, perhaps after `<`, `<=`, `>` or `>=`."""

    unit: str = ""
    may_be_zero: bool = True

    def parse(self, text: str, unit: str = "") -> str:
        """`unit` is one that was stated beside the text, as in a column's header."""
        text = tidy(text)
        if is_missing(text):
            return ""
        bound, number, own_unit = numbers.printed(text)
        if number.is_signed() or (bound == "<" and not number):
            raise Problem(_("A result cannot be negative."))
        number = units.convert(number, units.agreed(own_unit, unit), self.unit)
        if number > HIGHEST_VALUE:
            raise Problem(_("A result cannot be above %(limit)s.") % {"limit": HIGHEST_VALUE})
        result = f"{bound}{number:f}"
        if not self.may_be_zero and not measurement(result).high:
            raise Problem(_("This result cannot be 0."))
        return result

    def same(self, first: str, second: str) -> bool:
        return measurement(first) == measurement(second)


class CutOff(Result):
    """A kit's limit, which its leaflet may print as `>=10`."""

    def parse(self, text: str, unit: str = "") -> str:
        return super().parse(text, unit).lstrip("<>=")

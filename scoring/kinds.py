"""The kinds of value that a field can hold. Each parses what a person typed to canonical text."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from scoring.problems import Problem
from scoring.rules.blood import HIGHEST_VALUE
from scoring.rules.ranges import measurement

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

EARLIEST_YEAR = 1900


class Kind:
    def parse(self, text: str) -> str:
        """Canonical text, blank for "not known". Raises Problem."""
        raise NotImplementedError

    def same(self, first: str, second: str) -> bool:
        return first == second

    def show(self, value: str) -> str:
        """Canonical text as a page shows it."""
        return value


@dataclass(frozen=True)
class Text(Kind):
    max_length: int = 100

    def parse(self, text: str) -> str:
        text = " ".join(text.replace("\0", "").split())
        if len(text) > self.max_length:
            raise Problem(_("Longer than %(limit)d characters.") % {"limit": self.max_length})
        return text


class Identifier(Text):
    def parse(self, text: str) -> str:
        text = super().parse(unicodedata.normalize("NFKC", text))
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+", text, re.IGNORECASE):
            raise Problem(_("This ID was damaged by a spreadsheet. Format the column as text."))
        return text


@dataclass(frozen=True)
class Choice(Kind):
    options: "Mapping[str, StrOrPromise]"

    def parse(self, text: str) -> str:
        code = text.strip().lower()
        if code and code not in self.options:
            raise Problem(_("Must be one of: %(codes)s.") % {"codes": ", ".join(self.options)})
        return code

    def show(self, value: str) -> str:
        return str(self.options.get(value, value))


class Choices(Choice):
    """`none`, or any of the other options joined by `|`."""

    def parse(self, text: str) -> str:
        chosen = {Choice.parse(self, part) for part in text.split("|")} - {""}
        if "none" in chosen and len(chosen) > 1:
            raise Problem(_("Choose either “none” or those that apply, not both."))
        return "|".join(code for code in self.options if code in chosen)

    def show(self, value: str) -> str:
        return "; ".join(Choice.show(self, code) for code in value.split("|"))


class Day(Kind):
    def parse(self, text: str) -> str:
        if not text.strip():
            return ""
        match = re.fullmatch(r"(\d{4})[-/.]?(\d\d)[-/.]?(\d\d)", text.strip())
        if not match:
            raise Problem(_("Write the date as year, month, day: 1970-06-15."))
        try:
            day = date(*map(int, match.groups()))
        except ValueError:
            raise Problem(_("There is no such date.")) from None
        if day.year < EARLIEST_YEAR:
            raise Problem(_("There is no such date."))
        return day.isoformat()

    def show(self, value: str) -> str:
        return date_format(date.fromisoformat(value)) if value else ""


@dataclass(frozen=True)
class Number(Kind):
    lowest: int
    highest: int
    unit: str = ""
    whole: bool = False

    def parse(self, text: str) -> str:
        text = text.strip()
        if not text:
            return ""
        if not re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,20})?", text):
            raise Problem(_("Not a number."))
        if not self.lowest <= Decimal(text) <= self.highest:
            limits = {"lowest": self.lowest, "highest": self.highest}
            raise Problem(_("Must be from %(lowest)d to %(highest)d.") % limits)
        return str(int(Decimal(text))) if self.whole else text

    def same(self, first: str, second: str) -> bool:
        return measurement(first) == measurement(second)


@dataclass(frozen=True)
class Result(Kind):
    """A laboratory number, perhaps after `<`, `<=`, `>` or `>=`."""

    unit: str = ""
    may_be_zero: bool = True

    def parse(self, text: str) -> str:
        text = text.strip()
        if not text:
            return ""
        match = re.fullmatch(r"([<>]=?)?\s*(-?)([0-9]{1,9}(?:\.[0-9]{1,20})?)", text)
        if not match:
            raise Problem(_("Not a number."))
        sign, minus, number = match.groups("")
        if minus or (sign == "<" and not Decimal(number)):
            raise Problem(_("A result cannot be negative."))
        if Decimal(number) > HIGHEST_VALUE:
            raise Problem(_("A result cannot be above %(limit)s.") % {"limit": HIGHEST_VALUE})
        if not self.may_be_zero and not measurement(sign + number).high:
            raise Problem(_("This result cannot be 0."))
        return sign + number

    def same(self, first: str, second: str) -> bool:
        return measurement(first) == measurement(second)

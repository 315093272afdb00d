"""A number as laboratories print it: with a bound, a unit, a flag or a decimal comma."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from scoring.problems import Problem
from scoring.reading.text import is_plain_number, tidy

_BEFORE = {"<=": "<=", "=<": "<=", ">=": ">=", "=>": ">=", "<": "<", ">": ">", "=": ""}
_BEFORE |= {"小于": "<", "低于": "<", "大于": ">", "高于": ">", "less than": "<", "more than": ">"}
_AFTER = {"未満": "<", "以下": "<=", "以上": ">=", "超": ">"}
_FLAG = r"\(?(?:[↑↓▲▼*!]+|hh?|ll?|high|low|n|偏?[高低]|正常)\)?"
_PRINTED = re.compile(
    rf"(?:[↑↓*] ?)?({'|'.join(_BEFORE)})? ?([+-]?)([0-9.,]*[0-9]\.?)(e[+-]?0?[0-9])? ?(.*)"
)
_REST = re.compile(rf"(?:{_FLAG}(?: |$)|[↑↓])?(.*?) ?(?:(?<![a-z/]){_FLAG}|[↑↓*])?$")
_GROUPED = r"[1-9][0-9]{0,2}(?:%s[0-9]{3})+"
LONGEST = 80


class Printed(NamedTuple):
    bound: str
    number: Decimal
    unit: str


@lru_cache(maxsize=16)
def printed(tidied: str) -> Printed:
    if is_plain_number(tidied):
        return Printed("", Decimal(tidied), "")
    match = _PRINTED.fullmatch(tidied) if len(tidied) <= LONGEST else None
    if not match:
        raise Problem(_("Not a number."))
    before, sign, digits, exponent, rest = match.groups("")
    bound = _BEFORE.get(before, "")
    for suffix, meaning in _AFTER.items():
        if suffix in rest and not bound:
            bound, rest = meaning, rest.replace(suffix, "").strip()
    unit = _REST.sub(r"\1", rest, count=1).strip("() ")
    if re.match(r"[-+~:.,?\d]", unit):
        raise Problem(_("Not a number."))
    return Printed(bound, Decimal(sign + _with_decimal_point(digits) + exponent), unit)


def is_flag(tidied: str) -> bool:
    return tidied in _BEFORE or bool(re.fullmatch(f"{_FLAG}|normal", tidied))


def with_bound(result: str, flag: str) -> str:
    """A laboratory may print a result's `<` or `>` in its column of flags."""
    is_bound = flag and tidy(flag) in ("<", "<=", ">", ">=") and tidy(result)[:1].isdigit()
    return flag + result if is_bound else result


def could_be_thousands(tidied: str) -> str:
    """The mark in a number such as 1,234, which reads two ways; otherwise blank."""
    match = re.search(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,e])", tidied)
    return match[1] if match else ""


def decimal_mark(tidied: str) -> str:
    """The decimal mark that this number proves its column to use; otherwise blank."""
    match = re.search(r"\d([.,])\d+(?![\d.,])", tidied)
    return match[1] if match and not could_be_thousands(tidied) else ""


def _with_decimal_point(digits: str) -> str:
    if could_be_thousands(digits) == ",":
        raise Problem(_("The comma could mark decimals or thousands. Use a decimal point."))
    if re.fullmatch(_GROUPED % "," + r"\.[0-9]+", digits):
        digits = digits.replace(",", "")
    elif re.fullmatch(_GROUPED % r"\." + ",[0-9]+", digits):
        digits = digits.replace(".", "")
    digits = digits.replace(",", ".")
    if not re.fullmatch(r"[0-9]{0,9}(\.[0-9]{0,30})?", digits):
        raise Problem(_("Not a number."))
    return digits

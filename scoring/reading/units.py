"""Units, and the few conversions between them."""

import re
from decimal import Decimal
from functools import lru_cache

from django.utils.translation import gettext as _

from scoring.problems import Problem
from scoring.reading.text import is_missing, tidy
from scoring.rules.blood import G17_PMOL_PER_PG

OTHER_TITRE = "U/mL"
_SPELLINGS = {
    "ng/mL": r"ng[/_ ]?ml|(?:[uμ]|mc)g[/_ ]?l",
    "pmol/L": r"pmol[/_ ]?l",
    "pg/mL": r"pg[/_ ]?ml|ng[/_ ]?l",
    "EIU": r"eiu(?:/ml)?",
    OTHER_TITRE: r"(?:[air]?u|\(?arb'u\)?|\(iu\)|units?)[/_ ]ml|k?u/l|s/co|coi|index(?:_val)?|od",
    "cm": r"cm|厘米",
    "kg": r"kgs?|公斤|千克",
    "MFI": r"mfi",
    "years": r"y|yrs?|years?(?:old)?|周?岁|歳|才|年",
}
_ANY = "|".join(_SPELLINGS[unit] for unit in ("ng/mL", "pmol/L", "pg/mL", "EIU", OTHER_TITRE))
# A laboratory unit inside a header, known or not.
IN_HEADER = re.compile(rf"(?<![a-z])(?:{_ANY}|[a-zμ]{{1,5}}/[dmuμ]?l)(?![a-z])")
_LIKE_A_UNIT = re.compile(r"mol|\bper\b|升|(?<![a-z])[md] ?l(?![a-z])|/ ?l\b|%")
_FACTORS = {("pg/mL", "pmol/L"): G17_PMOL_PER_PG}


@lru_cache(maxsize=1024)
def unit_of(text: str) -> str:
    """The usual spelling of a unit, blank for none; an unknown unit comes back as it was."""
    text = tidy(text).strip("{}").replace(" / ", "/")
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    if is_missing(text) or text in ("1", "ratio", "比值", "无"):
        return ""
    bare = text.replace(" per ", "/").replace(" ", "")
    return next((unit for unit, spelt in _SPELLINGS.items() if re.fullmatch(spelt, bare)), text)


def is_known(text: str) -> bool:
    return unit_of(text) in _SPELLINGS


@lru_cache(maxsize=1024)
def agreed(*stated: str) -> str:
    """The one unit that a cell, its header and its unit column state between them."""
    found = {unit_of(text) for text in stated if text} - {""}
    if len(found) > 1:
        raise Problem(_("Two units are given: %(units)s.") % {"units": ", ".join(sorted(found))})
    return found.pop() if found else ""


def convert(number: Decimal, unit: str, wanted: str) -> Decimal:
    if unit in ("", wanted):
        return number
    if factor := _FACTORS.get((unit, wanted)):
        return (number * factor).normalize()
    if not wanted:
        raise Problem(_("Not a number."))
    names = {"unit": unit, "wanted": wanted}
    raise Problem(_("The unit “%(unit)s” cannot be converted to %(wanted)s.") % names)


def in_header(header: str) -> str:
    """The unit that a header states. One that is not known is kept, so that it is refused."""
    text = tidy(header)
    remarks = (each for each in re.findall(r"\((.*?)\)", text) if _LIKE_A_UNIT.search(each))
    return " ".join(IN_HEADER.findall(text)) or next(remarks, "")

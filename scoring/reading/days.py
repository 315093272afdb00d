"""Dates in any usual spelling. The order of day and month is never guessed."""

import re
from datetime import date

from django.utils.translation import gettext as _

from scoring.problems import Problem

EARLIEST_YEAR = 1900
_MONTHS = "january february march april may june july august september october november december"
# The year before each Japanese era's first.
_ERAS = {"大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_ERAS |= dict(zip("tshr", _ERAS.values(), strict=True))
_TIME = re.compile(
    r"(,? |t|(?<=日))([上下]午 ?)?\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]m)? ?(z|utc|[+-]\d\d:?\d*)?$"
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*,? | ?(星期|周).$")
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)(?:t?\d{4}(?:\d\d)?|\.0)?")
_NUMERIC = re.compile(r"(\d{1,4}) ?[-/.年 ] ?(\d\d?) ?[-/.月 ] ?(\d{1,4}) ?[日号.]?")
_ERA = re.compile(rf"({'|'.join(_ERAS)}) ?(\d\d?|元)(?=[-/.年])")


def readings(tidied: str) -> dict[str, date]:
    """The dates that the text could be, by order: `ymd`, `dmy` or `mdy`. Raises Problem."""
    found = {}
    for order, (year, month, day) in _parts(_WEEKDAY.sub("", _TIME.sub("", tidied))).items():
        if len(year) != 4:
            raise Problem(_("A two-digit year could be in either century. Write all four digits."))
        try:
            if int(year) >= EARLIEST_YEAR:
                found[order] = date(int(year), int(month), int(day))
        except ValueError:
            continue
    if not found:
        raise Problem(_("There is no such date."))
    return found


def _parts(text: str) -> dict[str, tuple[str, ...]]:
    if era := _ERA.match(text):
        text = f"{_ERAS[era[1]] + int(era[2].replace('元', '1'))}{text[era.end() :]}"
    if match := _COMPACT.fullmatch(text) or _NUMERIC.fullmatch(text):
        first, second, third = match.groups()
        if len(first) > 2:
            return {"ymd": (first, second, third)}
        return {"dmy": (third, second, first), "mdy": (third, first, second)}
    text = re.sub(r"(?<=\d)(st|nd|rd|th)( of)?\b", "", text)
    names, numbers = re.findall(r"[^\W\d]+", text), re.findall(r"\d+", text)
    if len(names) == 1 and len(names[0]) >= 3 and len(numbers) == 2:
        for month, name in enumerate(_MONTHS.split(), 1):
            if name.startswith(names[0]):
                day, year = sorted(numbers, key=len)
                return {"ymd": (year, str(month), day)}
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        raise Problem(_("This is a spreadsheet's day number. Format the column as dates."))
    raise Problem(_("Write the date as year, month, day: 1970-06-15."))

"""The number that a text goes to, from a phone as people type it."""

import re
import unicodedata

MAINLAND = "+86"
_MAINLAND_ZONES = ("Asia/Shanghai", "Asia/Urumqi", "Asia/Chongqing", "Asia/Harbin", "PRC")
_BETWEEN_NUMBERS = re.compile(r"[/,;、]|(?<=\d{11})\s+(?=1\d{10})")
_PUNCTUATION = re.compile(r"[\s().-]")
_MAINLAND_MOBILE = re.compile(r"(\+?86)?(1[0-9]{10})")
_ELSEWHERE = re.compile(r"\+?[0-9]{8,15}")


def is_on_the_mainland(time_zone: str) -> bool:
    return time_zone in _MAINLAND_ZONES


def mobile_number(phone: str, time_zone: str) -> str:
    """The first one given that can take a text, with its country code where that is known."""
    for typed in _BETWEEN_NUMBERS.split(unicodedata.normalize("NFKC", phone)):
        number = re.sub("^00", "+", _PUNCTUATION.sub("", typed.replace("(0)", "")))
        is_international = number.startswith("+")
        if number.startswith(MAINLAND) if is_international else is_on_the_mainland(time_zone):
            if mobile := _MAINLAND_MOBILE.fullmatch(number):
                return MAINLAND + mobile[2]
        elif _ELSEWHERE.fullmatch(number):
            return number
    return ""


def for_portal(number: str, time_zone: str) -> str:
    """Digits alone, which a portal reads and no spreadsheet takes for a formula."""
    own_code = MAINLAND if is_on_the_mainland(time_zone) else ""
    return number.removeprefix(own_code).removeprefix("+")

"""China's resident ID (GB 11643): a county, a birth date, a serial number and a check digit."""

import re
from datetime import date

from stdnum.cn import ric

LENGTH, OLD_LENGTH = 18, 15
_PROVINCE = "(?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])"
_DAY = "(?:0[1-9]|1[0-2])(?:0[1-9]|[12][0-9]|3[01])"
# Issued before October 1999, with no century and no check digit.
OLD_FORM = re.compile(f"{_PROVINCE}[0-9]{{6}}{_DAY}[0-9]{{3}}")
_DIGITS = re.compile("[0-9]+X?")
# The slip may be in the province, and then the birth date is one place out.
LIKE_ONE = re.compile(f"{_PROVINCE}|[0-9]{{5,7}}(?:19|20)[0-9]{{2}}{_DAY}")


def long_form(national_id: str) -> str:
    """Without spaces, and with an old 15-digit number as the 18 digits that replaced it."""
    number = national_id.replace(" ", "").upper()
    if len(number) == OLD_LENGTH and OLD_FORM.fullmatch(number):
        digits = f"{number[:6]}19{number[6:]}"
        return digits + ric.calc_check_digit(digits + "0")
    return number


def has_its_shape(number: str) -> bool:
    return len(number) == LENGTH and number[:-1].isdecimal()


def is_one_digit_out(number: str) -> bool:
    """Other countries have numbers of 17 digits too, but they do not look like these."""
    return abs(len(number) - LENGTH) == 1 and bool(
        _DIGITS.fullmatch(number) and LIKE_ONE.match(number)
    )


def birth_date_in(number: str) -> date | None:
    """None if it fails its check. The county is not checked: the library's list lacks some."""
    try:
        is_sound = has_its_shape(number) and ric.calc_check_digit(number) == number[-1]
        return date.fromisoformat(number[6:14]) if is_sound else None
    except ValueError:
        return None


def sex_in(number: str) -> str:
    return "male" if int(number[-2]) % 2 else "female"

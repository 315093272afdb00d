"""The number of a person on a register. It is printed on forms, and says nothing about them."""

import re

from stdnum.iso7064 import mod_97_10

_NUMBER = re.compile("GR([0-9]{9,17})")


def number_of(person_id: int) -> str:
    """With two check digits, so that a slip in typing finds nobody."""
    digits = f"{person_id:07}"
    return f"GR{digits}{mod_97_10.calc_check_digits(digits)}"


def person_id_in(text: str) -> int | None:
    found = _NUMBER.fullmatch(text.strip().upper())
    return int(found[1][:-2]) if found and mod_97_10.is_valid(found[1]) else None


def is_like_a_number(text: str) -> bool:
    """Whether it is meant as one, even if it is mistyped."""
    return bool(_NUMBER.fullmatch(text.strip().upper()))

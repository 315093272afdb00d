"""A CSV cell that a spreadsheet would run as a formula is written, and read, with a guard."""

import re

_STARTS_A_FORMULA = frozenset("=+-@\t\r")
_GUARDED = re.compile(r"""'('*[-=+@\t\r].*|\d+)|="(.*)\"""", re.DOTALL)


def guard(text: str) -> str:
    return f"'{text}" if text.lstrip("'")[:1] in _STARTS_A_FORMULA else text


def unguard(text: str) -> str:
    """Also reads `'007` and `="007"`, with which other programs keep an ID's zeros."""
    guarded = _GUARDED.fullmatch(text) if text.startswith(("'", "=")) else None
    return guarded[1] or guarded[2] if guarded else text

"""The IDs of rows, as a form or an address sends them."""

from collections.abc import Iterable

LARGEST_ID = 2**63 - 1
_MOST_DIGITS = 18  # Any such number fits the database's columns.


def is_id(text: str) -> bool:
    return text.isascii() and text.isdecimal() and len(text) <= _MOST_DIGITS


def as_ids(texts: Iterable[str]) -> list[int]:
    """It leaves out what cannot be the ID of a row."""
    return [int(text) for text in texts if is_id(text)]

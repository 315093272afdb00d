"""Whether two descriptions are of one person, where no ID settles it.

In doubt they are two: a second invitation does less harm than none.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import timedelta

from gcscreen.patients.domain.keys import name_keys, phone_key
from gcscreen.patients.domain.names import is_same_name
from gcscreen.register.domain.details import Details

# What it adds when two agree, and when they differ. Each must be known on both sides.
_EVIDENCE = {
    "national_id": (4, 0),
    "birth_date": (4, 0),
    "phone": (3, -1),
    "locality": (1, -2),
    "address": (1, -1),
    "listed_id": (1, -1),
}
_NEVER_DIFFER = ("national_id", "sex", "birth_date")
# Lists count age by calendar year, and may be a year or two old.
_ONE_AGE = timedelta(days=2.5 * 365)
# A file may give thousands of people one name and one village.
_MOST_COMPARED = 100


def sound_alike(first: str, second: str) -> bool:
    """Enough beside an ID, since a clerk often picks another character with the same sound."""
    return (
        not (first and second)
        or is_same_name(first, second)
        or name_keys(first).name_key == name_keys(second).name_key
    )


def contradict(one: Details, other: Details) -> bool:
    if one.born_about and other.born_about and abs(one.born_about - other.born_about) > _ONE_AGE:
        return True
    return any(_agree(name, one, other) is False for name in _NEVER_DIFFER)


def likeness(one: Details, other: Details) -> int:
    """Above 0 they are taken for one person, unless someone else is as alike."""
    if contradict(one, other) or not is_same_name(one.name, other.name):
        return 0
    is_one_age = bool(one.born_about and other.born_about) and not _agree("birth_date", one, other)
    return is_one_age + sum(
        weights[not agree]
        for name, weights in _EVIDENCE.items()
        if (agree := _agree(name, one, other)) is not None
    )


def _agree(name: str, one: Details, other: Details) -> bool | None:
    first, second = getattr(one, name), getattr(other, name)
    if not (first and second):
        return None
    return first == second or (name == "phone" and phone_key(first) == phone_key(second))


class Namesakes:
    """The people of one name at one clinic. A search compares few of them."""

    def __init__(self) -> None:
        self._filed: dict[tuple, list[tuple[int, Details]]] = defaultdict(list)

    def add(self, person_id: int, details: Details) -> None:
        is_dated = bool(details.birth_date)
        for mark in (*_own_marks(details), (is_dated,), (is_dated, details.locality)):
            self._filed[mark].append((person_id, details))

    def like(self, details: Details) -> dict[int, int]:
        """By ID, the likeness of each who may be this person."""
        places = [(details.locality,), ("",)] if details.locality else [()]
        dated = (False,) if details.birth_date else (False, True)
        marks = (*_own_marks(details), *((each, *place) for each in dated for place in places))
        others = dict(each for mark in marks for each in self._filed.get(mark, ())[:_MOST_COMPARED])
        return {
            id: score for id, other in others.items() if (score := likeness(details, other)) > 0
        }


def _own_marks(details: Details) -> Iterator[tuple]:
    if details.birth_date:
        yield "born", details.birth_date
    if details.phone:
        yield "phone", phone_key(details.phone)


def likeliest(scores: dict[int, int]) -> list[int]:
    best = max(scores.values(), default=0)
    return [id for id, score in scores.items() if score == best]

"""Who a person is, from all that lists and staff have said of them."""

import hashlib
from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from gcscreen.register.domain.ages import born_about
from scoring.fields import Values, names_in

LISTED = frozenset({*names_in("patient"), "age"})


class Said(NamedTuple):
    values: Values
    on: date
    is_correction: bool = False


class Details(NamedTuple):
    """Named as the columns of `RegisterPerson`."""

    name: str
    national_id: str | None
    listed_id: str | None
    phone: str
    sex: str
    birth_date: date | None
    born_about: date | None
    language: str
    locality: str
    address: str

    @classmethod
    def of(cls, values: Values, on: date) -> "Details":
        get = values.get
        born = date.fromisoformat(text) if (text := get("birth_date")) else None
        about = born or (born_about(int(age), on) if (age := get("age")) else None)
        return cls(
            get("name", ""), get("national_id") or None, get("patient_id", "").upper() or None,
            get("phone", ""), get("sex", ""), born, about, get("language", ""),
            get("locality", ""), get("address", ""),
        )  # fmt: skip


def details_from(all_said: Iterable[Said]) -> Details:
    """The latest holds, unless it is an old row sent again or a value that staff corrected."""
    known: Values = {}
    rows: list[Values] = []
    wrong: set[tuple[str, str]] = set()
    aged_on = date.min
    for values, on, is_correction in all_said:
        if is_correction:
            wrong = {
                *wrong,
                *(pair for pair in known.items() if pair[0] in values),
            } - values.items()
        elif values in rows:
            continue
        else:
            rows.append(values)
        if "age" in values and values["age"] != known.get("age"):
            aged_on = on
        known.update(pair for pair in values.items() if pair not in wrong)
    return Details.of(known, aged_on)


def fingerprint(clinic_id: int, data: str) -> int:
    digest = hashlib.blake2b(f"{clinic_id} {data}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)

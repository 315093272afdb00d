"""People on the register, to and from the database, many at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import msgspec

from gcscreen.core.rows import Rows, put
from gcscreen.patients.domain.keys import name_keys
from gcscreen.patients.models import RegisterPerson
from gcscreen.register.domain.details import Details, Said
from gcscreen.register.domain.likeness import Namesakes
from gcscreen.register.models import Mention
from scoring.fields import Values

AT_A_TIME = 2000
# A clinic's ID, and the key of a name.
Name = tuple[int, str]


class Person(NamedTuple):
    id: int
    clinic_id: int
    details: Details


def as_data(values: Values) -> str:
    return msgspec.json.encode(values, order="sorted").decode()


def as_values(data: str) -> Values:
    return msgspec.json.decode(data)


def key_of(name: str) -> str:
    return name_keys(name).name_key or ""


def people(**lookups: Any) -> Iterator[Person]:
    rows = RegisterPerson.objects.filter(**lookups).values_list("id", "clinic", *Details._fields)
    return (Person(id, clinic_id, Details._make(columns)) for id, clinic_id, *columns in rows)


def namesakes(names: Collection[Name]) -> dict[Name, Namesakes]:
    found: dict[Name, Namesakes] = defaultdict(Namesakes)
    for id, clinic_id, details in people(name_key__in={key for _clinic, key in names}):
        if (name := (clinic_id, key_of(details.name))) in names:
            found[name].add(id, details)
    return found


def said_of(person_ids: Collection[int]) -> dict[int, list[Said]]:
    found: dict[int, list[Said]] = defaultdict(list)
    mentions = Mention.objects.filter(person__in=person_ids).order_by("id")
    for id, data, on, list_id in mentions.values_list("person", "data", "on", "in_list"):
        found[id].append(Said(as_values(data), on, list_id is None))
    return found


def put_people(changed: Iterable[Person]) -> None:
    columns = ("id", "clinic_id", "name_key", *Details._fields)
    rows = [(id, clinic_id, key_of(each.name), *each) for id, clinic_id, each in changed]
    put(Rows(RegisterPerson, columns, rows))

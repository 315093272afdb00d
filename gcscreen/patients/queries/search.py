"""Finding patients. Every query here is answered from an index."""

import re
from itertools import islice

from django.db.models import Q, QuerySet

from gcscreen.patients.domain.chinese import is_chinese
from gcscreen.patients.domain.keys import KEY_LENGTH, national_id_key, phone_key, spellings
from gcscreen.patients.domain.names import fold, is_same_name, words_of
from gcscreen.patients.domain.register_numbers import person_id_in
from gcscreen.patients.models import Patient, RegisterPerson
from scoring.fields import FIELDS
from scoring.problems import Problem
from scoring.resident_id import long_form

SHORTEST_PHONE = 7
_ENDING = re.compile(r"\d{3,}[\dX]")
_SHORTEST_DATE = len("1970-6-1")
_LAST_CHARACTER = "\U0010ffff"


def by_identifier(text: str, scope: Q) -> list[int]:
    """By a whole patient ID, national ID or phone number."""
    lookups = [Q(code_key=text.upper()), Q(national_id_key=national_id_key(text))]
    if len(digits := phone_key(text)) >= SHORTEST_PHONE and not any(map(str.isalpha, text)):
        lookups.append(Q(phone_key=digits))
    return [id for lookup in lookups for id in surviving_ids(Patient.objects.filter(lookup, scope))]


def by_name(text: str, scope: Q, limit: int) -> list[int]:
    """By the start of a name or a given name, in characters or pinyin. Whole names come first."""
    patients, key = Patient.objects.filter(scope), fold("".join(words_of(text)))[:KEY_LENGTH]
    if not key:
        return []
    if is_chinese(text):
        columns: tuple[str, ...] = ("character_key", "turned_character_key")
        # Other characters that sound the same are another name, but pinyin may be this one.
        respelled = patients.filter(name_key__in=spellings(text), character_key=None)
    else:
        columns = ("name_key", "turned_name_key", "other_name_key")
        respelled = patients.filter(other_name_key__in=spellings(text))
    found = [row for column in columns for row in _starting(patients, column, key, limit)]
    whole = [id for id, is_whole in found if is_whole]
    return [*whole, *surviving_ids(respelled[:limit]), *(id for id, _is_whole in found)]


def by_ending(text: str, scope: Q, limit: int) -> list[int]:
    """By the last four or more digits of a phone number or a national ID."""
    digits, patients = re.sub("[ -]", "", text).upper(), Patient.objects.filter(scope)
    if not _ENDING.fullmatch(digits):
        return []
    return [
        id
        for column in ("phone_key", "national_id_key")
        for id, _is_whole in _starting(patients, column, digits[::-1], limit)
    ]


def by_birth_date(text: str, scope: Q, limit: int) -> list[int]:
    try:
        born = len(text) >= _SHORTEST_DATE and FIELDS["birth_date"].parse(text)
    except Problem:
        return []
    return surviving_ids(Patient.objects.filter(scope, birth_date=born)[:limit]) if born else []


def on_register(text: str, clinic_ids: list[int], limit: int) -> list[RegisterPerson]:
    """People who have not been screened, by register number, national ID or whole name."""
    people = RegisterPerson.objects.filter(screened_on=None).select_related("clinic")
    by_id = any(map(str.isdigit, text))
    if person_id := person_id_in(text):
        found = people.filter(pk=person_id)
    elif by_id:
        found = people.filter(national_id=long_form(text))
    else:
        found = people.filter(name_key__in=spellings(text))
    # Asked for the clinic too, SQLite may walk through all of that clinic's rows.
    own = (each for each in found if each.clinic_id in clinic_ids)
    return list(islice((each for each in own if by_id or is_same_name(text, each.name)), limit))


def surviving_ids(patients: QuerySet[Patient]) -> list[int]:
    """Their IDs, or those of the records that they were merged into."""
    return [survivor or id for id, survivor in patients.values_list("id", "merged_into")]


def _starting(
    patients: QuerySet[Patient], column: str, key: str, limit: int
) -> list[tuple[int, bool]]:
    """Each patient whose key starts so, and whether that is all of it."""
    found = patients.filter(**{f"{column}__range": (key, key + _LAST_CHARACTER)}).order_by(column)
    return [
        (survivor or id, held == key)
        for id, survivor, held in found.values_list("id", "merged_into", column)[:limit]
    ]

"""Which patients are which people on the register. It follows every save, undo and list."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import date
from typing import Any

from django.db import connection, transaction
from django.db.models import Q
from more_itertools import chunked, map_reduce

from gcscreen.core.rows import Rows, put
from gcscreen.patients.domain.keys import name_keys
from gcscreen.patients.domain.register_numbers import number_of, person_id_in
from gcscreen.patients.models import Patient, RegisterPerson
from gcscreen.register.domain.ages import born_about
from gcscreen.register.domain.details import Details
from gcscreen.register.domain.likeness import contradict, likeliest, likeness, sound_alike
from gcscreen.register.models import Match
from gcscreen.register.services import standings, stored
from gcscreen.register.services.stored import AT_A_TIME, Person
from gcscreen.screening.counts.dimensions import value_in
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.models import FurtherId, LinkedPatient, Screening
from gcscreen.screening.services.storage import store
from scoring.resident_id import has_its_shape

_COLUMNS = ("patient_id", "person_id", "screened_on", "has_died", "has_withdrawn")
_PATIENT = ("name", "national_id", "phone", "sex", "birth_date", "locality", "address")


def after_save(patient_ids: Collection[int], **_signal: Any) -> None:
    """A large import's patients wait for its commit, so that it holds the lock no longer."""
    is_few = len(patient_ids) <= AT_A_TIME
    if is_few and RegisterPerson.objects.exists():
        follow(patient_ids)
    # On PostgreSQL the second look finds a list that was being stored at the same moment.
    if not is_few or connection.features.has_select_for_update:
        transaction.on_commit(
            lambda: RegisterPerson.objects.exists() and follow(patient_ids), robust=True
        )


def follow(patient_ids: Collection[int], mend: bool = True) -> int:
    """Match these patients again. Returns how many of them came out differently."""
    differing = 0
    for some in chunked(_by_name(patient_ids), AT_A_TIME):
        with transaction.atomic():
            persons = LinkedPatient.objects.filter(id__in=some).values("person_id")
            linked = LinkedPatient.objects.filter(person_id__in=persons).values_list(
                "id", flat=True
            )
            held = Match.objects.filter(patient_id__in=(ids := {*some, *linked}))
            before = set(held.values_list(*_COLUMNS))
            now = set(_matches(ids, before))
            changed = {row[0] for row in before ^ now}
            differing += len(changed)
            if changed and mend:
                Match.objects.filter(patient_id__in=changed).delete()
                put(Rows(Match, _COLUMNS, [row for row in now if row[0] in changed]))
                standings.refresh({row[1] for row in before ^ now})
    return differing


def recount(mend: bool, **_signal: Any) -> int:
    if not RegisterPerson.objects.exists():
        return 0
    held = Match.objects.values_list("patient_id", flat=True)
    return follow({*held, *Patient.objects.values_list("id", flat=True)}, mend)


def patients_like(people: Collection[Person]) -> set[int]:
    """Every patient who is, or may now be, one of a few thousand people."""
    ids, clinic_ids = [each.id for each in people], {each.clinic_id for each in people}
    keys = {stored.key_of(each.details.name) for each in people}
    codes = {each.details.listed_id for each in people} - {None}
    numbers = {each.details.national_id for each in people} - {None}
    lookups = (
        Q(national_id__in=numbers),
        Q(code_key__in=[*codes, *map(number_of, ids)]),
        Q(name_key__in=keys, clinic__in=clinic_ids),
        Q(turned_name_key__in=keys, clinic__in=clinic_ids),
    )
    return {
        *Match.objects.filter(person__in=ids).values_list("patient_id", flat=True),
        *FurtherId.objects.filter(key__in=codes).values_list("patient_id", flat=True),
        *(
            survivor or id
            for lookup in lookups
            for id, survivor in Patient.objects.filter(lookup).values_list("id", "merged_into")
        ),
    }


def _by_name(patient_ids: Collection[int]) -> Iterable[int]:
    """So that the many people of a common name are read once, and not for every chunk."""
    if len(patient_ids) <= AT_A_TIME:
        return patient_ids
    keys: dict[int, str | None] = {}
    for some in chunked(patient_ids, AT_A_TIME):
        keys.update(Patient.objects.filter(id__in=some).values_list("id", "name_key"))
    return sorted(patient_ids, key=lambda id: keys.get(id) or "")


def _matches(patient_ids: Collection[int], before: set[tuple]) -> Iterator[tuple]:
    rounds = Screening.objects.filter(patient__in=patient_ids).exclude(profile="").order_by("date")
    screenings = map_reduce(
        rounds.values_list("patient", "date", "age", "profile"), lambda row: row[0]
    )
    patients = list(_patients(patient_ids, screenings))
    pairs = set(_by_ids(patients))
    settled = {patient_id for patient_id, _person_id in pairs}
    others = [each for each in patients if each.id not in settled]
    pairs |= {*_by_likeness(others), *_since_transferred(others, before)}
    unscreened = store.load({id for id, _person_id in pairs if id not in screenings})
    said = {
        patient.id: (
            None,
            patient.elsewhere.has_died
            or any(FollowupState(each).is_said_to_have_died for each in patient.screenings),
            patient.has_withdrawn,
        )
        for patient in unscreened
    }
    for id, person_id in pairs:
        yield id, person_id, *(said.get(id) or _said_by(screenings[id]))


def _said_by(screenings: list[tuple]) -> tuple[date, bool, bool]:
    reasons = {value_in(profile, "reason") for *_others, profile in screenings}
    return screenings[-1][1], "died" in reasons, "withdrawn" in reasons


def _patients(ids: Collection[int], screenings: dict[int, list[tuple]]) -> Iterator[Person]:
    found = Patient.objects.filter(id__in=ids, merged_into=None)
    for id, clinic_id, *columns in found.values_list("id", "clinic", *_PATIENT):
        name, number, phone, sex, born, locality, address = columns
        about = born
        if not born and id in screenings:
            _id, day, age, _profile = screenings[id][-1]
            about = born_about(age, day)
        details = Details(name, number, None, phone, sex, born, about, "", locality, address)
        yield Person(id, clinic_id, details)


def _by_ids(patients: list[Person]) -> Iterator[tuple[int, int]]:
    """A register number or a resident ID holds at any clinic; a list's own ID, only at its own."""
    codes = _codes_of([each.id for each in patients])
    every_code = {code for each in codes.values() for code in each}
    numbers = {each.details.national_id for each in patients} - {None}
    numbered = {each.id: each for each in stored.people(id__in=_person_ids(every_code))}
    residents = map_reduce(stored.people(national_id__in=numbers), lambda e: e.details.national_id)
    listed = map_reduce(stored.people(listed_id__in=every_code), lambda e: e.details.listed_id)
    for id, clinic_id, own in patients:
        for person in filter(None, map(numbered.get, _person_ids(codes[id]))):
            # Staff may have corrected the name or the ID. With both changed it is someone else.
            is_vouched = own.national_id and own.national_id == person.details.national_id
            is_vouched = is_vouched or _is_one_birthday(own, person.details)
            if is_vouched or sound_alike(own.name, person.details.name):
                yield id, person.id
        candidates = [
            each
            for code in codes[id]
            for each in listed.get(code, ())
            if each.clinic_id == clinic_id
        ]
        candidates = [each for each in candidates if not contradict(own, each.details)]
        if own.national_id and has_its_shape(own.national_id):
            candidates += residents.get(own.national_id, ())
        yield from (
            (id, each.id) for each in candidates if sound_alike(own.name, each.details.name)
        )


def _person_ids(codes: Iterable[str]) -> list[int]:
    return list(filter(None, map(person_id_in, codes)))


def _is_one_birthday(one: Details, other: Details) -> bool:
    return bool(one.birth_date) and one.birth_date == other.birth_date


def _codes_of(patient_ids: list[int]) -> dict[int, list[str]]:
    """Each patient's own ID, further ones, and those of records that were merged into it."""
    codes = defaultdict(list)
    for rows in (
        Patient.objects.filter(id__in=patient_ids).values_list("id", "code"),
        Patient.objects.filter(merged_into__in=patient_ids).values_list("merged_into", "code"),
        FurtherId.objects.filter(patient__in=patient_ids).values_list("patient", "key"),
    ):
        for id, code in rows:
            codes[id].append(code.upper())
    return codes


def _by_likeness(patients: list[Person]) -> Iterator[tuple[int, int]]:
    """A patient who fits two people of one name equally well matches neither."""
    names = {
        each.id: {(each.clinic_id, key) for key in name_keys(each.details.name)[:2] if key}
        for each in patients
    }
    namesakes = stored.namesakes(set().union(*names.values()))
    for id, _clinic_id, details in patients:
        groups = (namesakes[name] for name in names[id] if name in namesakes)
        best = likeliest({k: v for each in groups for k, v in each.like(details).items()})
        if len(best) == 1:
            yield id, best[0]


def _since_transferred(patients: list[Person], before: set[tuple]) -> Iterator[tuple[int, int]]:
    """A patient keeps their match after a transfer to another clinic."""
    by_id = {each.id: each for each in patients}
    pairs = [row[:2] for row in before if row[0] in by_id]
    people = {each.id: each for each in stored.people(id__in=[id for _patient, id in pairs])}
    for patient_id, person_id in pairs:
        patient, person = by_id[patient_id], people.get(person_id)
        is_elsewhere = person and patient.clinic_id != person.clinic_id
        if person and is_elsewhere and likeness(patient.details, person.details) > 0:
            yield patient_id, person_id

"""Knowing an erased person when an old file names them, without keeping who they were."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product, starmap

from django.utils.crypto import salted_hmac

from gcscreen.patients.domain.keys import name_keys, spellings
from gcscreen.screening.domain.field_groups import answers_in
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.models import ErasedKey
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity.marks import known_as
from gcscreen.screening.services.matching.patient_index import concerned, resident_id_in
from gcscreen.screening.services.matching.same_person import contradictions
from gcscreen.screening.services.matching.which_clinic import holders_of
from gcscreen.screening.services.specimen_numbers import is_ours
from gcscreen.screening.services.storage import store
from scoring.fields import Values


def remember(patient: PatientRecord) -> None:
    digests = _digests(patient.clinic.pk, patient.ids, resident_id_in(patient.details))
    numbers = [number for each in patient.screenings for number in each.specimen_ids]
    digests += [digest_of(number.upper()) for number in numbers if is_ours(number)]
    # Any other number may be given to someone else, so it counts only with a name or birth date.
    details = {key for name in known_as(patient)["name"] for key in spellings(name)}
    details.update(filter(None, [patient.details.get("birth_date")]))
    pairs = product((patient.clinic.pk, None), [*patient.ids, *numbers], details)
    _keep([*digests, *starmap(_digest_of_pair, pairs)])


def remember_ids(clinic_id: int, codes: Iterable[str]) -> None:
    _keep(_digests(clinic_id, codes, ""))


def _keep(digests: Iterable[str]) -> None:
    ErasedKey.objects.bulk_create(map(ErasedKey, digests), ignore_conflicts=True)


def finder(changes: Sequence[Change]) -> Callable[[Change], bool]:
    """Tells which of these changes name someone who was erased."""
    if not ErasedKey.objects.exists():
        return lambda change: False
    asked = {digest for change in changes for digest in _digests_of(change)}
    known = set(ErasedKey.objects.filter(pk__in=asked).values_list("pk", flat=True))
    return lambda change: bool(known) and not known.isdisjoint(_digests_of(change))


class LateResults:
    """Results that are surely an erased person's. They are kept nowhere, not even to wait."""

    def __init__(self) -> None:
        self._known = set(ErasedKey.objects.values_list("pk", flat=True))

    def __bool__(self) -> bool:
        return bool(self._known)

    def include(self, values: Values, clinic_id: int | None, may_register: bool) -> bool:
        number = values.get("specimen_id", "")
        if is_ours(number) and digest_of(number.upper()) in self._known:
            return True
        # What could start a screening waits for a person, since they may have come back.
        if may_register or answers_in(values):
            return False
        is_named = not self._known.isdisjoint(_sure_digests(values, clinic_id))
        return is_named and not _fits_a_patient(values, clinic_id)


def _sure_digests(values: Values, clinic_id: int | None) -> list[str]:
    code, resident_id = values.get("patient_id"), resident_id_in(values)
    number = code or values.get("specimen_id", "")
    digests = [digest_of(resident_id)] if resident_id else []
    if detail := name_keys(values.get("name", "")).name_key or values.get("birth_date"):
        return [*digests, _digest_of_pair(clinic_id, number, detail)]
    return digests or (_digests(clinic_id, [code], "") if code and clinic_id else [])


def _fits_a_patient(values: Values, clinic_id: int | None) -> bool:
    if clinic_id:
        ids = concerned([Change(clinic_id, values)])
    else:
        holders = holders_of([values.get("specimen_id", "")]).values()
        ids = {id for found in holders for _clinic_id, id in found}
    return any(not contradictions(patient, values) for patient in store.load(ids))


def _digest_of_pair(clinic_id: int | None, number: str, detail: str) -> str:
    """The clinic is None for a laboratory's row that names none."""
    return digest_of(f"pair {clinic_id} {number.upper()} {detail}")


def _digests_of(change: Change) -> list[str]:
    code = change.values.get("patient_id")
    return _digests(change.clinic_id, [code] if code else [], resident_id_in(change.values))


def _digests(clinic_id: int, codes: Iterable[str], resident_id: str) -> list[str]:
    keys = [f"{clinic_id} {code.upper()}" for code in codes] + [resident_id] * bool(resident_id)
    return list(map(digest_of, keys))


def digest_of(key: str) -> str:
    return salted_hmac("erased", key, algorithm="sha256").hexdigest()

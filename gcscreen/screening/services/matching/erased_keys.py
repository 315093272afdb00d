"""Knowing an erased person when an old file names them, without keeping who they were."""

from collections.abc import Callable, Iterable, Sequence

from django.utils.crypto import salted_hmac

from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.models import ErasedKey
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.patient_index import resident_id_in
from gcscreen.screening.services.specimen_numbers import is_ours


def remember(patient: PatientRecord) -> None:
    digests = _digests(patient.clinic.pk, patient.ids, resident_id_in(patient.details))
    numbers = (number for each in patient.screenings for number in each.specimen_ids)
    # A laboratory's own number may be given to someone else's tube.
    digests += [digest_of(number.upper()) for number in numbers if is_ours(number)]
    _keep(digests)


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


def tube_finder() -> Callable[[str], bool]:
    """Tells whether a specimen ID is that of someone who was erased."""
    known = set(ErasedKey.objects.values_list("pk", flat=True))
    return lambda number: bool(known) and is_ours(number) and digest_of(number.upper()) in known


def _digests_of(change: Change) -> list[str]:
    code = change.values.get("patient_id")
    return _digests(change.clinic_id, [code] if code else [], resident_id_in(change.values))


def _digests(clinic_id: int, codes: Iterable[str], resident_id: str) -> list[str]:
    keys = [f"{clinic_id} {code.upper()}" for code in codes] + [resident_id] * bool(resident_id)
    return list(map(digest_of, keys))


def digest_of(key: str) -> str:
    return salted_hmac("erased", key, algorithm="sha256").hexdigest()

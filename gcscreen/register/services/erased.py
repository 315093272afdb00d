"""Knowing an erased person when another list names them, without keeping who they were."""

from collections.abc import Iterable, Iterator

from gcscreen.patients.domain.keys import phone_key
from gcscreen.register.domain.details import Details
from gcscreen.register.services.stored import Person, key_of
from gcscreen.screening.models import ErasedKey
from gcscreen.screening.services.matching.erased_keys import digest_of
from scoring.resident_id import has_its_shape


def remember(clinic_id: int, all_details: Iterable[Details]) -> None:
    keys = {key for details in all_details for key in _keys(clinic_id, details, is_erased=True)}
    ErasedKey.objects.bulk_create(map(ErasedKey, map(digest_of, keys)), ignore_conflicts=True)


def among(people: Iterable[Person]) -> set[int]:
    """The IDs of those who were erased. Pass a few thousand at most."""
    digests = [
        (id, digest_of(key))
        for id, clinic_id, details in people
        for key in _keys(clinic_id, details, is_erased=False)
    ]
    asked = ErasedKey.objects.filter(pk__in={digest for _id, digest in digests})
    known = set(asked.values_list("pk", flat=True))
    return {id for id, digest in digests if digest in known}


def _keys(clinic_id: int, details: Details, is_erased: bool) -> Iterator[str]:
    """People of one name are told apart by their resident IDs, or else their birth dates."""
    number = details.national_id if has_its_shape(details.national_id or "") else None
    if number:
        yield number
    if not (name := key_of(details.name)):
        return
    who, born, phone = f"register {clinic_id} {name}", details.birth_date, details.phone
    if born:
        yield from (f"{who} {born} {side}" for side in _sides(bool(number), is_erased))
    for side in _sides(bool(born), is_erased):
        if phone:
            yield f"{who} {phone_key(phone)} {side}"
        if is_erased or details.address or not (born or phone):
            yield f"{who} {details.locality} {details.address} {side}"


def _sides(has_better: bool, is_erased: bool) -> tuple[bool, ...]:
    """A weak key, such as name and phone, is ignored if both people have a better one."""
    return (has_better,) if is_erased else (False,) if has_better else (False, True)

"""Correcting, removing and erasing people. The caller has checked that the actor may."""

from collections.abc import Collection
from typing import Any

from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor
from gcscreen.patients.domain.register_numbers import number_of
from gcscreen.patients.models import RegisterPerson
from gcscreen.register.domain.details import Details, details_from
from gcscreen.register.models import Match, Mention, RegisterList, Upload
from gcscreen.register.queries import values_for_screening
from gcscreen.register.services import erased, matches, stored
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.services.identity.forget_copies import Copies
from gcscreen.screening.services.matching import erased_keys
from gcscreen.screening.services.matching.patient_index import resident_id_in
from scoring.fields import Values
from scoring.problems import Problem

# Sent with `person_ids` just before those people are deleted.
people_erased = Signal()


def lock(person_ids: Collection[int]) -> set[int]:
    """The IDs of those who are still on the register."""
    found = RegisterPerson.objects.filter(pk__in=person_ids).order_by("pk")
    return set(found.select_for_update().values_list("pk", flat=True))


def describe_again(person_ids: Collection[int]) -> None:
    said = stored.said_of(person_ids)
    changed = []
    for person in stored.people(id__in=person_ids):
        details = details_from(said[person.id])
        # The lists that are left may give only a resident ID.
        details = details._replace(name=details.name or person.details.name)
        if details != person.details:
            changed.append(person._replace(details=details))
    stored.put_people(changed)
    matches.follow(matches.patients_like(changed))


def delete(person_ids: Collection[int]) -> None:
    theirs = Match.objects.filter(person__in=person_ids)
    patient_ids = set(theirs.values_list("patient_id", flat=True))
    RegisterPerson.objects.filter(pk__in=person_ids).only("pk").delete()
    matches.follow(patient_ids)


@transaction.atomic
def correct(actor: Actor, person: RegisterPerson, edits: Values) -> None:
    """A blank erases. No list brings back a value that was replaced here."""
    if not lock([person.pk]):
        raise Problem(_("This person is no longer on the register."))
    holders = stored.people(national_id=resident_id_in(edits) or "-")
    if any(each.clinic_id == person.clinic_id and each.id != person.pk for each in holders):
        raise Problem(_("Someone else on the register has this resident ID."), "national_id")
    today = person.clinic.today()
    Mention.objects.create(person=person, data=stored.as_data(edits), on=today, fingerprint=0)
    describe_again([person.pk])
    audit(actor.user_id, Action.CHANGE, [(person.clinic_id, person.pk)])


@transaction.atomic
def remove(actor: Actor, person: RegisterPerson) -> None:
    """Someone who should not be on it. Another list can add them again."""
    delete([person.pk])
    audit(actor.user_id, Action.CHANGE, [(person.clinic_id, person.pk)])


@transaction.atomic
def erase(actor: Actor, person: RegisterPerson) -> None:
    """From every clinic's register. No list adds them again."""
    number = resident_id_in({"national_id": person.national_id or ""})
    others = [each.id for each in stored.people(national_id=number or "-")]
    Copies(PatientRecord(person.clinic, values_for_screening(person), person.pk)).forget()
    audit(actor.user_id, Action.ERASE, _erase({person.pk, *others}))


def forget_patient(patient: PatientRecord, **_signal: Any) -> None:
    erased.remember(patient.clinic.pk, [Details.of(patient.details, patient.clinic.today())])
    theirs = Match.objects.filter(patient_id=patient.key[1]).values_list("person", flat=True)
    _erase(set(theirs))
    _forget_uploads([patient.details.get("name", "")])


def _erase(person_ids: set[int]) -> list[tuple[int, int]]:
    people, said = list(stored.people(id__in=lock(person_ids))), stored.said_of(person_ids)
    for id, clinic_id, details in people:
        listed = (Details.of(each.values, each.on) for each in said[id])
        erased.remember(clinic_id, [details, *listed])
        erased_keys.remember_ids(clinic_id, [number_of(id)])
    people_erased.send(RegisterPerson, person_ids=person_ids)
    RegisterPerson.objects.filter(pk__in=person_ids).delete()
    _forget_uploads([each.details.name for each in people])
    return [(each.clinic_id, each.id) for each in people]


def _forget_uploads(names: list[str]) -> None:
    """A file that waits cannot be edited. It leaves the person out when it is stored."""
    for name in filter(None, names):
        RegisterList.objects.filter(source__icontains=name).update(source="…")
        Upload.objects.filter(source__icontains=name).update(source="…")
        previews = Upload.objects.values_list("pk", "preview")
        quoting = [pk for pk, preview in previews if name in str(preview)]
        Upload.objects.filter(pk__in=quoting).update(preview={})

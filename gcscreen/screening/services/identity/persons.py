"""Keeping a person's records in step. Every save ends here, and most find nothing to do.

A save holds its own patients' locks, so waiting for another record of the person could deadlock.
It updates the records that are free. After its commit it looks again, and then it can wait. That
look also finds a registration that another clinic made at the same moment.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from django.db import connection, transaction
from django.dispatch import Signal
from more_itertools import chunked

from gcscreen.audit.models import Action
from gcscreen.clinics.models import recall_months
from gcscreen.core.rows import Rows, put
from gcscreen.patients.models import Patient
from gcscreen.screening.counts import tally
from gcscreen.screening.domain.crossing import share
from gcscreen.screening.domain.entries.links import Elsewhere, Link
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.domain.persons import persons_among
from gcscreen.screening.models import Entry, LinkedPatient
from gcscreen.screening.queries import persons
from gcscreen.screening.services.storage import store

AT_A_TIME = 500
# Sent in a save's transaction with `patient_ids`, removed ones included, once all is written.
patients_saved = Signal()


@dataclass
class Saved:
    """The IDs of saved patients, and of those among them who may have another record."""

    ids: list[int] = field(default_factory=list)
    with_national_id: list[int] = field(default_factory=list)
    with_links: list[int] = field(default_factory=list)

    @classmethod
    def among(cls, patients: list[PatientRecord]) -> "Saved":
        return cls(
            [each.key[1] for each in patients],
            [each.key[1] for each in patients if "national_id" in each.details],
            [each.key[1] for each in patients if each.entries and _has_links(each)],
        )

    def extend(self, other: "Saved") -> None:
        self.ids += other.ids
        self.with_national_id += other.with_national_id
        self.with_links += other.with_links

    def tell_other_records(self) -> None:
        """Call it in the save's transaction, once the rows are written."""
        for ids in _batches(self._linked()):
            _Update(ids, wait=False).store()
        if connection.features.has_select_for_update and (self.with_national_id or self.with_links):
            transaction.on_commit(self._look_again, robust=True)
        if self.ids:
            patients_saved.send(Saved, patient_ids=self.ids)

    def _look_again(self) -> None:
        for ids in _batches(self._linked()):
            while ids:
                with transaction.atomic():
                    update = _Update(ids, wait=True)
                    update.store()
                ids = set() if update.is_whole else update.ids

    def _linked(self) -> set[int]:
        return persons.sharing_an_id(self.with_national_id).union(self.with_links)


def recount(mend: bool) -> int:
    """How many patients differed from what their person's records say. It leaves the counts."""
    differing = 0
    for ids in _batches(persons.possibly_linked()):
        with transaction.atomic():
            update = _Update(ids, wait=True)
            differing += len(update.moved.keys() | {each.id for each in update.changed})
            if mend:
                update.store_rows()
    return differing


def _has_links(patient: PatientRecord) -> bool:
    return any(isinstance(entry.content, Link | Elsewhere) for entry in patient.entries)


def _batches(patient_ids: Collection[int]) -> Iterator[set[int]]:
    """No batch splits a person."""
    done: set[int] = set()
    for some in chunked((id for id in sorted(patient_ids) if id not in done), AT_A_TIME):
        ids = persons.related(some)
        done |= ids
        yield ids


class _Update:
    """Some related records, worked out together. It changes only those that it could lock."""

    def __init__(self, ids: set[int], wait: bool) -> None:
        self.ids, busy = ids, set[int]()
        if connection.features.has_select_for_update:
            found = Patient.objects.filter(id__in=ids).order_by("id").values_list("id", flat=True)
            locked = set(found.select_for_update(no_key=True, skip_locked=not wait))
            # Someone may have joined the person before the locks were taken.
            self.ids = persons.related(ids)
            busy = set(
                Patient.objects.filter(id__in=self.ids - locked).values_list("id", flat=True)
            )
        self.is_whole = not busy
        patients, months = store.load(self.ids), recall_months()
        stored = {patient: _entry_ids(patient) for patient in patients}
        now: dict[int, int] = {}
        for person in persons_among(patients):
            share(person, months)
            if len(person) > 1:
                now |= {patient.key[1]: person[0].key[1] for patient in person}
        self.changed = [
            each for each in patients if each.id not in busy and _entry_ids(each) != stored[each]
        ]
        self._dropped = [id for each in self.changed for id in stored[each] - _entry_ids(each)]
        before = dict(LinkedPatient.objects.filter(id__in=self.ids).values_list("id", "person_id"))
        # Each patient's new person, or None for one who is now alone.
        self.moved = {id: now.get(id) for id in self.ids - busy if now.get(id) != before.get(id)}

    def store(self) -> None:
        if self.changed or self.moved:
            tally.fold_in(self.store_rows().rows())

    def store_rows(self) -> tally.Movements:
        LinkedPatient.objects.filter(id__in=self.moved).delete()
        linked = [each for each in self.moved.items() if each[1]]
        put(Rows(LinkedPatient, ("id", "person_id"), linked))
        Entry.objects.filter(id__in=filter(None, self._dropped)).delete()
        # With no user: who saved at one clinic is no business of the other.
        writes = store.writes(self.changed, None, Action.LINK)
        for rows in writes.tables:
            put(rows)
        return writes.movements


def _entry_ids(patient: PatientRecord) -> set[int | None]:
    return {entry.id for _screening, entries in patient.logs() for entry in entries}

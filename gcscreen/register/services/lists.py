"""Storing a list of people, and taking one back.

Both take a short transaction for each few thousand people, so that nobody waits. If one is cut
short, running it again finishes the job. The caller has checked that the actor may.
"""

from collections import Counter
from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import date

from django.db import transaction
from more_itertools import chunked

from gcscreen.clinics.access import Actor
from gcscreen.clinics.services import change_settings
from gcscreen.core.locks import exclusively
from gcscreen.core.rows import Rows, put, reserve_ids
from gcscreen.patients.models import Patient, RegisterPerson
from gcscreen.register.domain.details import Said, details_from
from gcscreen.register.models import Mention, RegisterList
from gcscreen.register.services import matches, people, stored
from gcscreen.register.services.placing import ListRow, Placing
from gcscreen.register.services.stored import AT_A_TIME, Person
from gcscreen.screening.services.bulk import Progress

_MENTION = ("person_id", "in_list_id", "data", "on", "fingerprint")


def one_at_a_time() -> AbstractContextManager[bool]:
    """Hold it from checking a list until it is stored, or two lists could each add one person."""
    return exclusively("register")


def foresee(placing: Placing, refused: int) -> Counter[str]:
    """How many rows would be `new`, `changed`, `unchanged`, `erased` or `refused`."""
    counts = _left_out(placing, refused)
    for rows in _chunks(placing):
        _changed_by(rows, placing.today, counts)
    return counts


def store(
    actor: Actor,
    placing: Placing,
    source: str,
    refused: int = 0,
    progress: Progress = lambda *_: None,
) -> RegisterList:
    counts, today = _left_out(placing, refused), placing.today
    clinic_ids = {row.clinic_id for row in placing.rows}
    with transaction.atomic():
        in_list = RegisterList.objects.create(source=source[:200], user_id=actor.user_id)
        in_list.clinics.set(clinic_ids)
        for clinic_id in sorted(clinic_ids):
            change_settings(actor, clinic_id, has_register=True)
    # An earlier run may have stored these people, and been stopped before it matched them.
    was_cut_short = RegisterList.objects.filter(is_whole=False).exclude(pk=in_list.pk).exists()
    # It is also the quicker way when the site has fewer patients than the list has rows.
    matches_everyone = (
        was_cut_short or not Patient.objects.all()[max(len(placing.rows) - 1, 0) :].exists()
    )
    patient_ids: set[int] = set()
    for done, rows in enumerate(_chunks(placing)):
        progress(done * AT_A_TIME, len(placing.rows))
        with transaction.atomic():
            rows, changed = _store_rows(rows, today, counts)
            mentions = [(r.person_id, in_list.pk, r.data, today, r.fingerprint) for r in rows]
            put(Rows(Mention, _MENTION, mentions))
        if not matches_everyone:
            patient_ids |= matches.patients_like(changed)
    if matches_everyone:
        matches.recount(mend=True)
    else:
        matches.follow(patient_ids)
    in_list.counts, in_list.is_whole = counts, True
    in_list.save()
    return in_list


def _left_out(placing: Placing, refused: int) -> Counter[str]:
    return Counter(refused=refused, erased=sum(row.is_erased for row in placing.rows))


def _chunks(placing: Placing) -> Iterator[list[ListRow]]:
    return chunked((row for row in placing.rows if not (row.problem or row.is_erased)), AT_A_TIME)


def _store_rows(
    rows: list[ListRow], today: date, counts: Counter[str]
) -> tuple[list[ListRow], list[Person]]:
    known = {(row.repeats or row).person_id for row in rows} - {0}
    gone = known - people.lock(known)  # Someone has erased them since the rows were settled.
    rows = [row for row in rows if (row.repeats or row).person_id not in gone]
    new = [row for row in rows if not (row.person_id or row.repeats)]
    for row, id in zip(new, reserve_ids(Patient, len(new)), strict=True):
        row.person_id = id
    for row in rows:
        row.person_id = (row.repeats or row).person_id
    changed = _changed_by(rows, today, counts)
    stored.put_people(changed)
    return rows, changed


def _changed_by(rows: list[ListRow], today: date, counts: Counter[str]) -> list[Person]:
    """The people as these rows leave them. It counts what each row does."""
    said = stored.said_of({row.person_id for row in rows})
    changed = {}
    for row in rows:
        earlier = said[row.person_id] if row.person_id else []
        before = details_from(earlier) if earlier else None
        earlier.append(Said(stored.as_values(row.data), today))
        details = details_from(earlier)
        if details != before:
            changed[row.person_id] = Person(row.person_id, row.clinic_id, details)
        is_same = details == before or row.repeats
        counts["unchanged" if is_same else "changed" if before else "new"] += 1
    return list(changed.values())


def remove(in_list: RegisterList, progress: Progress = lambda *_: None) -> Counter[str]:
    """Returns how many people were `removed`, or `kept` because staff had marked them.

    Those whom another list names stay too, as the other lists describe them.
    """
    counts: Counter[str] = Counter()
    mentions = Mention.objects.filter(in_list=in_list)
    with one_at_a_time():
        RegisterList.objects.filter(pk=in_list.pk).update(is_whole=False)
        person_ids = sorted(set(mentions.values_list("person", flat=True)))
        for done, some in enumerate(chunked(person_ids, AT_A_TIME)):
            progress(done * AT_A_TIME, len(person_ids))
            with transaction.atomic():
                ids = people.lock(some)
                theirs = Mention.objects.filter(person__in=ids)
                lists = list(theirs.values_list("id", "person", "in_list"))
                listed = {id for _pk, id, other in lists if other not in (None, in_list.pk)}
                marked = RegisterPerson.objects.filter(pk__in=ids - listed).exclude(mark="")
                # Otherwise the next list would have someone invited who has died or declined.
                kept = set(marked.values_list("pk", flat=True))
                own = [(pk, id) for pk, id, other in lists if other == in_list.pk]
                Mention.objects.filter(pk__in=[pk for pk, id in own if id in kept]).update(
                    in_list=None
                )
                Mention.objects.filter(pk__in=[pk for pk, id in own if id in listed]).delete()
                people.delete(ids - listed - kept)
                people.describe_again(listed)
            counts.update(removed=len(ids - listed - kept), kept=len(kept))
        RegisterList.objects.filter(pk=in_list.pk).delete()
    return counts

"""Taking texts for sending, once, and recording what became of them."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from itertools import islice
from operator import itemgetter
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from more_itertools import chunked, map_reduce

from gcscreen.audit.models import AuditEvent
from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.messaging.models import State, Text, TextSettings
from gcscreen.messaging.queries.due import AT_A_TIME, Due, Outbox, not_taken
from gcscreen.patients.models import Patient
from gcscreen.register.models import Way
from gcscreen.register.services.standings import record_invitations
from gcscreen.screening.domain.entries.notices import TextSent, Topic
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.services.submit import editing

UNDONE_KEPT_FOR = timedelta(days=90)


@transaction.atomic
def take(clinic: Clinic, seen: Sequence[Due], **columns: Any) -> list[tuple[Text, Due]]:
    """Those that are still wanted, now that their records are locked, within the daily cap."""
    # With this lock, two senders at one clinic cannot together pass its daily cap.
    TextSettings.objects.select_for_update().get_or_create(clinic=clinic)
    outbox = Outbox(Clinic.objects.get(pk=clinic.pk))
    wanted = still_wanted(outbox, seen, lock=True)
    fresh = not_taken(wanted[each.key] for each in seen if each.key in wanted)[: outbox.left_today]
    columns |= {"clinic": clinic, "at": outbox.now, "on": outbox.today}
    # Another clinic may take the same text for the same number at this moment.
    Text.objects.bulk_create((_row(each, columns) for each in fresh), ignore_conflicts=True)
    return [(text, wanted[text.key]) for text in Text.objects.filter(**columns, key__in=wanted)]


def _row(due: Due, columns: dict[str, Any]) -> Text:
    ids = {name: getattr(due, name) for name in ("patient_id", "screening_id", "invited_id")}
    return Text(key=due.key, topic=due.message.topic, **ids, **columns)


def still_wanted(outbox: Outbox, texts: Sequence[Due | Text], lock: bool = False) -> dict[Any, Due]:
    """By key, as each would be worded now."""
    patient_ids = {each.patient_id for each in texts if each.patient_id}
    invited_ids = {each.invited_id for each in texts if each.invited_id}
    return {each.key: each for each in outbox.wanted(patient_ids, invited_ids, lock)}


def record_sent(actor: Actor, texts: QuerySet[Text]) -> int:
    """Each becomes part of its person's record. Returns how many were not yet marked."""
    ids = texts.order_by("pk").values_list("pk", flat=True)
    return sum(_record_sent(actor, some) for some in chunked(ids, AT_A_TIME))


@transaction.atomic
def _record_sent(actor: Actor, ids: list[int]) -> int:
    rows = Text.objects.filter(pk__in=ids).exclude(state=State.SENT)
    owners = Patient.objects.filter(pk__in=rows.values("patient")).values_list("pk", "merged_into")
    now_at = {id: merged_into or id for id, merged_into in owners}
    # Lock the patients before the texts. An erasure does too, so the two cannot deadlock.
    with editing(actor, set(now_at.values())) as patients:
        sent = list(rows.select_for_update())
        theirs = map_reduce(sent, lambda each: now_at.get(each.patient_id or 0))
        for patient in patients:
            _note(patient, theirs.get(patient.id, ()))
    invited = [(each.on, each.invited_id) for each in sent if each.invited_id]
    for day, some in map_reduce(invited, itemgetter(0), itemgetter(1)).items():
        record_invitations(actor, some, Way.TEXT, day)
    return rows.update(state=State.SENT, is_open=False)


def _note(patient: PatientRecord, texts: Collection[Text]) -> None:
    """A merge may have joined its screening to another."""
    screenings = {each.id: each for each in patient.screenings}
    for text in texts if screenings else ():
        screening = screenings.get(text.screening_id) or patient.screenings[-1]
        screening.entries.add(TextSent(on=max(text.on, screening.date), about=Topic(text.topic)))


@transaction.atomic
def doubt_after_restore() -> int:
    """A backup knows nothing of the texts that went after it, so a person must send those again.

    They are the first that are due, up to the daily cap for each day since. Returns how many.
    """
    now, count = timezone.now(), 0
    backed_up = AuditEvent.objects.order_by("pk").values_list("at", flat=True).last() or now
    for clinic in Clinic.objects.filter(sends_texts=True):
        outbox = Outbox(clinic)
        days = max(0, (outbox.today - clinic.date_at(backed_up)).days) + 1
        columns = {"clinic": clinic, "at": now, "on": outbox.today, "state": State.RESTORED}
        due = list(islice(outbox.due(), days * outbox.settings.daily_cap))
        count += len(Text.objects.bulk_create((_row(each, columns) for each in due), AT_A_TIME))
    return count


def send_again(texts: QuerySet[Text]) -> int:
    """They are due again, if they are still wanted."""
    return texts.update(key=None, is_open=False)


def leave(texts: QuerySet[Text]) -> int:
    return texts.update(is_open=False)


def hand_over_troubles(patients: list[PatientRecord], **kwargs: Any) -> None:
    """A transferred patient's new clinic deals with the texts that failed, or may have."""
    troubles = Text.objects.filter(is_open=True, download=None)
    for clinic, ids in map_reduce(patients, lambda each: each.clinic, lambda each: each.id).items():
        troubles.filter(patient__in=ids).update(clinic=clinic)


def forget_patient(patient: PatientRecord, **kwargs: Any) -> None:
    _forget(Text.objects.filter(patient=patient.id))


def forget_invited(person_ids: Collection[int], **kwargs: Any) -> None:
    _forget(Text.objects.filter(invited__in=person_ids))


def _forget(texts: QuerySet[Text]) -> None:
    """One that is in a saved file stays with no name, so that the page warns of that file."""
    nobody = dict.fromkeys(("key", "patient", "screening_id", "invited"))
    texts.filter(state=State.DOWNLOADED).update(**nobody)
    texts.delete()


def forget_undone(**kwargs: Any) -> None:
    long_ago = timezone.now() - UNDONE_KEPT_FOR
    Text.objects.filter(patient=None, invited=None, at__lt=long_ago).delete()

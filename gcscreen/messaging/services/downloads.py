"""Texts as a file for a bulk-SMS portal. While they are in one, no gateway sends them."""

import csv
import io
from collections.abc import Iterable
from itertools import islice
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import QuerySet

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.messaging.domain.wording import Message
from gcscreen.messaging.models import State, Text
from gcscreen.messaging.queries.due import Outbox
from gcscreen.messaging.queries.taken import downloaded
from gcscreen.messaging.services.taking import still_wanted, take
from scoring.reading.formulas import guard


def start(actor: Actor, clinic: Clinic) -> UUID | None:
    """Set aside what is due, up to the daily cap. None if that is nothing."""
    outbox, token = Outbox(clinic), uuid4()
    due = list(islice(outbox.due(), outbox.left_today))
    taken = take(clinic, due, state=State.SET_ASIDE, download=token, user_id=actor.user_id)
    return token if taken else None


def messages_in(actor: Actor, clinic: Clinic, token: UUID) -> list[Message]:
    """Those no longer wanted leave the download, so that it holds just what the file does."""
    rows = downloaded([clinic]).filter(download=token)
    texts = list(rows.order_by("pk"))
    wanted = still_wanted(Outbox(clinic), texts)
    kept = [each for each in texts if each.key in wanted]
    with transaction.atomic():
        rows.filter(pk__in=[each.pk for each in texts if each.key not in wanted]).delete()
        rows.update(state=State.DOWNLOADED)
        people = ((clinic.pk, each.patient_id or each.invited_id or 0) for each in kept)
        audit(actor.user_id, Action.EXPORT_IDENTIFIED, people)
    return [wanted[each.key].message for each in kept]


def put_back(texts: QuerySet[Text]) -> int:
    """The file was not sent, so they are due again."""
    return texts.delete()[0]


def as_csv(messages: Iterable[Message]) -> bytes:
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(("phone", "kind", "text"))
    writer.writerows((each.for_portal, each.topic, guard(each.text)) for each in messages)
    return file.getvalue().encode("utf-8-sig")

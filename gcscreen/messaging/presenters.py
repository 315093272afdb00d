from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from more_itertools import ilen

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request
from gcscreen.lists.pages import Tab
from gcscreen.lists.tasks import Stage, Task
from gcscreen.messaging.queries.due import Outbox
from gcscreen.messaging.queries.taken import downloaded, troubles
from gcscreen.screening.domain.entries.notices import Topic


def person_url(text: Any) -> str:
    return reverse("screening", args=[text.screening_id]) if text.screening_id else ""


def tabs(request: Request, clinics: Sequence[Clinic]) -> list[Tab]:
    query = {"clinic": codes} if (codes := request.GET.getlist("clinic")) else None
    pages = (
        (_("Due now"), "outbox", None),
        (_("Failed or in doubt"), "failed_texts", troubles(clinics).count()),
        (_("Last 30 days"), "text_history", None),
    )
    return [
        Tab(label, reverse(name, query=query), request.path == reverse(name), size)
        for label, name, size in pages
    ]


def tasks(actor: Actor, clinics: Sequence[Clinic]) -> list[Task]:
    """For Home. Failures and unfinished files stay after texts are turned off."""
    clinics = [each for each in clinics if actor.can(Can.CONTACT, each.pk)]
    found = (
        (_("Send appointment reminders"), _reminders_by_file(clinics), "outbox"),
        (_("Mark downloaded texts as sent"), downloaded(clinics).count(), "outbox"),
        (_("Check texts that were not sent"), troubles(clinics).count(), "failed_texts"),
    )
    return [Task(Stage.BOOK, label, size, reverse(name)) for label, size, name in found if size]


def _reminders_by_file(clinics: Sequence[Clinic]) -> int:
    """Only for one clinic, since it reads tomorrow's patients' records."""
    sending = [each for each in clinics if each.sends_texts]
    if len(sending) != 1 or settings.SMS.get("GATEWAY"):
        return 0
    return ilen(Outbox(sending[0]).due(Topic.REMINDER))

from collections.abc import Sequence
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request
from gcscreen.lists.pages import Tab
from gcscreen.lists.tasks import Stage, Task
from gcscreen.messaging.queries.taken import downloaded, troubles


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
    """For Home. They stay after texts are turned off."""
    clinics = [each for each in clinics if actor.can(Can.CONTACT, each.pk)]
    found = (
        (_("See to texts that were not sent"), troubles(clinics).count(), "failed_texts"),
        (_("Mark downloaded texts as sent"), downloaded(clinics).count(), "outbox"),
    )
    return [Task(Stage.RECALL, label, size, reverse(name)) for label, size, name in found if size]

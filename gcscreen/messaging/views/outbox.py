"""The texts that are due, and sending them by file."""

from itertools import islice
from typing import Any, NamedTuple
from uuid import UUID

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request, own_clinic, requires
from gcscreen.core.downloads import attachment
from gcscreen.lists.columns import Cell, Column
from gcscreen.lists.pages import ListPage
from gcscreen.messaging.gateways import site_gateway
from gcscreen.messaging.gateways.base import Gateway
from gcscreen.messaging.models import State
from gcscreen.messaging.presenters import person_url, tabs
from gcscreen.messaging.queries import taken
from gcscreen.messaging.queries.due import Due, Outbox
from gcscreen.messaging.services import downloads, sending
from gcscreen.messaging.services.taking import record_sent, still_wanted
from scoring.problems import Problem

MOST_SHOWN = 50


class Row(NamedTuple):
    id: int
    clinic_id: int
    patient_id: int | None
    due: Due
    obstacle: str


class DueTexts(ListPage):
    """One clinic's, because they are worked out from its patients' records."""

    needs = Can.CONTACT
    title = _("Text messages")
    columns = (
        Column(
            _("Name"),
            lambda row: Cell(row.due.name, person_url(row.due), notes=[row.due.message.for_portal]),
            style="who",
        ),
        Column(_("Topic"), lambda row: row.due.message.topic.label, style="brief"),
        Column(_("What it says"), lambda row: row.due.message.text, style="wordy"),
        Column(_("Needs a file"), lambda row: row.obstacle),
    )

    def load(self, ids: list[int]) -> list[Any]:
        return [self._rows[id] for id in ids]

    def get(self, request: Request, *args: Any, **kwargs: Any) -> HttpResponse:
        clinic = self._clinic()
        outbox, (gateway, problem) = Outbox(clinic), _gateway()
        due = list(islice(outbox.due(), max(outbox.left_today, MOST_SHOWN) + 1))
        self._rows = [
            Row(
                at,
                clinic.pk,
                each.patient_id or each.invited_id,
                each,
                gateway.obstacle(each.message) if gateway else "",
            )
            for at, each in enumerate(due[:MOST_SHOWN])
        ]
        context = {
            "view": self,
            "clinic": clinic,
            "clinics": [each for each in request.actor.clinics(Can.CONTACT) if each.sends_texts],
            "tabs": tabs(request, self.clinics),
            "table": self.table(range(len(self._rows)), is_plain=True),
            "size": min(len(due), outbox.left_today),
            "is_capped": len(due) > outbox.left_today,
            "is_cut": len(due) > MOST_SHOWN,
            "outbox": outbox,
            "downloads": [(each, _unwanted(outbox, each)) for each in taken.downloads(clinic)],
            "gateway": gateway,
            "gateway_problem": problem,
            "resting_until": gateway and sending.resting_until(),
            "daytime": sending.DAYTIME,
            "is_daytime": sending.is_daytime(outbox.now),
            "may_manage": request.actor.can(Can.MANAGE, clinic.pk),
        }
        return render(request, "messaging/outbox.html", context)

    def _clinic(self) -> Clinic:
        """The one with a file to finish, or else where the user works, if that one sends texts."""
        open_at = set(taken.downloaded(self.clinics).values_list("clinic", flat=True).distinct())
        return min(
            self.clinics,
            key=lambda each: (
                not (each.sends_texts or each.pk in open_at),
                each != self.request.clinic,
                each.pk not in open_at,
            ),
        )


def _gateway() -> tuple[Gateway | None, str]:
    try:
        return site_gateway(), ""
    except Problem as problem:
        return None, str(problem)


def _unwanted(outbox: Outbox, download: taken.Download) -> int:
    """How many texts in a saved file should no longer be sent."""
    rows = taken.downloaded([outbox.clinic]).filter(download=download.token)
    texts = list(rows.filter(state=State.DOWNLOADED))
    wanted = still_wanted(outbox, texts)
    return sum(each.key not in wanted for each in texts)


def _to_outbox(clinic: Clinic) -> HttpResponse:
    return redirect(reverse("outbox", query={"clinic": clinic.code}))


@require_POST
@requires(Can.CONTACT)
def start_download(request: Request, pk: int) -> HttpResponse:
    clinic = own_clinic(request, pk, Can.CONTACT)
    if not (downloads.start(request.actor, clinic) or taken.downloaded([clinic]).exists()):
        messages.warning(request, gettext("No text is due now."))
    return _to_outbox(clinic)


@require_POST
@requires(Can.CONTACT)
def finish_download(request: Request, pk: int, token: UUID) -> HttpResponse:
    clinic, action = own_clinic(request, pk, Can.CONTACT), request.POST.get("action")
    texts = taken.downloaded([clinic]).filter(download=token)
    if not texts.exists():
        messages.warning(request, gettext("That file has been dealt with already."))
    elif action == "save":
        if found := downloads.messages_in(request.actor, clinic, token):
            name = f"texts-{clinic.today()}-{token.hex[:4]}.csv"
            return attachment(name, downloads.as_csv(found))
        messages.warning(request, gettext("None of those texts is still wanted."))
    elif action == "sent" and texts.filter(state=State.SET_ASIDE).exists():
        messages.warning(request, gettext("Save the file and send it first."))
    elif action == "sent":
        count = record_sent(request.actor, texts)
        messages.success(request, gettext("Marked as sent: %(count)d.") % {"count": count})
    elif action == "put_back":
        count = downloads.put_back(texts)
        messages.success(request, gettext("Put back: %(count)d.") % {"count": count})
    return _to_outbox(clinic)

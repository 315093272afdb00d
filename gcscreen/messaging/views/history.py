"""Texts that were taken for sending, and what a person does about those that failed."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.lists.actions import chosen, list_url
from gcscreen.lists.columns import BulkAction, Cell, Column
from gcscreen.lists.filters import OneOf
from gcscreen.lists.pages import ListPage, Tab
from gcscreen.messaging.models import IN_DOUBT, State, Text
from gcscreen.messaging.presenters import person_url, tabs
from gcscreen.messaging.queries.taken import about_people_at, troubles
from gcscreen.messaging.services import taking
from gcscreen.screening.domain.entries.notices import Topic
from gcscreen.screening.models import Screening

SHOWN_FOR = timedelta(days=30)


def _outcome(text: Text) -> Cell:
    tag = "" if text.state == State.SENT or text.download else "medium"
    again = "" if text.key else gettext("A person asked to send it again")
    return Cell(State(text.state).label, tag=tag, notes=[text.code, again])


class TextList(ListPage):
    needs = Can.CONTACT
    title = _("Text messages")
    columns = (
        Column(
            _("Name"), lambda text: Cell(text.person.name or "–", person_url(text)), style="who"
        ),
        Column(_("Phone"), lambda text: Cell.phone(text.person.phone), style="brief"),
        Column(_("Topic"), lambda text: Topic(text.topic).label, ["topic"], is_anonymous=True),
        Column(
            _("When"),
            lambda text: date_format(timezone.localtime(text.at), "DATETIME_FORMAT"),
            ["at"],
            "brief",
            is_anonymous=True,
        ),
        Column(_("Outcome"), _outcome, ["state"], is_anonymous=True),
    )
    order = ("-at",)
    filters = (OneOf("topic", _("Topic"), "topic", dict(Topic.choices)),)

    def load(self, ids: list[int]) -> list[Any]:
        """A row shows its person as they are now, after any merge, move or transfer."""
        own = Screening.objects.filter(pk=OuterRef("screening_id"), patient=OuterRef("patient"))
        found = Text.objects.select_related("patient__merged_into", "invited")
        texts: dict[int, Any] = found.annotate(has_screening=Exists(own)).in_bulk(ids)
        for text in texts.values():
            text.person = text.invited or text.patient.merged_into or text.patient
            text.clinic_id, text.patient_id = text.person.clinic_id, text.person.pk
            text.screening_id = text.screening_id if text.has_screening else None
        return [texts[id] for id in ids if id in texts]

    def get_tabs(self) -> list[Tab]:
        return tabs(self.request, self.clinics)


class History(TextList):
    purpose = _("A text counts as sent when a gateway or a portal has taken it.")
    when_empty = _("No text in the last 30 days")

    def queryset(self) -> QuerySet[Text]:
        since = timezone.localdate() - SHOWN_FOR
        return about_people_at(self.clinics).filter(on__gte=since)


class Failures(TextList):
    purpose = _(
        "None of these is sent again unless you ask. Where it is not known, look in the "
        "provider's own log first, or the patient may get it twice."
    )
    when_empty = _("No text has failed")
    bulk_actions = (
        BulkAction(_("Send again"), "send_texts_again", Can.CONTACT),
        BulkAction(_("It was sent"), "confirm_texts", Can.CONTACT, lambda t: t.state in IN_DOUBT),
        BulkAction(_("Do not send"), "leave_texts", Can.CONTACT),
    )

    def queryset(self) -> QuerySet[Text]:
        return troubles(self.clinics)


def _on_ticked(act: Callable[[Request, QuerySet[Text]], int], done: Any) -> Any:
    @require_POST
    @requires(Can.CONTACT)
    def view(request: Request) -> HttpResponse:
        texts = troubles(request.actor.clinics(Can.CONTACT)).filter(pk__in=chosen(request))
        messages.success(request, done % {"count": act(request, texts)})
        return redirect(list_url(request, reverse("failed_texts")))

    return view


send_again = _on_ticked(
    lambda request, texts: taking.send_again(texts), _("Due again, if still wanted: %(count)d.")
)
confirm = _on_ticked(
    lambda request, texts: taking.record_sent(request.actor, texts.filter(state__in=IN_DOUBT)),
    _("Marked as sent: %(count)d."),
)
leave = _on_ticked(lambda request, texts: taking.leave(texts), _("Left unsent: %(count)d."))

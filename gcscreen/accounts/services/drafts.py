"""Answers that were unsaved at a time-out, kept on the server for the person who typed them."""

from datetime import timedelta
from typing import Any

import orjson
from django.core import signing
from django.db.models import QuerySet
from django.utils import timezone

from gcscreen.accounts.models import Draft
from gcscreen.clinics.models import Staff, people
from gcscreen.core.ids import is_id

KEPT_FOR = timedelta(days=1)
# A computer may sleep over a long weekend with a page open.
TICKET_LASTS = timedelta(days=4)
MOST_EACH = 20
MOST_BYTES = 200_000

Forms = dict[str, dict[str, list[str]]]


def waiting_for(staff_id: int | None) -> QuerySet[Draft]:
    recent = Draft.objects.filter(staff=staff_id, at__gt=timezone.now() - KEPT_FOR)
    return recent.order_by("-pk")


def ticket(staff: Staff) -> str:
    """Lets a page send its unsaved answers after its session has ended. It opens nothing."""
    return signing.dumps(staff.pk, salt="draft")


def holder_of(ticket: str) -> int:
    return signing.loads(ticket, salt="draft", max_age=TICKET_LASTS)


def keep(staff_id: int, path: str, forms: Forms, was_sent: bool) -> bool:
    text = orjson.dumps(forms)
    # PostgreSQL cannot store a null character in JSON.
    if len(text) + len(path) > MOST_BYTES or rb"\u0000" in text:
        return False
    if not people().filter(pk=staff_id, is_active=True).exists():
        return False
    kept = list(waiting_for(staff_id))
    if not any((draft.path, draft.forms) == (path, forms) for draft in kept):
        Draft.objects.create(staff_id=staff_id, path=path, forms=forms, was_sent=was_sent)
        Draft.objects.filter(pk__in=[draft.pk for draft in kept[MOST_EACH - 1 :]]).delete()
    return True


def keep_sent_form(request: Any) -> None:
    """Keep a form that was sent from a lapsed session, unless it is about access or passwords."""
    staff_id, match = request.session.get("lapsed"), request.resolver_match
    is_work = match.url_name not in {"search", "choose_clinic"}
    is_access = match.func.__module__.startswith(("gcscreen.accounts.", "gcscreen.api."))
    fields = {name: sent for name, sent in request.POST.lists() if name != "csrfmiddlewaretoken"}
    if staff_id and fields and is_work and not is_access and not request.FILES:
        keep(staff_id, request.get_full_path(), {"": fields}, was_sent=True)


def forget_if_resent(request: Any) -> None:
    resent = request.GET.get("resent_draft", "")
    if request.method == "POST" and is_id(resent) and request.user.is_authenticated:
        waiting_for(request.user.pk).filter(pk=resent).delete()


def forget_old(**_: object) -> None:
    Draft.objects.filter(at__lt=timezone.now() - KEPT_FOR).delete()

"""A clinic's lasting code: its poster, the page that it opens, and the answers that wait."""

from datetime import timedelta
from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.formats import date_format
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from gcscreen.accounts import rates
from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.core.models import Submission
from gcscreen.lists.actions import chosen, list_url
from gcscreen.lists.columns import BulkAction, Cell, Column, RowAction
from gcscreen.lists.pages import ListPage
from gcscreen.screening.forms.questionnaires import QueueForm
from gcscreen.screening.models import Questionnaire, QueueCode
from gcscreen.screening.queries.questionnaires import answered, waiting
from gcscreen.screening.services import questionnaires
from gcscreen.screening.views.base import clinic_of_form
from gcscreen.screening.views.questionnaires import REQUESTS_A_MINUTE, qr_code
from scoring.fields import FIELDS
from scoring.problems import Problem

# From one address. A queue of 300 may share the clinic's, and all scan the code at once.
PAGES_A_MINUTE = 1500
ANSWERS_AN_HOUR = 1000
_MINUTE, _HOUR = timedelta(minutes=1), timedelta(hours=1)
_PAGE = "screening/questionnaire.html"


@requires(Can.REGISTER)
def show_code(request: Request) -> HttpResponse:
    clinic = clinic_of_form(request, Can.REGISTER)
    if request.method == "POST":
        if "revoke" in request.POST:
            questionnaires.revoke_code(clinic, request.POST["revoke"].replace("\0", ""))
            messages.success(request, _("The code no longer works. Answers that have come stay."))
        else:
            questionnaires.make_code(clinic)
        return redirect("queue_code")
    context: dict[str, Any] = {"clinic": clinic, "waiting": waiting([clinic]).count()}
    if code := QueueCode.objects.filter(clinic=clinic).first():
        address = request.build_absolute_uri(reverse("join_queue", args=[code.token]))
        context |= {"token": code.token, "address": address, "code": qr_code(address)}
    return render(request, "screening/queue_code.html", context)


@login_not_required
def answer(request: HttpRequest, token: str) -> HttpResponse:
    """Whatever is typed, the reply is the same, so that it tells nobody who is a patient."""
    code = QueueCode.objects.select_related("clinic").filter(token=token).first()
    # Each code has its own count, so that guessing at codes cannot shut out a queue.
    caller = f"queue:{code.token if code else ''}:{request.META.get('REMOTE_ADDR')}"
    limit = PAGES_A_MINUTE if code else REQUESTS_A_MINUTE
    if seconds := rates.seconds_to_wait(caller, limit, _MINUTE):
        return rates.too_many_requests(request, seconds)
    if not code:
        return render(request, _PAGE, {"is_spent": True}, status=410)
    clinic = code.clinic
    form = QueueForm(request.POST or None, today=clinic.today(), rule=clinic.scoring_rule)
    if not form.is_valid():
        return render(request, _PAGE, {"form": form})
    try:
        if rates.seconds_to_wait(f"answers:{caller}", ANSWERS_AN_HOUR, _HOUR):
            raise Problem(
                gettext("No more answers can be taken now. A nurse will ask you the questions.")
            )
        with transaction.atomic():
            # A phone that shows this page again sends it again, perhaps after it was confirmed.
            sent = salted_hmac("queue", repr((token, *request.POST.lists())), algorithm="sha256")
            if Submission.objects.get_or_create(pk=sent.hexdigest())[1]:
                questionnaires.join_queue(clinic, form.values | {"language": get_language() or ""})
    except Problem as problem:
        form.add_error(None, str(problem))
        return render(request, _PAGE, {"form": form}, status=429)
    return render(request, _PAGE, {"is_urgent": form.is_urgent, "is_lasting": True})


def _answer(name: str) -> Column:
    field = FIELDS[name]
    return Column(field.label, lambda row: field.kind.show(row.answers.get(name, "")))


def _who(row: Any) -> Cell:
    notes = [Cell(gettext("Urgent"), tag="urgent")] if row.is_urgent else []
    if row.awaits_clinician:
        notes.append(Cell(gettext("Discarded, but a clinician must see them.")))
    url = reverse("confirm_questionnaire", args=[row.pk])
    return Cell(row.answers.get("name"), url, notes=notes)


def _sent(row: Any) -> str:
    return date_format(timezone.localtime(row.answered_at), "DATETIME_FORMAT")


class Answers(ListPage):
    template_name = "screening/queue.html"
    needs = Can.REGISTER
    title = _("Answers to confirm")
    purpose: Any = _("They count only once you have gone through them with the patient, and saved.")
    page_size = 100
    columns = (
        Column(FIELDS["name"].label, _who, style="who"),
        *map(_answer, ("sex", "birth_date")),
        Column(FIELDS["phone"].label, lambda row: Cell.phone(row.answers.get("phone", ""))),
        _answer("symptoms"),
        Column(_("When"), _sent, style="brief"),
        Column(_("Reason"), lambda row: row.discard_reason),
    )
    row_actions = (
        RowAction(
            _("Go through them"),
            "confirm_questionnaire",
            Can.REGISTER,
            lambda row: not row.is_set_aside,
        ),
        RowAction(
            _("Bring back"),
            "restore_questionnaire",
            Can.REGISTER,
            lambda row: row.is_set_aside,
            kind="post",
        ),
    )
    bulk_actions = (
        BulkAction(
            _("Discard: they did not come"),
            "discard_from_queue",
            Can.REGISTER,
            lambda row: not (row.is_urgent or row.discarded_at),
        ),
    )

    def queryset(self) -> QuerySet[Questionnaire]:
        if not self.chosen("discarded"):
            return waiting(self.clinics)
        self.title, self.purpose = _("Discarded answers"), ""
        return answered(self.clinics).filter(discarded_at__isnull=False, awaits_clinician=False)

    def ids(self) -> list[int]:
        rows = self.queryset().order_by("answered_at")
        return [row.pk for row in sorted(rows, key=lambda row: not row.is_urgent)]


@require_POST
@requires(Can.REGISTER)
def discard_ticked(request: Request) -> HttpResponse:
    """An alarm symptom is never discarded among others."""
    ticked = waiting(request.actor.clinics(Can.REGISTER)).filter(pk__in=chosen(request))
    calm = [each for each in ticked if not each.is_urgent]
    with transaction.atomic():
        for each in calm:
            questionnaires.discard(request.actor, each, gettext("Did not come"))
    messages.success(request, gettext("Discarded: %(count)d.") % {"count": len(calm)})
    return redirect(list_url(request, reverse("queue")))

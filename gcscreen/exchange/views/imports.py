from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.decorators import method_decorator
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.core.pages import FormPage
from gcscreen.exchange import batches, habits, retention, tasks, undoing
from gcscreen.exchange.forms import MappingForm, UploadForm
from gcscreen.exchange.models import DRAFTS, Batch, State, Upload
from gcscreen.exchange.wording import STATUSES
from scoring.problems import Problem

MAX_DRAFTS = 20
SHOWN_ROWS = 20


@method_decorator(requires(Can.IMPORT), "dispatch")
class Imports(FormPage):
    request: Request
    template_name = "exchange/imports.html"
    form_class = UploadForm
    title = _("Import")

    def get_form_kwargs(self) -> dict[str, Any]:
        initial = {"clinic": self.request.clinic and self.request.clinic.code}
        clinics = self.request.actor.clinics(Can.IMPORT)
        return super().get_form_kwargs() | {"clinics": clinics, "initial": initial}

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        is_file = "messages" not in self.request.GET
        found = Batch.seen_by(self.request.actor).filter(is_file=is_file)
        pages = Paginator(found.select_related("user", "clinic", "job"), SHOWN_ROWS)
        return super().get_context_data(
            **context,
            page=pages.get_page(self.request.GET.get("page")),
            is_file=is_file,
            may_register=self.request.actor.can_anywhere(Can.REGISTER),
        )

    def save(self, form: UploadForm) -> str:
        user_id, file = self.request.actor.user_id, form.cleaned_data["file"]
        if Batch.objects.filter(user=user_id, state__in=DRAFTS).count() >= MAX_DRAFTS:
            raise Problem(_("Import or discard some of your earlier uploads first."))
        batch = Batch(user_id=user_id, source=file.name[:200], clinic=form.cleaned_data["clinic"])
        if batch.clinic:
            habits.recall(batch)
        tasks.start(tasks.check, batch, user_id, State.CHECKING)
        Upload.objects.create(batch=batch, content=file.read())
        return batch.get_absolute_url()


@requires(Can.IMPORT)
def detail(request: Request, pk: int) -> HttpResponse:
    batch = get_object_or_404(Batch.seen_by(request.actor), pk=pk)
    counted = [(status, label, batch.counts.get(status, 0)) for status, label in STATUSES.items()]
    groups = [
        (status, label, count, rows)
        for status, label, count in reversed(counted)
        if (rows := batches.seen(request.actor, batch.rows.filter(status=status)[:SHOWN_ROWS]))
    ]
    context = {
        "batch": batch,
        "counted": counted,
        "groups": groups,
        "urgent": batch.rows.filter(is_urgent=True, status__in=("refused", "waiting")).count(),
        "has_changes": batches.has_changes(batch),
        "may_undo": undoing.may_undo(request.actor, batch),
        **_repeating(request.actor, batch),
        "form": MappingForm(batch) if batch.state in DRAFTS else None,
    }
    return render(request, "exchange/import.html", context)


def _repeating(actor: Actor, batch: Batch) -> dict[str, Any]:
    """Another import's name is shown only to someone who may open it."""
    if batch.state in DRAFTS or batch.is_busy:
        return {}
    ids = undoing.repeating(batch).values("pk")
    shown = list(Batch.seen_by(actor).filter(pk__in=ids).order_by("at")[:SHOWN_ROWS])
    return {"repeating": shown, "more_repeating": ids.count() - len(shown)}


@require_POST
@requires(Can.IMPORT)
@transaction.atomic
def act(request: Request, pk: int) -> HttpResponse:
    """A button on an import's page. It counts only for the job whose outcome that page showed."""
    get_object_or_404(Batch.seen_by(request.actor), pk=pk)
    batch, user_id = Batch.objects.select_for_update().get(pk=pk), request.actor.user_id
    action = request.POST.get("action")
    if batch.is_busy or request.POST.get("seen") != batch.version:
        return redirect(batch)
    if batch.state not in DRAFTS:
        if not undoing.may_undo(request.actor, batch):
            raise PermissionDenied
        if action == "undo" and batch.state != State.UNDONE:
            tasks.start(tasks.undo, batch, user_id, State.UNDOING)
    elif action == "discard":
        retention.discard(Batch.objects.filter(pk=pk))
        messages.success(request, _("The upload was discarded."))
        return redirect("imports")
    elif (form := MappingForm(batch, request.POST)).is_valid():
        # A mapping that was changed must be previewed, whichever button was pressed.
        if action == "confirm" and batch.can_be_confirmed and form.answers() == batch.answers:
            tasks.start(tasks.store, batch, user_id, State.IMPORTING)
        else:
            batch.answers = form.answers()
            tasks.start(tasks.check, batch, user_id, State.CHECKING)
    return redirect(batch)

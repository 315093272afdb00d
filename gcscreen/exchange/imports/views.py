from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from more_itertools import flatten

from gcscreen.clinics.access import Can
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request, requires
from gcscreen.exchange.imports import preview, remembered, retention, services, tasks, undo
from gcscreen.exchange.imports.forms import MappingForm, UploadForm
from gcscreen.exchange.imports.wording import STATUSES
from gcscreen.exchange.models import DRAFTS, Import, State, Upload
from scoring.problems import Problem

MAX_DRAFTS = 20
SHOWN_ROWS = 20
EVERY_ROW_BY = 100


class Imports(GuardedForm):
    needs = Can.IMPORT
    template_name = "exchange/imports.html"
    form_class = UploadForm
    title = _("Import")

    def get_form_kwargs(self) -> dict[str, Any]:
        # A laboratory's file is usually for all of its clinics.
        is_own = self.request.clinic and self.request.actor.can_anywhere(Can.REGISTER)
        initial = {"clinic": self.request.clinic.code if is_own else ""}
        clinics = self.request.actor.clinics(Can.IMPORT)
        return super().get_form_kwargs() | {"clinics": clinics, "initial": initial}

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        is_file = "messages" not in self.request.GET
        found = Import.seen_by(self.request.actor).filter(is_file=is_file)
        pages = Paginator(found.select_related("user", "clinic", "job"), SHOWN_ROWS)
        return super().get_context_data(
            **context,
            page=pages.get_page(self.request.GET.get("page")),
            is_file=is_file,
            may_register=self.request.actor.can_anywhere(Can.REGISTER),
        )

    def save(self, form: UploadForm) -> str:
        user_id, file = self.request.actor.user_id, form.cleaned_data["file"]
        if Import.objects.filter(user=user_id, state__in=DRAFTS).count() >= MAX_DRAFTS:
            raise Problem(_("Import or discard some of your earlier uploads first."))
        import_ = Import(
            user_id=user_id, source=file.name[:200], clinic=form.cleaned_data["clinic"]
        )
        if import_.clinic:
            remembered.recall(import_)
        tasks.start(tasks.check, import_, user_id, State.CHECKING)
        # It may be a file that an erasure deleted, and then it still leaves that person out.
        emptied = Upload.objects.filter(for_import__user=user_id, content=b"")
        erased = list(flatten(emptied.values_list("erased", flat=True)))
        Upload.objects.create(for_import=import_, content=file.read(), erased=erased)
        return import_.get_absolute_url()


@requires(Can.IMPORT)
def detail(request: Request, pk: int) -> HttpResponse:
    # One query, so that the import's state and its job's state are from the same moment.
    import_ = get_object_or_404(Import.seen_by(request.actor).select_related("job"), pk=pk)
    context: dict[str, Any] = {
        "import_": import_,
        "counted": [(code, label, import_.counts.get(code, 0)) for code, label in STATUSES.items()],
        "urgent": import_.rows.filter(is_urgent=True, status__in=("refused", "waiting")).count(),
        "has_changes": services.has_changes(import_),
        "may_undo": undo.may_undo(request.actor, import_),
    }
    if not import_.is_busy:
        context["form"] = MappingForm(import_) if import_.state in DRAFTS else None
        context |= _rows(request, import_)
        if context["form"]:
            services.seen(request.actor, (row for row, _field in context["form"].held))
    return render(request, "exchange/import.html", context)


def _rows(request: Request, import_: Import) -> dict[str, Any]:
    if "page" not in request.GET:
        groups = preview.groups(request.actor, import_)
        return {"groups": groups, "has_more": any(each.total > len(each.rows) for each in groups)}
    page = Paginator(import_.rows.all(), EVERY_ROW_BY).get_page(request.GET["page"])
    rows = preview.shown(request.actor, import_, page)
    return {"groups": [preview.Group("all", _("Every row"), len(rows), rows)], "page": page}


@require_POST
@requires(Can.IMPORT)
@transaction.atomic
def act(request: Request, pk: int) -> HttpResponse:
    """A button on an import's page. It counts only for the job whose outcome that page showed."""
    get_object_or_404(Import.seen_by(request.actor), pk=pk)
    import_, user_id = Import.objects.select_for_update().get(pk=pk), request.actor.user_id
    action = request.POST.get("action")
    if import_.is_busy or request.POST.get("seen") != import_.version:
        return redirect(import_)
    if import_.state not in DRAFTS:
        if not undo.may_undo(request.actor, import_):
            raise PermissionDenied
        if action == "undo" and import_.state != State.UNDONE:
            try:
                undo.check_nothing_is_lost(import_)
                tasks.start(tasks.undo, import_, user_id, State.UNDOING)
            except Problem as problem:
                messages.error(request, str(problem))
    elif action == "discard":
        retention.discard(Import.objects.filter(pk=pk))
        messages.success(request, _("The upload was discarded."))
        return redirect("imports")
    elif not (form := MappingForm(import_, request.POST)).is_valid():
        for errors in form.errors.values():
            messages.error(request, str(errors[0]))
    else:
        return _go_on(import_, form.answers(), action, user_id)
    return redirect(import_)


def _go_on(
    import_: Import, answers: dict[str, str], action: str | None, user_id: int | None
) -> HttpResponse:
    """An answer that was changed must be previewed, whichever button was pressed."""
    url = import_.get_absolute_url()
    if action == "all":
        url += "?page=1"
        if import_.rows.count() < sum(import_.counts.values()):
            answers["rows"] = "all"
    is_previewed = answers == import_.answers
    if action == "confirm" and import_.can_be_confirmed and is_previewed:
        tasks.start(tasks.store, import_, user_id, State.IMPORTING)
    elif not (action == "all" and is_previewed):
        import_.answers = answers
        tasks.start(tasks.check, import_, user_id, State.CHECKING)
    return redirect(url)

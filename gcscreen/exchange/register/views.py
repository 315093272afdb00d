"""Sending a list on the web, looking at it before it is stored, and removing it."""

from functools import cached_property
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request, own_clinic, requires
from gcscreen.exchange.register import tasks, wording
from gcscreen.exchange.register.forms import AnswersForm, ListForm
from gcscreen.jobs.models import Job
from gcscreen.jobs.queue import enqueue
from gcscreen.register.models import RegisterList, Upload
from gcscreen.register.services import uploads

PAGE_SIZE = 25


def _lists_of(actor: Actor) -> QuerySet[RegisterList]:
    """Those that lie wholly within the actor's clinics."""
    others = Clinic.objects.exclude(pk__in=actor.clinic_ids(Can.IMPORT))
    return RegisterList.objects.exclude(clinics__in=others)


def _uploads_of(actor: Actor) -> QuerySet[Upload]:
    return Upload.objects.filter(user=actor.user_id).select_related("job").defer("content")


class Lists(GuardedForm):
    needs = Can.IMPORT
    template_name = "register/lists.html"
    form_class = ListForm

    def get_form_kwargs(self) -> dict[str, Any]:
        if "pk" in self.kwargs:
            code = own_clinic(self.request, self.kwargs["pk"], Can.IMPORT).code
        else:
            # A county's hospital has no register of its own, and imports its townships' lists.
            code = self.request.clinic.code if self.request.clinic.has_register else ""
        own = {"clinics": self.request.actor.clinics(Can.IMPORT), "initial": {"clinic": code}}
        return super().get_form_kwargs() | own

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        actor = self.request.actor
        stored = _lists_of(actor).select_related("user", "job").prefetch_related("clinics")
        page = Paginator(stored, PAGE_SIZE).get_page(self.request.GET.get("page"))
        removal = Job.objects.filter(pk=self.request.session.get("removing_list", 0)).first()
        if removal and not removal.is_pending:
            del self.request.session["removing_list"]
        return super().get_context_data(
            page=page,
            lists=[(each, " ".join(wording.summary(each.counts))) for each in page],
            uploads=[each for each in _uploads_of(actor) if "stored" not in each.preview],
            removal=removal,
            **kwargs,
        )

    def save(self, form: ListForm) -> str:
        file = form.cleaned_data["file"]
        upload = Upload.objects.create(
            user_id=self.request.actor.user_id or 0,
            clinic=form.cleaned_data["clinic"],
            source=file.name[:200],
            content=file.read(),
        )
        tasks.start(tasks.check, upload)
        return reverse("register_upload", args=[upload.pk])


@requires(Can.IMPORT)
def preview(request: Request, pk: int) -> HttpResponse:
    if request.method == "POST":
        return _act(request, pk)
    upload = get_object_or_404(_uploads_of(request.actor), pk=pk)
    context = {
        "upload": upload,
        "form": AnswersForm(upload),
        "summary": wording.summary(counts) if (counts := upload.preview.get("counts")) else [],
        "may_store": _may_store(upload),
    }
    return render(request, "register/upload.html", context)


def _may_store(upload: Upload) -> bool:
    counts = upload.preview.get("counts", {})
    has_people = any(counts.get(name) for name in ("new", "changed", "unchanged"))
    is_checked = bool(upload.job and upload.job.is_done)
    return has_people and is_checked


@transaction.atomic
def _act(request: Request, pk: int) -> HttpResponse:
    own = _uploads_of(request.actor).select_for_update(of=["self"])
    upload, action = own.filter(pk=pk).first(), request.POST.get("action")
    if not upload:
        return redirect("register_lists")
    is_busy = bool(upload.job and upload.job.is_pending)
    # A second click, or a page that shows an earlier check, does nothing.
    if is_busy or "stored" in upload.preview or request.POST.get("seen") != str(upload.job_id):
        return redirect("register_upload", pk)
    if action == "discard":
        uploads.discard(Upload.objects.filter(pk=pk))
        return redirect("register_lists")
    form = AnswersForm(upload, request.POST)
    changed = form.answers() if form.is_valid() else {}
    upload.answers |= changed
    is_storing = action == "store" and _may_store(upload) and not changed
    if action == "store" and changed:
        messages.warning(request, _("You changed how the file is read, so it was checked again."))
    tasks.start(tasks.store if is_storing else tasks.check, upload)
    return redirect("register_upload", pk)


class Remove(GuardedForm):
    needs = Can.IMPORT
    template_name = "register/remove_list.html"
    form_class = forms.Form
    title = submit = _("Remove this list")
    intro = _(
        "Its people leave the register, unless another list names them or staff have marked them. "
        "No patient or screening changes."
    )
    is_destructive = True

    @cached_property
    def in_list(self) -> RegisterList:
        return get_object_or_404(_lists_of(self.request.actor), pk=self.kwargs["pk"])

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        self.back_url = reverse("register_lists")
        summary = " ".join(wording.summary(self.in_list.counts))
        return super().get_context_data(in_list=self.in_list, summary=summary, **kwargs)

    def save(self, form: forms.Form) -> str:
        in_list = self.in_list
        if not (in_list.job and in_list.job.is_pending):
            in_list.job = enqueue(tasks.remove, self.request.actor.user_id)
            in_list.save(update_fields=["job"])
        self.request.session["removing_list"] = in_list.job_id
        return reverse("register_lists")

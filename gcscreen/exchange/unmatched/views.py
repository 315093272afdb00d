"""Rows from files and messages that wait for a person."""

from collections.abc import Iterator

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request, requires
from gcscreen.exchange.imports.forms import MeaningForm
from gcscreen.exchange.unmatched.presenters import UnmatchedRow
from gcscreen.exchange.unmatched.queries import candidates, listed_rows, opened, presented
from gcscreen.lists.columns import Cell, Column, RowAction
from gcscreen.lists.filters import Day
from gcscreen.lists.pages import ListPage, Tab
from gcscreen.lists.tasks import Stage, Task
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.models import Screening, WaitingRow
from gcscreen.screening.queries.listing import listed
from gcscreen.screening.services import unmatched
from gcscreen.screening.services.matching.same_person import contradictions
from gcscreen.screening.services.storage import store
from scoring.fields import FIELDS
from scoring.problems import Problem

Status = WaitingRow.Status


def _who(each: UnmatchedRow) -> Cell:
    known = (each.values.get(name) for name in ("name", "patient_id", "specimen_id"))
    name, *ids = [text for text in known if text] or [_("No ID")]
    is_open = each.row.status == Status.WAITING
    return Cell(name, reverse("waiting_row", args=[each.id]) if is_open else "", notes=ids[:1])


def _why(each: UnmatchedRow) -> Cell:
    alarm = Cell(_("Alarm symptom"), tag="urgent") if each.row.is_urgent else None
    return Cell(each.reason, notes=[alarm, each.digest])


def _received(each: UnmatchedRow) -> Cell:
    return Cell(timezone.localdate(each.row.at), notes=[each.source])


class Unmatched(ListPage):
    needs = Can.ENTER_RESULTS
    title = gettext_lazy("Unmatched results")
    purpose = gettext_lazy(
        "Results are matched by specimen or patient ID, never by name alone. Someone must check "
        "these."
    )
    template_name = "exchange/waiting.html"
    order = ("-is_urgent", "statement_id")
    filters = (
        Day("from", gettext_lazy("Received from"), "at__date__gte"),
        Day("to", gettext_lazy("Received until"), "at__date__lte"),
    )
    row_actions = (
        RowAction(
            gettext_lazy("Put back"),
            "restore_waiting_row",
            needs,
            lambda each: each.row.status == Status.DISCARDED,
            "post",
        ),
    )

    @property
    def is_discarded(self) -> bool:
        return "discarded" in self.request.GET

    @property
    def when_empty(self) -> str:
        if self.is_discarded:
            return _("Nothing was discarded lately")
        return _("Every result has found its patient")

    def queryset(self) -> QuerySet[WaitingRow]:
        status = Status.DISCARDED if self.is_discarded else Status.WAITING
        rows = listed_rows(self.request.actor, status).filter(clinic__in=self.clinics)
        return rows.select_related("clinic", "closed_by")

    def load(self, ids: list[int]) -> list[UnmatchedRow]:
        return presented(super().load(ids))

    def get_columns(self) -> list[Column]:
        is_several = len(self.clinics) > 1

        def clinic(each: UnmatchedRow) -> Clinic | None:
            return each.row.clinic if is_several and not each.change.among else None

        return [
            Column(_("Patient or specimen"), _who, style="who"),
            Column(_("Clinic"), clinic, ["clinic__name"]),
            Column(_("Why it waits"), _why, ["hold"], "wordy"),
            Column(_("Received"), _received, ["at"]),
            Column(_("Discarded by"), lambda each: each.row.closed_by),
        ]

    def get_tabs(self) -> list[Tab]:
        query = {"clinic": self.request.GET.getlist("clinic")}
        return [
            Tab(_("To match"), reverse("waiting", query=query), not self.is_discarded),
            Tab(
                _("Discarded"),
                reverse("waiting", query=query | {"discarded": ["1"]}),
                self.is_discarded,
            ),
        ]


def tasks(actor: Actor, clinics: list[Clinic]) -> Iterator[Task]:
    if any(actor.can(Can.ENTER_RESULTS, clinic.pk) for clinic in clinics):
        size = listed_rows(actor).filter(clinic__in=clinics).count()
        yield Task(Stage.SCREEN, _("Match results to patients"), size, reverse("waiting"))


@require_POST
@requires(Can.ENTER_RESULTS)
def restore(request: Request, pk: int) -> HttpResponse:
    either = listed_rows(request.actor, Status.DISCARDED) | listed_rows(request.actor)
    if (row := get_object_or_404(either, pk=pk)).status == Status.DISCARDED:
        unmatched.put_back(row)
    return redirect("waiting")


@requires(Can.ENTER_RESULTS)
def waiting_row(request: Request, pk: int) -> HttpResponse:
    actor, sent = request.actor, request.POST
    row = get_object_or_404(listed_rows(actor), pk=pk)
    if row.hold == Hold.OUTREACH:
        return redirect("outreach_held", pk)
    (shown,) = opened(actor, [row])
    query = sent.get("find", "").replace("\0", "").strip()[:100]
    offered = candidates(actor, shown, query) if shown.may_attach else []
    meaning = MeaningForm(sent if sent.get("action") == "settle" else None)
    try:
        if sent.get("action") == "discard":
            unmatched.discard(actor, row)
            messages.success(request, _("The row was taken off the list."))
            return redirect("waiting")
        if meaning.is_valid() and shown.is_held:
            joined = unmatched.settle(actor, row, meaning.cleaned_data["meaning"])
            return redirect("screening", joined) if joined else redirect("waiting")
        if sent.get("action") == "register" and shown.may_start_screening:
            return redirect("screening", unmatched.register(actor, row))
        if chosen := [id for id in offered if str(id) == sent.get("screening")]:
            unmatched.attach(actor, row, chosen[0])
            messages.success(request, _("The results were attached."))
            return redirect("screening", chosen[0])
    except Problem as problem:
        messages.error(request, str(problem))
    is_here = request.clinic is not None and request.clinic.pk == row.clinic_id
    context = {
        "unmatched": shown,
        "row": row,
        "candidates": _compared(actor, shown, offered),
        "find": query,
        "meaning": meaning,
        "may_register": is_here and actor.can(Can.REGISTER, row.clinic_id),
    }
    return render(request, "exchange/waiting_row.html", context)


def _compared(actor: Actor, row: UnmatchedRow, ids: list[int]) -> list[tuple[Screening, list[str]]]:
    """Each screening, with the details in which the row describes somebody else."""
    screenings = listed(actor, ids)
    differences = {
        patient.id: [str(FIELDS[name].label) for name in contradictions(patient, row.values)]
        for patient in store.load({each.patient_id for each in screenings})
    }
    return [(each, differences[each.patient_id]) for each in screenings]

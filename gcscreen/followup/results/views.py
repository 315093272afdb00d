from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib import messages
from django.db.models import Case, F, QuerySet, When
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse, reverse_lazy
from django.utils import timezone
from django.utils.decorators import method_decorator
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request, own_clinic, requires
from gcscreen.core.pages import FormPage
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.models import Stationery
from gcscreen.followup.results import queries, services
from gcscreen.followup.results.forms import StationeryForm, ToldForm
from gcscreen.followup.results.sheets import headline, sheets_for
from gcscreen.followup.together import by_reason, open_each
from gcscreen.followup.views.entries import EntryPage
from gcscreen.followup.views.lists import LOG_CALL
from gcscreen.lists.actions import FromList, chosen, list_url, shown_at
from gcscreen.lists.columns import BulkAction, Cell, Column, RowAction
from gcscreen.lists.pages import Tab
from gcscreen.lists.tasks import Stage, Task
from gcscreen.screening.domain.codes import DECISIONS, News, Telling
from gcscreen.screening.domain.entries.base import labelled
from gcscreen.screening.domain.entries.decisions import Told
from gcscreen.screening.domain.promises import news_for
from gcscreen.screening.models import Screening
from gcscreen.screening.presenters import columns as show
from gcscreen.screening.presenters.rows import Row
from gcscreen.screening.queries.lookup import may, open_screening
from gcscreen.screening.views.lists import ScreeningList


def _news(row: Row) -> str | None:
    return news_for(row.patient, row.played, row.state, row.step)


def _to_tell(row: Row, has_unmatched_row: bool) -> Cell:
    state, news = row.state, _news(row)
    if news and has_unmatched_row and queries.is_good_news(state):
        why = _("A row under Unmatched results may change this result.")
        return Cell(_("Do not tell yet"), tag="medium", notes=[why])
    booked = state.booking.when if state.booking and state.is_booked else ""
    if booked and row.unit:
        booked += f" · {row.unit.name}"
    appointment = booked and labelled(_("Appointment"), booked)
    if news == News.APPOINTMENT:
        return Cell(_("New appointment") if booked else _("Appointment cancelled"), notes=[booked])
    if news is None:
        told = row.screening.entries.of_kind(Told)[-1:]
        return Cell(notes=[labelled(Told.title, each.on) for each in told])
    decided = DECISIONS["refer" if state.decision and state.decision.refer else "no_gastroscopy"]
    again = state.told and Cell(_("Changed since it was told"), tag="medium")
    return Cell(decided, notes=[appointment, again])


class ResultsToGive(ScreeningList):
    title = _("Results to give")
    purpose = _("Each stays here until someone records that the patient was told.")
    when_empty = _("Everyone has been told")
    needs = Can.CONTACT
    columns = (show.PATIENT, show.PHONE_AND_CALLS, show.RECOMMENDATION, show.SCREENED)
    _unmatched: set[int]
    # A clinician's referral of a low score comes before every result that needs no gastroscopy.
    order: Any = (
        Case(When(priority=0, then=0), When(referred_on__isnull=False, then=1), default=2),
        "priority",
        F("appointment").asc(nulls_last=True),
        "date",
    )
    row_actions = (RowAction(_("Told"), "tell", Can.CONTACT, _news, "inline"), LOG_CALL)
    bulk_actions = (
        BulkAction(
            _("Print result sheets"), "result_sheets", Can.CONTACT, lambda row: row.may_contact
        ),
        BulkAction(_("Record as told"), "tell_together", Can.CONTACT, _news),
    )

    @property
    def shows_all(self) -> bool:
        return "all" in self.request.GET

    def queryset(self) -> QuerySet[Screening]:
        return (queries.recently_decided if self.shows_all else queries.to_give)(self.clinics)

    def load(self, ids: list[int]) -> list[Row]:
        rows = super().load(ids)
        self._unmatched = queries.with_unmatched_rows([row.patient_id for row in rows])
        return rows

    def get_columns(self) -> list[Column]:
        def to_tell(row: Row) -> Cell:
            return _to_tell(row, row.patient_id in self._unmatched)

        news = Column(_("To tell"), to_tell, ["to_tell"])
        who, place, *others = super().get_columns()
        return [who, place, news, *others]

    def get_tabs(self) -> Sequence[Tab]:
        kept = self.request.GET.copy()
        for name in ("all", "page"):
            kept.pop(name, None)
        url, size = f"?{kept.urlencode()}", self.filtered(queries.to_give(self.clinics)).count()
        recent = _("All results of the last %(days)d days") % {"days": queries.RECENT.days}
        return [
            Tab(_("Not told yet"), url, not self.shows_all, size),
            Tab(recent, f"{url}&all=1", self.shows_all),
        ]


def tasks(actor: Actor, clinics: list[Clinic]) -> Iterator[Task]:
    if own := [clinic for clinic in clinics if actor.can(Can.CONTACT, clinic.pk)]:
        size = queries.to_give(own).count()
        yield Task(Stage.BOOK, _("Give results"), size, reverse("results_to_give"))


class Tell(FromList, EntryPage):
    form_class, record, needs = ToldForm, services.tell, Can.CONTACT
    title = _("Record that the patient was told")

    def get_form_kwargs(self) -> dict[str, Any]:
        news = str(headline(self.followup))
        if booking := self.followup.coming_booking:
            news += " · " + labelled(_("Appointment"), booking.when)
        return super().get_form_kwargs() | {"news": news}


@requires(Can.CONTACT)
def tell_together(request: Request) -> HttpResponse:
    ids, back_url = chosen(request), list_url(request, reverse("results_to_give"))
    if not ids:
        messages.warning(request, gettext("Nobody was ticked."))
        return redirect(back_url)
    if (how := request.POST.get("how", "")) not in Telling.values:
        context = {"ids": ids, "shown_at": shown_at(request), "back_url": back_url}
        return render(request, "results/how.html", context | {"ways": Telling.choices})
    told, refused = services.tell_each(request.actor, ids, how, shown_at(request))
    if told:
        messages.success(request, gettext("Recorded as told: %(count)d.") % {"count": told})
    for line in by_reason(request.actor, refused):
        messages.warning(request, line)
    if not (told or refused):
        messages.success(request, gettext("They had been told already."))
    return redirect(back_url)


@requires(Can.VIEW)
def result_sheet(request: Request, pk: int) -> HttpResponse:
    now = timezone.now()
    followup = FollowUp(*open_screening(request.actor, pk, audited_as=Action.PRINT_RESULT))
    context = {"shown_at": now, "back_url": reverse("screening", args=[pk])}
    if not followup.may_contact:
        return _sheets(request, [], context | {"withheld": True})
    return _sheets(request, [followup], context)


@requires(Can.CONTACT)
def result_sheets(request: Request) -> HttpResponse:
    """In the list's order, and only of results that are still decided."""
    now, back_url = timezone.now(), list_url(request, reverse("results_to_give"))
    found = {
        each.screening.id: each for each in open_each(request.actor, chosen(request), Can.CONTACT)
    }
    if not found:
        messages.warning(request, gettext("Nobody was ticked."))
        return redirect(back_url)
    followups = [found[id] for id in chosen(request) if id in found]
    audit(request.actor.user_id, Action.PRINT_RESULT, (each.patient.key for each in followups))
    left_out = [each.patient.known_as for each in followups if not _has_a_result(each)]
    context = {"shown_at": now, "back_url": back_url, "left_out": left_out}
    return _sheets(request, list(filter(_has_a_result, followups)), context)


def _has_a_result(followup: FollowUp) -> bool:
    state = followup.state
    if queries.is_good_news(state) and followup.unmatched_ids:
        return False
    is_open_to_doubt = followup.step.name in queries.UNDECIDED or state.is_changed
    is_given = not (is_open_to_doubt or state.closure) and followup.may_contact
    return bool(followup.to_tell) or is_given


def _sheets(request: Request, followups: list[FollowUp], context: dict[str, Any]) -> HttpResponse:
    untold = [
        each.screening.id
        for each in followups
        if each.to_tell and may(request.actor, Can.CONTACT, each.patient, each.screening)
    ]
    sheets = list(sheets_for(followups))
    return render(request, "results/sheets.html", context | {"sheets": sheets, "untold": untold})


@method_decorator(requires(Can.MANAGE), name="dispatch")
class EditStationery(FormPage):
    request: Request
    form_class = StationeryForm
    intro = _("gcscreen supplies no preparation text. Patients get only what you write.")
    done = _("Saved.")
    back_url = reverse_lazy("clinics")

    def get_form_kwargs(self) -> dict[str, Any]:
        clinic = own_clinic(self.request, self.kwargs["pk"], Can.MANAGE)
        self.title = gettext("What patients take home") + f" · {clinic.name}"
        return super().get_form_kwargs() | {"instance": Stationery.of(clinic)}

    def save(self, form: Any) -> str:
        form.save()
        return list_url(self.request, reverse("clinics"))

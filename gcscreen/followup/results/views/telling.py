"""The list of results to give, and recording that patients were told."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.contrib import messages
from django.db.models import Case, F, QuerySet, When
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request, requires
from gcscreen.followup.results import queries, services
from gcscreen.followup.results.forms import ToldForm
from gcscreen.followup.results.sheets import headline
from gcscreen.followup.together import by_reason
from gcscreen.followup.views.entries import EntryPage
from gcscreen.followup.views.lists import LOG_CALL
from gcscreen.lists.actions import FromList, chosen, list_url, shown_at
from gcscreen.lists.columns import BulkAction, Cell, Column, RowAction
from gcscreen.lists.pages import Tab
from gcscreen.lists.tasks import Stage, Task
from gcscreen.screening.domain.bulk_decisions import WHY_LOOK
from gcscreen.screening.domain.codes import DECISIONS, News, Telling
from gcscreen.screening.domain.entries.base import labelled
from gcscreen.screening.domain.entries.decisions import Told
from gcscreen.screening.domain.promises import news_for
from gcscreen.screening.models import Screening
from gcscreen.screening.presenters import columns as show
from gcscreen.screening.presenters.rows import Row
from gcscreen.screening.queries.worklists import waiting_news
from gcscreen.screening.views.lists import ScreeningList


def _news(row: Row) -> str | None:
    return news_for(row.patient, row.played, row.state, row.step)


def _to_tell(row: Row, doubt: Any) -> Cell:
    state, news = row.state, _news(row)
    if news and doubt and queries.is_good_news(state):
        return Cell(_("Do not tell yet"), tag="medium", notes=[doubt])
    booked = state.booking.when if state.booking and row.step.name == "booked" else ""
    if booked and row.unit:
        booked += f" · {row.unit.name}"
    appointment = booked and labelled(_("Appointment"), booked)
    if news == News.APPOINTMENT:
        return Cell(_("New appointment") if booked else _("Appointment cancelled"), notes=[booked])
    if news == News.BOTH and not booked:
        appointment = gettext("Appointment cancelled")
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
    _doubts: dict[int, str]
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
        self._doubts = waiting_news(self.clinics, [row.patient_id for row in rows])
        return rows

    def get_columns(self) -> list[Column]:
        def to_tell(row: Row) -> Cell:
            return _to_tell(row, WHY_LOOK.get(self._doubts.get(row.patient_id, "")))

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
        elif self.followup.is_cancellation_untold:
            cancelled = gettext("Appointment cancelled")
            news = f"{news} · {cancelled}" if self.followup.to_tell == News.BOTH else cancelled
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

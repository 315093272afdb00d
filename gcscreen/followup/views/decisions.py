"""Awaiting decision: those to look at one by one, and those to accept together."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import Any
from urllib.parse import urlsplit

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request, requires
from gcscreen.followup.domain import as_shown, usual_units
from gcscreen.followup.services import accept_together
from gcscreen.lists.actions import list_url, ticked
from gcscreen.lists.columns import BulkAction, Cell, Column
from gcscreen.lists.filters import clinics_in_view
from gcscreen.lists.pages import Tab
from gcscreen.lists.tasks import Stage, Task
from gcscreen.screening.domain.bulk_decisions import PLAIN_REFERRALS, WHY_LOOK, why_look
from gcscreen.screening.domain.entries.base import labelled
from gcscreen.screening.models import Screening
from gcscreen.screening.presenters import columns as show
from gcscreen.screening.presenters.rows import Row
from gcscreen.screening.queries.questionnaires import patients_with_alarms
from gcscreen.screening.queries.worklists import WORKLISTS, unmatched_rows, waiting_news, worklist
from gcscreen.screening.views.lists import ScreeningList
from scoring.fields import FIELDS
from scoring.problems import Problem
from scoring.rules.assessment import RECOMMENDATIONS
from scoring.wording import detail_of

LOOKED_AHEAD = 1000
# By the parameter that chooses the tab: its name, and its task on Home.
_GROUPS = {
    "": (_("One by one"), _("Decide one by one")),
    "referrals": (_("Plain referrals"), _("Accept plain referrals together")),
    "routine": (_("Routine low results"), _("Accept routine low results together")),
}
_ACCEPT = {
    "referrals": _("Refer those ticked"),
    "routine": _("Accept “no referral” for those ticked"),
}
_PURPOSES = {
    "": _("Open the first. Each decision leads to the next."),
    "referrals": _("The rule advises a gastroscopy, and nothing else on record needs a look."),
    "routine": _(
        "Low tier or group A, with the safety questions asked and no other reason to refer."
    ),
}


def _groups(clinics: list[Clinic]) -> dict[str, QuerySet[Screening]]:
    # The queue's index has the priority, and not the recommendation.
    is_referral = Q(priority__in=[RECOMMENDATIONS.index(each) for each in PLAIN_REFERRALS])
    plain = Q(routine=True) & ~Q(patient__in=unmatched_rows().values("patient"))
    plain &= ~Q(patient__in=patients_with_alarms(clinics))
    with_nowhere = {clinic.pk for clinic in clinics} - usual_units(clinics).keys()
    referrals = plain & is_referral & ~Q(clinic__in=with_nowhere)
    routine = plain & ~is_referral
    queue = worklist("decision", *clinics)
    return {
        "": queue.exclude(referrals | routine),
        "referrals": queue.filter(referrals),
        "routine": queue.filter(routine),
    }


def _deciding_at(actor: Actor, clinics: list[Clinic]) -> list[Clinic]:
    return [clinic for clinic in clinics if actor.can(Can.DECIDE, clinic.pk)]


def tasks(actor: Actor, clinics: list[Clinic]) -> Iterator[Task]:
    url = reverse("worklist", args=["decision"])
    if not (own := _deciding_at(actor, clinics)):
        size = worklist("decision", *clinics).count()
        yield Task(Stage.DECIDE, WORKLISTS["decision"].title, size, url)
        return
    for key, queue in _groups(own).items():
        yield Task(Stage.DECIDE, _GROUPS[key][1], queue.count(), f"{url}?{key}=1" if key else url)


class Decisions(ScreeningList):
    """For someone who may decide, it holds only the clinics where they may."""

    title = WORKLISTS["decision"].title
    starts_ticked, offers_everyone = True, False
    _waiting_news: dict[int, str]

    @cached_property
    def clinics(self) -> list[Clinic]:
        clinics = clinics_in_view(self.request)
        return _deciding_at(self.request.actor, clinics) or clinics

    @cached_property
    def _queues(self) -> dict[str, QuerySet[Screening]]:
        if _deciding_at(self.request.actor, self.clinics):
            return _groups(self.clinics)
        return {"": worklist("decision", *self.clinics)}

    @cached_property
    def _units(self) -> dict[int, Clinic]:
        return usual_units(self.clinics)

    def get(self, request: Request, *args: Any, **kwargs: Any) -> Any:
        self.purpose = WORKLISTS["decision"].purpose
        if len(self._queues) > 1:
            self.purpose = _PURPOSES[self._group]
        if self._group:
            self.page_size = 100
            label = _ACCEPT[self._group]
            self.bulk_actions = [BulkAction(label, "accept_in_bulk", Can.DECIDE, self._fits_button)]
        return super().get(request, *args, **kwargs)

    def _fits_button(self, row: Row) -> bool:
        """A result may arrive between the list's query and the loading of its rows."""
        is_referral = row.screening.assessment.recommendation in PLAIN_REFERRALS
        return is_referral == (self._group == "referrals")

    @property
    def _group(self) -> str:
        return next((key for key in self._queues if key and key in self.request.GET), "")

    def queryset(self) -> QuerySet[Screening]:
        return self._queues[self._group]

    def get_tabs(self) -> Sequence[Tab]:
        if len(self._queues) == 1:
            return ()
        kept = {name: each for name, each in self.request.GET.lists() if name not in _GROUPS}
        kept.pop("page", None)
        return [
            Tab(
                _GROUPS[key][0],
                "?" + urlencode(kept | ({key: ["1"]} if key else {}), doseq=True),
                key == self._group,
                self.filtered(queue).count(),
            )
            for key, queue in self._queues.items()
        ]

    def load(self, ids: list[int]) -> list[Row]:
        rows = super().load(ids)
        self._waiting_news = waiting_news(self.clinics, [row.patient_id for row in rows])
        if len(self._queues) > 1:
            query = "?" + urlencode({"queue": self.request.GET.urlencode()})
            for row in rows:
                row.query = query
        return rows

    def tick(self, row: Row) -> str:
        return as_shown(row.patient, row.id, self._units.get(row.clinic_id))

    def get_columns(self) -> Sequence[Column]:
        last = {
            "": [Column(_("Why it needs a look"), self._why, style="wordy")],
            "referrals": [Column(_("Refer to"), self._unit_name, is_anonymous=True)],
        }.get(self._group, [])
        where = show.place(self.clinics)
        return [show.PATIENT, where, show.SCREENED, show.RECOMMENDATION, *last, show.DAYS_WAITING]

    def _unit_name(self, row: Row) -> str:
        return self._units[row.clinic_id].name

    def _why(self, row: Row) -> Cell:
        inputs = row.screening.inputs
        codes = why_look(row.patient, row.screening, row.state, row.steps)
        if news := self._waiting_news.get(row.patient_id):
            codes.insert(0, news)
        is_referral = row.screening.assessment.recommendation in PLAIN_REFERRALS
        if is_referral and not codes and row.clinic_id not in self._units:
            codes.append("no_unit")
        reasons = " ".join(f"{WHY_LOOK[code]}{detail_of(code, inputs)[:200]}" for code in codes)
        told = (name for name in ("symptoms", "exclusions") if inputs.get(name, "none") != "none")
        notes = [FIELDS[name].kind.show(inputs[name]) for name in told]
        if "clinician_review" in codes and row.screening.assessment.points is None:
            notes.append(labelled(_("Age"), inputs["age"]))
        return Cell(reasons, notes=notes)


def _list_at(request: Request, query: str) -> Decisions:
    view = Decisions(request=copy(request))
    view.request.GET = QueryDict(query)
    return view


def next_tab(request: Request, query: str) -> str:
    """The address of this tab or, once it is empty, of the first that still has patients."""
    try:
        waiting = [tab for tab in _list_at(request, query).get_tabs() if tab.size]
    except (Problem, Http404):
        waiting = []
    if waiting and not any(tab.is_current for tab in waiting):
        query = waiting[0].url.removeprefix("?")
    return reverse("worklist", args=["decision"], query=QueryDict(query))


def next_in_queue(request: Request, query: str, screening_id: int) -> str:
    """The address of the screening that follows this one on the list, or "" after the last."""
    try:
        ids = list(_list_at(request, query).ids()[:LOOKED_AHEAD])
    except (Problem, Http404):
        return ""
    at = ids.index(screening_id) if screening_id in ids else -1
    following = ids[at + 1 :] + ids[: max(at, 0)]
    return reverse("screening", args=following[:1], query={"queue": query}) if following else ""


@require_POST
@requires(Can.DECIDE)
def accept_in_bulk(request: Request) -> HttpResponse:
    shown = ticked(request)
    accepted = accept_together(request.actor, shown)
    if not shown:
        messages.warning(request, gettext("Nobody was ticked."))
    if accepted:
        done = gettext("Recommendations accepted: %(count)d.")
        messages.success(request, done % {"count": accepted})
    if left := len(shown) - accepted:
        changed = gettext(
            "Not decided now, because the record changed after the list was shown: %(count)d. "
            "Those who still await a decision are on these lists."
        )
        messages.warning(request, changed % {"count": left})
    return redirect(next_tab(request, urlsplit(list_url(request)).query))

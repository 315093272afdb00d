"""The H. pylori lists and forms. None of them exists at a clinic that has not turned them on."""

from functools import cached_property
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gcscreen.followup.h_pylori import forms, services
from gcscreen.followup.h_pylori.presenters import ACTIONS, GUIDES, Panel, washout
from gcscreen.followup.views.lists import LOG_CALL
from gcscreen.lists.columns import Cell, Column, RowAction
from gcscreen.lists.pages import Tab
from gcscreen.lists.tasks import Stage
from gcscreen.screening.domain.entries.h_pylori import HpReport, HpStep, HpTest, HpTreatment
from gcscreen.screening.domain.h_pylori import HP_REASONS, course_of
from gcscreen.screening.models import Screening
from gcscreen.screening.presenters import columns as show
from gcscreen.screening.presenters.rows import Row
from gcscreen.screening.queries.h_pylori import at_steps
from gcscreen.screening.views.base import ScreeningPage
from gcscreen.screening.views.lists import ScreeningList


def _due(row: Row) -> Cell:
    course = course_of(row.patient, row.played)
    return Cell(course.due, notes=[HP_REASONS.get(course.reason)]) if course else Cell()


class HpList(ScreeningList):
    columns = (
        show.PATIENT,
        show.PHONE_AND_CALLS,
        Column(_("Due"), _due, ["hp_due"], "wordy", is_anonymous=True),
        show.RECOMMENDATION,
    )
    order = ("hp_due", "hp_reason")
    dates = ("hp_due", _("Due from"), _("Due until"))

    def get(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        if kwargs["name"] not in GUIDES or not any(each.follows_h_pylori for each in self.clinics):
            raise Http404
        self.step = HpStep(kwargs["name"])
        purpose, done_by = GUIDES[self.step]
        if done_by == "hp_test":
            caution = _("No carbon-14 test in pregnancy or breastfeeding.")
            purpose = f"{purpose} {washout()} {caution}"
        self.title, self.purpose = f"{Stage.H_PYLORI.label} · {self.step.label}", purpose
        label = _("Enter a test") if done_by == "hp_test" else _("Record treatment")
        self.row_actions = (RowAction(label, done_by, ACTIONS[done_by].needs), LOG_CALL)
        return super().get(request, *args, **kwargs)

    def queryset(self) -> QuerySet[Screening]:
        return at_steps([self.step], self.clinics)

    def get_tabs(self) -> list[Tab]:
        query = {"clinic": self.request.GET.getlist("clinic")}
        return [
            Tab(step.label, reverse("hp_list", args=[step.value], query=query), step == self.step)
            for step in GUIDES
        ]


class HpPage(ScreeningPage):
    template_name = "h_pylori/form.html"
    done = _("Saved.")

    @cached_property
    def panel(self) -> Panel:
        return Panel(self.request.actor, self.patient, self.screening)

    def get_form(self, form_class: Any = None) -> Any:
        if not self.patient.clinic.follows_h_pylori:
            raise Http404
        return super().get_form(form_class)


class ReportPage(HpPage):
    kind: type[HpReport]

    def get_initial(self) -> dict[str, Any]:
        return {self.kind.needed[0]: self.patient.clinic.today().isoformat()}

    def save(self, form: forms.NoteForm) -> str:
        report, note = self.kind.of(form.values), form.cleaned_data["reason"]
        services.record(self.request.actor, self.patient, report, note)
        return self.back_url


class EnterTest(ReportPage):
    form_class, kind = forms.HpTestForm, HpTest
    title, needs = ACTIONS["hp_test"]
    intro = _("It never changes the score or the referral.")

    def get_form_kwargs(self) -> dict[str, Any]:
        return super().get_form_kwargs() | {"is_male": not self.panel.may_be_pregnant}


class RecordTreatment(ReportPage):
    form_class, kind = forms.HpTreatmentForm, HpTreatment
    title, needs = ACTIONS["hp_treatment"]
    intro = _(
        "After treatment the rule no longer applies, so a clinician reviews later screenings."
    )


class Stop(HpPage):
    form_class = forms.HpStopForm
    title, needs = ACTIONS["hp_stop"]
    intro = _("Gastroscopy and recall go on. A new test or treatment starts this again.")

    def get_initial(self) -> dict[str, Any]:
        return {"step": self.panel.course and self.panel.course.step.value}

    def save(self, form: forms.HpStopForm) -> str:
        step, why, note = (form.cleaned_data[name] for name in ("step", "why", "reason"))
        services.stop(self.request.actor, self.patient.key[1], step, why, note)
        return self.back_url


class Resume(HpPage):
    form_class = forms.NoteForm
    title, needs = ACTIONS["hp_resume"]

    def save(self, form: forms.NoteForm) -> str:
        services.resume(self.request.actor, self.patient.key[1], form.cleaned_data["reason"])
        return self.back_url


PAGES: dict[str, type[ScreeningPage]] = {
    "hp_test": EnterTest,
    "hp_treatment": RecordTreatment,
    "hp_stop": Stop,
    "hp_resume": Resume,
}

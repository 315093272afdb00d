"""A page for each thing that staff record after a screening."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Can
from gcscreen.followup import finding_forms, forms, services
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.presenters.timeline import Moment, timeline
from gcscreen.followup.views.decisions import next_in_queue, next_tab
from gcscreen.lists.actions import FromList
from gcscreen.screening.domain.codes import DECISIONS, CallOutcome
from gcscreen.screening.domain.exams import Exam
from gcscreen.screening.queries.endoscopists import endoscopists_at
from gcscreen.screening.queries.lookup import may
from gcscreen.screening.services.submit import editing
from gcscreen.screening.views.base import ScreeningPage
from scoring.explanation import Explanation
from scoring.fields import FIELDS
from scoring.problems import Problem


class EntryPage(ScreeningPage):
    template_name = "followup/entry.html"
    record: Callable[..., None]
    done: Any = _("Saved.")
    needs_latest = True

    @cached_property
    def followup(self) -> FollowUp:
        return FollowUp(self.patient, self.screening)

    @cached_property
    def explanation(self) -> Explanation:
        return Explanation(self.screening.inputs, self.screening.assessment)

    @property
    def amended_exam(self) -> Exam | None:
        """The gastroscopy that `?exam=1` names, counting from the first."""
        exams = dict(enumerate(self.followup.state.exams, 1))
        return next(
            (exam for at, exam in exams.items() if str(at) == self.request.GET.get("exam")), None
        )

    def get_initial(self) -> dict[str, Any]:
        clinic = self.patient.clinic
        unit = self.followup.state.unit_id or (clinic.pk if clinic.has_endoscopy else None)
        if not self.followup.state.has_open_referral and (usual := self.followup.usual_unit):
            unit = usual.pk
        return {
            "on": self.followup.today.isoformat(),
            "latest_seen": self.followup.latest_entry_id,
            "unit": unit,
        }

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        if isinstance(form, forms.UnitForm):
            form.offer_units(self.patient.clinic)
        return form

    def about_actor(self) -> dict[str, Any]:
        """What `record` needs to know of whoever is saving."""
        return {}

    def save(self, form: forms.EntryForm) -> str:
        data = dict(form.cleaned_data)
        note, latest_seen = data.pop("reason"), data.pop("latest_seen")
        with editing(self.request.actor, [self.patient.key[1]]) as (patient,):
            screening = patient.screening(self.kwargs["pk"])
            self.followup = FollowUp(patient, screening)
            if self.needs_latest and latest_seen != self.followup.latest_entry_id:
                raise self._overtaken(form)
            type(self).record(self.followup, note, **data | self.about_actor())
        # A unit that hands a referral on can no longer see the patient.
        return (
            self.back_url
            if may(self.request.actor, Can.VIEW, patient, screening)
            else reverse("home")
        )

    def _overtaken(self, form: forms.EntryForm) -> Problem:
        """Say what has changed since the form was opened. The user may then save again."""
        form.data = self.request.POST.copy()
        form.data["latest_seen"] = str(self.followup.latest_entry_id)
        (news,) = (
            each
            for each in timeline(self.followup.patient)
            if each.entry.id == self.followup.latest_entry_id
        )
        message = _(
            "The record has changed since you opened this form. Check it before you save. The "
            "latest entry is: %(entry)s"
        )
        return Problem(message % {"entry": " · ".join([str(news.title), *news.lines])})


class Decide(EntryPage):
    form_class, record, needs = forms.DecisionForm, services.decide, Can.DECIDE
    title = _("Decide on gastroscopy")

    def save(self, form: forms.EntryForm) -> str:
        """One that was opened from the list leads to the next on it."""
        if (queue := self.request.GET.get("queue")) is None:
            return super().save(form)
        following = next_in_queue(self.request, queue, self.kwargs["pk"])
        super().save(form)
        self.done = format_html(
            gettext('Saved for <a href="{url}">{patient}</a>: {decision}.'),
            url=self.back_url,
            patient=self.patient.details.get("name") or self.patient.ids[0],
            decision=DECISIONS["refer" if form.cleaned_data["refer"] else "no_gastroscopy"],
        )
        return following or next_tab(self.request, queue)


class Acknowledge(EntryPage):
    form_class, record, needs = forms.NoteForm, services.acknowledge, Can.DECIDE
    title = _("Keep the present plan")


class Book(EntryPage):
    form_class, record, needs = forms.BookingForm, services.book, Can.CONTACT
    title = _("Book the gastroscopy")


class UpdateReferral(FromList, EntryPage):
    form_class, record, needs = forms.ReferralForm, services.update_referral, Can.CONTACT
    title = _("Attended, missed or cancelled")


class HandBack(EntryPage):
    form_class, record, needs = forms.HandBackForm, services.hand_back, Can.CONTACT
    title = _("Hand back to the patient's clinic")
    intro = _("Any appointment here is cancelled, and a clinician there decides what comes next.")


class RecordGastroscopy(EntryPage):
    form_class, record, needs = (
        finding_forms.GastroscopyForm,
        services.gastroscopy,
        Can.ENTER_FINDINGS,
    )
    title = _("Record a gastroscopy")
    intro = _("With biopsies, the finding becomes final when the pathology is entered.")

    @property
    def endoscopists(self) -> list[str]:
        return endoscopists_at(self.followup.state.unit_id or self.patient.clinic.pk)

    def get_initial(self) -> dict[str, Any]:
        exam, state = self.amended_exam, self.followup.state
        initial = super().get_initial()
        if exam and exam.endoscopy:
            initial |= finding_forms.GastroscopyForm.answers_of(exam.endoscopy)
        if exam:
            return initial | dict.fromkeys(("on", "was"), exam.date.isoformat())
        is_kept = state.is_booked or self.followup.step.name == "report"
        booked = state.booking.appointment if state.booking and is_kept else None
        return initial | {"on": min(booked or self.followup.today, self.followup.today).isoformat()}


class RecordPathology(EntryPage):
    form_class, record, needs = finding_forms.PathologyForm, services.pathology, Can.ENTER_FINDINGS
    title = _("Enter pathology")

    def get_initial(self) -> dict[str, Any]:
        awaited = (exam for exam in self.followup.state.exams if exam.awaits_pathology)
        exam = self.amended_exam or next(awaited, None)
        chosen = exam.pathology.exported() if exam and exam.pathology else {}
        if exam:
            chosen["exam"] = exam.date.isoformat()
        return super().get_initial() | chosen

    def get_form(self, form_class: Any = None) -> Any:
        form = super().get_form(form_class)
        days = [exam.date.isoformat() for exam in reversed(self.followup.state.exams)]
        form.fields["exam"].choices = [
            (day, FIELDS["gastroscopy_date"].kind.show(day)) for day in days
        ]
        return form


class RecordIntervalCancer(EntryPage):
    form_class, record, needs = (
        finding_forms.IntervalCancerForm,
        services.interval_cancer,
        Can.ENTER_FINDINGS,
    )
    title = _("Cancer found elsewhere")
    intro = _(
        "A gastric cancer confirmed elsewhere or between rounds. It is reported as an interval "
        "cancer."
    )


class RecordTreatment(EntryPage):
    form_class, record, needs = finding_forms.TreatmentForm, services.treatment, Can.ENTER_FINDINGS
    title = _("Record treatment")


class SetPlan(EntryPage):
    form_class, record, needs = forms.PlanForm, services.plan, Can.DECIDE
    title = _("Set the next step")


class LogCall(FromList, EntryPage):
    form_class, record, needs = forms.CallForm, services.call, Can.CONTACT
    title = _("Log a call")
    needs_latest = False

    def get_form(self, form_class: Any = None) -> Any:
        form, followup = super().get_form(form_class), self.followup
        may_close = self.request.actor.can(Can.REGISTER, self.patient.clinic.pk)
        applies = {
            CallOutcome.DECLINED: followup.may_decline_gastroscopy,
            CallOutcome.REFUSED: followup.may_decline_screening and may_close,
            CallOutcome.CANCELLED: followup.step.next_call,
        }
        form.leave_out([outcome for outcome, does_apply in applies.items() if not does_apply])
        return form


class Close(EntryPage):
    form_class, record, needs = forms.ClosureForm, services.close, Can.REGISTER
    title = _("Close with a reason")
    intro = _(
        "The screening leaves the worklists. A new result, referral or finding brings it back. "
        "While an alarm symptom, pathology or treatment is open, a clinician must confirm this."
    )

    def get_initial(self) -> dict[str, Any]:
        proposed = self.followup.state.proposed_closure
        return super().get_initial() | {"closure": proposed and proposed.reason.value}

    def about_actor(self) -> dict[str, Any]:
        return {"by_clinician": self.request.actor.can(Can.DECIDE, self.patient.clinic.pk)}


class Reopen(EntryPage):
    form_class, record, needs = forms.NoteForm, services.reopen, Can.REGISTER
    title = _("Reopen")


class Retract(EntryPage):
    form_class, record, needs = forms.RetractionForm, services.retract, Can.ENTER_FINDINGS
    title = _("Retract an entry")
    intro = _("It stays in the timeline, struck through, and no longer counts.")
    submit = _("Retract")

    @property
    def entry(self) -> Moment | None:
        asked = self.request.GET.get("entry")
        return next((each for each in timeline(self.patient) if str(each.entry.id) == asked), None)

    @property
    def going_with_it(self) -> list[Moment]:
        named = self.entry
        if not (named and named.is_retractable and named.screening_id == self.screening.id):
            return []
        going = self.followup.resting_on(named.entry)
        return [each for each in timeline(self.patient) if each.entry in going]

    def get_initial(self) -> dict[str, Any]:
        return super().get_initial() | {"entry": self.request.GET.get("entry")}


PAGES: dict[str, type[EntryPage]] = {
    "decide": Decide,
    "acknowledge": Acknowledge,
    "book": Book,
    "referral": UpdateReferral,
    "hand_back": HandBack,
    "gastroscopy": RecordGastroscopy,
    "pathology": RecordPathology,
    "interval_cancer": RecordIntervalCancer,
    "treatment": RecordTreatment,
    "plan": SetPlan,
    "call": LogCall,
    "close": Close,
    "reopen": Reopen,
    "retract": Retract,
}

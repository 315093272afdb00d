"""Adding blood results to a screening, and correcting it."""

import json
from typing import Any

from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Can
from gcscreen.screening.domain.codes import Cause
from gcscreen.screening.domain.tubes import tubes_of
from gcscreen.screening.forms.corrections import BloodForm, CorrectionForm, EditForm, RepeatForm
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.storage import store
from gcscreen.screening.services.submit import submit_one
from gcscreen.screening.views.base import ScreeningPage
from gcscreen.screening.views.duplicates import ask_about_correction
from scoring.fields import Values
from scoring.problems import Problem
from scoring.rules import blood

# What the live panel needs to know beyond the blood form's own fields.
_SCORED = ("age", "sex", "symptoms", "exclusions", "pickled_food", "fried_food", "known_history")


class Correct(ScreeningPage):
    template_name = "screening/correct.html"
    form_class: type[EditForm] = CorrectionForm
    needs = Can.REGISTER
    title = _("Correct this screening")
    intro = _("The old values stay in the patient's timeline.")
    done = _("Saved.")
    cause: Cause | None = None

    @property
    def stored(self) -> Values:
        stored = self.screening.inputs | self.patient.details
        if "birth_date" in stored:
            del stored["age"]
        return stored

    def get_initial(self) -> dict[str, Any]:
        return self.stored

    def get_form_kwargs(self) -> dict[str, Any]:
        clinic = self.patient.clinic
        return super().get_form_kwargs() | {
            "stored": self.stored,
            "rule": self.screening.rule,
            "has_eiu": clinic.has_eiu or "hp_igg" in self.screening.inputs,
            "unasked": clinic.unasked,
        }

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context = super().get_context_data(**kwargs)
        inputs, fields = self.screening.inputs, context["form"].fields
        unseen = {name: inputs[name] for name in _SCORED if name in inputs and name not in fields}
        return context | {"for_panel": unseen}

    def form_valid(self, form: EditForm) -> HttpResponse:
        ask_about_correction(self.request.actor, form, self.patient.key[1], self.stored, form.edits)
        return self.form_invalid(form) if form.errors else super().form_valid(form)

    def values(self, form: EditForm) -> Values:
        return form.edits

    def save(self, form: EditForm) -> str:
        seen, note = form.cleaned_data["seen"], form.cleaned_data["reason"]
        change = Change(
            self.patient.clinic.pk,
            self.values(form),
            screening_id=self.screening.id,
            seen=seen,
            note=note,
            cause=self.cause,
            by_hand=True,
            is_edit=True,
            is_exact=True,
        )
        try:
            submit_one(self.request.actor, change)
        except Problem as problem:
            self._show_as_seen(form, seen, problem.field)
            raise
        return self.back_url

    def _show_as_seen(self, form: EditForm, seen: Values, name: str) -> None:
        """Once a conflict has been shown, saving again is a choice to overwrite."""
        if name in form.edits:
            (patient,) = store.load([self.patient.key[1]])
            now = patient.screening(self.kwargs["pk"]).inputs | patient.details
            form.data = self.request.POST.copy()
            form.data["seen"] = json.dumps(seen | {name: now.get(name, "")})


class EnterBlood(Correct):
    form_class: type[EditForm] = BloodForm
    needs = Can.ENTER_RESULTS
    title = _("Enter blood results")
    intro = _("Type results as the laboratory prints them, with any < or > sign.")


class RepeatBlood(EnterBlood):
    title = _("Enter a repeat sample")
    intro = _("Results that were set aside are left blank, and stay in the timeline.")
    form_class = RepeatForm
    cause = Cause.REPEAT_SAMPLE

    def get_initial(self) -> dict[str, Any]:
        spent, tube = blood.set_aside(self.screening.inputs), tubes_of(self.screening).current
        if not (tube and tube.is_outstanding):
            spent |= {*blood.SPOILED_BY, "specimen_id"}
        return {name: value for name, value in self.stored.items() if name not in spent}

    def values(self, form: EditForm) -> Values:
        """A result that came out the same as before is still a new result."""
        spoiled = blood.set_aside(self.screening.inputs)
        return form.edits | {name: value for name, value in form.values.items() if name in spoiled}

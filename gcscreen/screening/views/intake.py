"""Registering a patient and taking a screening, on one page."""

from typing import Any

from django.http import HttpResponse
from django.urls import reverse
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.pages import GuardedForm
from gcscreen.patients.models import Patient
from gcscreen.patients.queries.duplicates import likely_duplicates
from gcscreen.screening.domain.carry_forward import carried
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.forms.intake import IntakeForm
from gcscreen.screening.services import specimen_numbers
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.patient_index import PatientIndex, concerned
from gcscreen.screening.services.matching.which_screening import joinable
from gcscreen.screening.services.storage import store
from gcscreen.screening.services.submit import submit_one
from gcscreen.screening.views.base import ScreeningPage, clinic_of_form
from gcscreen.screening.views.duplicates import ask_about
from scoring.fields import Values
from scoring.problems import Problem

_ERASABLE = ("phone", "national_id")


class Intake(GuardedForm):
    needs = Can.REGISTER
    template_name = "screening/intake.html"
    form_class = IntakeForm
    title = _("New screening")
    submit = _("Save and see the recommendation")
    # The record from which the form was opened, if any.
    patient: PatientRecord | None = None
    note = ""

    @property
    def clinic(self) -> Clinic:
        return self.patient.clinic if self.patient else clinic_of_form(self.request, Can.REGISTER)

    @property
    def known_history(self) -> str:
        known = carried(self.patient, self.clinic.today()) if self.patient else {}
        return known.get("known_history", "")

    def get_initial(self) -> dict[str, Any]:
        details = self.patient.details if self.patient else {}
        shown = {name: value for name, value in details.items() if name != "language"}
        return shown | {"screening_date": self.clinic.today().isoformat()}

    def get_form_kwargs(self) -> dict[str, Any]:
        clinic = self.clinic
        return super().get_form_kwargs() | {
            "rule": clinic.scoring_rule,
            "has_eiu": clinic.has_eiu,
            "unasked": clinic.unasked,
            "numbers_tubes": clinic.tracks_specimens,
            "is_registered": self.patient is not None,
        }

    def form_valid(self, form: IntakeForm) -> HttpResponse:
        try:
            self.holder = self._find(form.values)
            self._ask_about_identity(form)
        except Problem as problem:
            self.show(form, problem)
        return self.form_invalid(form) if form.errors else super().form_valid(form)

    def _find(self, values: Values) -> PatientRecord | None:
        """The patient whom the write service would add this screening to. Raises Problem."""
        change = Change(self.clinic.pk, values, by_hand=True)
        holder = PatientIndex(store.load(concerned([change]))).find(change)
        if holder and values["screening_date"] in [str(each.date) for each in joinable(holder)]:
            message = gettext(
                "This ID has a screening on that date. Search for it to make a correction."
            )
            raise Problem(message, _id_that_names(holder, values))
        return holder

    def _is_edit(self, values: Values) -> bool:
        """Whether the form showed this patient's details, and so may change them."""
        if not (self.patient and self.holder and self.holder.id == self.patient.id):
            return False
        return values["patient_id"] == self.patient.ids[0]

    def _was_shown(self, values: Values) -> bool:
        """Whether the page had already said whose ID this is."""
        shown = self.request.POST.get("found_patient")
        if not (self.holder and shown == str(self.holder.id)):
            return False
        return values.get("patient_id", "") in ("", self.holder.ids[0])

    def _ask_about_identity(self, form: IntakeForm) -> None:
        values, actor = form.values, self.request.actor
        if not self.holder:
            doubt = gettext(
                "This may be %(patient)s, who is registered already. If so, use that ID."
            )
            duplicates = likely_duplicates(values, actor.clinic_ids(Can.VIEW))
            ask_about(actor, form, _("Register as a new patient anyway"), doubt, duplicates)
        elif not (self._is_edit(values) or self._was_shown(values)):
            doubt = gettext("This ID belongs to %(patient)s.")
            if _id_that_names(self.holder, values) == "national_id":
                doubt = gettext(
                    "This resident ID belongs to %(patient)s. The screening will be added to "
                    "that patient."
                )
            holder = Patient.objects.get(pk=self.holder.key[1])
            ask_about(actor, form, _("It is the same person: add a screening"), doubt, [holder])

    def save(self, form: IntakeForm) -> str:
        values = specimen_numbers.numbered(self.clinic, form.values)
        if not self.holder:
            values.setdefault("language", get_language() or "")
        if is_edit := self._is_edit(values):
            values |= {
                name: "" for name in _ERASABLE if name in form.initial and name not in values
            }
        change = Change(
            self.clinic.pk, values, seen={}, note=self.note, by_hand=True, is_edit=is_edit
        )
        return reverse("screening", args=[submit_one(self.request.actor, change)])


class ScreenAgain(ScreeningPage, Intake):
    template_name = Intake.template_name
    needs = Can.REGISTER
    patient: PatientRecord
    title = _("Screen again")
    submit = Intake.submit


def _id_that_names(holder: PatientRecord, values: Values) -> str:
    is_known = values.get("patient_id", "").upper() in map(str.upper, holder.ids)
    return "patient_id" if is_known else "national_id"

"""Follow-up forms. Each cleans to the keyword arguments of its function in `services`."""

from collections.abc import Collection, Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Clinic
from gcscreen.screening.domain import codes
from gcscreen.screening.forms import reason_field
from scoring.fields import Field
from scoring.forms import DeclaredField, Section, ValuesForm, date_field
from scoring.kinds import Choice, Choices

_NOT_NEWS = (codes.ReferralStatus.REFERRED, codes.ReferralStatus.BOOKED)


def one_of(label: Any, answers: Mapping[Any, Any], required: bool = True) -> DeclaredField:
    return DeclaredField(Field("", "finding", Choice(answers), label), required=required)


def any_of(label: Any, answers: Mapping[Any, Any], required: bool = True) -> DeclaredField:
    return DeclaredField(Field("", "finding", Choices(answers), label), required=required)


def time_field(label: Any, required: bool = False, **options: Any) -> forms.TimeField:
    widget = forms.TimeInput({"type": "time"}, "%H:%M")
    return forms.TimeField(
        label=label, required=required, input_formats=["%H:%M"], widget=widget, **options
    )


class EntryForm(ValuesForm):
    latest_seen = forms.IntegerField(widget=forms.HiddenInput, required=False)
    reason = reason_field()


class UnitForm(EntryForm):
    why_choose: Any = ""
    unit = forms.TypedChoiceField(
        label=_("Endoscopy unit"), coerce=int, empty_value=None, required=False
    )

    def offer_units(self, clinic: Clinic) -> None:
        """Someone must choose where the clinic has no unit, or the patient's unit has stopped."""
        units: dict[Any, Any] = dict(
            Clinic.objects.filter(has_endoscopy=True).values_list("pk", "name")
        )
        present = self.initial.get("unit")
        if present and present not in units:
            message = _("%(unit)s no longer takes referrals. Choose where to refer.")
            self.why_choose = message % {"unit": Clinic.objects.get(pk=present).name}
            self.fields["unit"].help_text = self.why_choose
        elif not clinic.has_endoscopy:
            self.why_choose = _("This clinic does no gastroscopies. Choose where to refer.")
        if self.why_choose:
            units = {"": _("Choose…"), **units}
        if not clinic.has_endoscopy:
            units[clinic.pk] = _("A hospital outside this programme")
        self.fields["unit"].choices = units  # type: ignore[attr-defined]

    def clean(self) -> None:
        is_referring = self.cleaned_data.get("refer", "refer" not in self.fields)
        if self.why_choose and is_referring and self.cleaned_data.get("unit", "") is None:
            self.add_error("unit", self.why_choose)


class DecisionForm(UnitForm):
    refer = one_of(_("Decision"), codes.DECISIONS)
    sections = (Section(_("Decision"), "refer", "unit", "reason"),)

    def clean_refer(self) -> bool:
        return self.cleaned_data["refer"] == "refer"


class NoteForm(EntryForm):
    sections = (Section(_("Note"), "reason"),)


class HandBackForm(NoteForm):
    starred = ("reason",)


class BookingForm(UnitForm):
    appointment = date_field(_("Appointment"), required=True)
    time = time_field(_("Time"), help_text=_("On the unit's clock."))
    sections = (Section(_("Appointment"), "appointment", "time", "unit", "reason"),)


class ReferralForm(EntryForm):
    status = one_of(
        _("What happened"),
        {code: label for code, label in codes.ReferralStatus.choices if code not in _NOT_NEWS},
    )
    sections = (Section(_("Referral"), "status", "reason"),)


class PlanForm(EntryForm):
    action = one_of(_("Next step"), dict(codes.PlanAction.choices))
    due = date_field(_("Due"))
    sections = (Section(_("Next step"), "action", "due", "reason"),)


class CallForm(EntryForm):
    outcome = one_of(_("Outcome"), dict(codes.CallOutcome.choices))
    next = date_field(_("Next call"))
    sections = (Section(_("Call"), "outcome", "next", "reason"),)

    def leave_out(self, outcomes: Collection[str]) -> None:
        offered = {code: label for code, label in codes.CallOutcome.choices if code not in outcomes}
        self.fields["outcome"] = one_of(_("Outcome"), offered)


class ClosureForm(EntryForm):
    closure = one_of(_("Why follow-up ends"), dict(codes.ClosureReason.choices))
    sections = (Section(_("Close"), "closure", "reason"),)


class RetractionForm(EntryForm):
    entry = forms.IntegerField(widget=forms.HiddenInput)
    starred = ("reason",)
    sections = (Section(_("Note"), "reason"),)

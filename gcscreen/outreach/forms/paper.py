import json
from typing import Any

from django import forms
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Clinic
from gcscreen.outreach.domain import digits
from gcscreen.patients.domain.register_numbers import person_id_in
from gcscreen.patients.models import RegisterPerson
from gcscreen.register.queries import find
from scoring.fields import FIELDS, Field, Values
from scoring.forms import LIFESTYLE, date_field
from scoring.kinds import Choices
from scoring.problems import Problem
from scoring.rules.assessment import ALARM_SYMPTOMS

ROWS = 25
_LOOK_UP = {
    "hx-post": reverse_lazy("whose_paper_form"),
    "hx-trigger": "change",
    "hx-target": "previous [aria-live]",
}


class QuestionsForm(forms.Form):
    names = forms.MultipleChoiceField(
        label=_("More questions"),
        choices=[(name, FIELDS[name].label) for name in LIFESTYLE],
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )


class DayForm(forms.Form):
    screening_date = date_field(_("Date of the visits"), required=True)

    def __init__(self, *args: Any, clinic: Clinic, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.clinic = clinic

    def clean_screening_date(self) -> str:
        if self.cleaned_data["screening_date"] > str(self.clinic.today()):
            raise forms.ValidationError(_("This date is in the future."))
        return self.cleaned_data["screening_date"]


class Cell(forms.CharField):
    """It is never filled in beforehand. An answer that the paper lacks is typed as a dash."""

    def __init__(self, field: Field) -> None:
        self.kind, self.digits = field.kind, digits.digits_of(field.kind)
        words = {digit: self.kind.show(option) for digit, option in self.digits.items()}
        attrs = {"data-words": json.dumps(words, ensure_ascii=False)} if words else {}
        if isinstance(field.kind, Choices):
            alarms = (digit for digit, option in self.digits.items() if option in ALARM_SYMPTOMS)
            attrs |= {"data-several": "", "data-alarms": "".join(alarms)}
        super().__init__(
            label=field.title,
            required=bool(self.digits),
            widget=forms.TextInput(attrs),
            error_messages={"required": digits.HOW_TO_ANSWER},
        )

    def clean(self, value: Any) -> str:
        try:
            return digits.read(self.kind, super().clean(value))
        except Problem as problem:
            raise forms.ValidationError(str(problem)) from problem


def person_of(clinic: Clinic, scanned: str) -> RegisterPerson:
    """Raises Problem."""
    found = find([clinic], FIELDS["patient_id"].parse(scanned))
    if len(found) != 1:
        raise Problem(_("This number fits nobody on this clinic's register, or several people."))
    return found[0]


class RowForm(forms.Form):
    """One paper form."""

    number = forms.CharField(label=_("Form's barcode"), widget=forms.TextInput(_LOOK_UP))

    def __init__(self, data: Any, place: int, clinic: Clinic, questions: list[Field]) -> None:
        super().__init__(
            data, prefix=str(place), empty_permitted=True, use_required_attribute=False
        )
        self.clinic = clinic
        self.person: RegisterPerson | None = None
        self.fields |= {field.name: Cell(field) for field in (*questions, FIELDS["phone"])}
        for field in self.fields.values():
            field.widget.attrs["class"] = "form-control"

    @property
    def values(self) -> Values:
        return {name: text for name, text in self.cleaned_data.items() if name in FIELDS and text}

    def clean_number(self) -> str:
        try:
            self.person = person_of(self.clinic, self.cleaned_data["number"])
        except Problem as problem:
            raise forms.ValidationError(str(problem)) from problem
        return self.person.number

    def clean_specimen_id(self) -> str:
        if person_id_in(self.cleaned_data["specimen_id"]):
            raise forms.ValidationError(_("This is a form's barcode, and not a tube's."))
        return self.cleaned_data["specimen_id"]

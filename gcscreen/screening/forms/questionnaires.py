from datetime import date
from typing import Any

from django.utils.translation import gettext_lazy as _

from gcscreen.screening.forms import reason_field
from scoring.forms import DIET, LIFESTYLE, SAFETY, Section, ValuesForm
from scoring.problems import Problem
from scoring.records import age_of, with_resident_id
from scoring.rules.assessment import is_alarming

_PERSON = ("name", "birth_date", "sex")


class PatientForm(ValuesForm):
    sections = (
        Section(_("About you"), *_PERSON, "phone"),
        Section(_("Your health"), *SAFETY),
        Section(_("What you eat"), *DIET),
        Section(_("More questions"), *LIFESTYLE, hint=_("Optional."), folded=True),
        Section(_("Your consent"), "consent"),
    )
    required = (*_PERSON, *SAFETY, *DIET, "consent")

    def __init__(self, *args: Any, today: date, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.today = today
        self.fields["consent"].label = _("I agree to be screened and to be contacted")

    @property
    def is_urgent(self) -> bool:
        """Whatever else is wrong with it."""
        return is_alarming({"symptoms": "|".join(self["symptoms"].data or ())})

    def clean(self) -> None:
        if born := self.cleaned_data.get("birth_date"):
            try:
                age_of({"birth_date": born, "screening_date": str(self.today)})
            except Problem as problem:
                self.add_error("birth_date", str(problem))


class QueueForm(PatientForm):
    """No nurse has started it, so it asks for the ID by which one will find it."""

    sections = (
        Section(_("About you"), *_PERSON, "phone", "national_id"),
        *PatientForm.sections[1:],
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["national_id"].help_text = _(
            "Optional. It helps the nurse to find your answers."
        )

    def clean(self) -> None:
        super().clean()
        try:
            self.cleaned_data |= with_resident_id(self.values)
        except Problem as problem:
            self.add_error(problem.field, str(problem))


class DiscardForm(ValuesForm):
    reason = reason_field(required=True)
    sections = (Section(_("Reason"), "reason"),)

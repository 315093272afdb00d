from typing import Any

from django.utils.translation import gettext_lazy as _

from scoring import forms as declared
from scoring.forms import Section, ValuesForm
from scoring.problems import Problem
from scoring.records import with_resident_id
from scoring.rules.assessment import is_alarming

PERSON = ("patient_id", "name", "national_id", "phone", "birth_date", "sex", "screening_date")
MORE_DETAILS = Section(
    _("More details"),
    "locality",
    "address",
    "language",
    "age",
    hint=_("Give an age only if the birth date is not known."),
    folded=True,
)
_ALWAYS_NEEDED = ("name", "screening_date", "consent")


class IntakeForm(ValuesForm):
    sections = (
        Section(_("Patient"), *PERSON, "consent"),
        *declared.QUESTIONS,
        *declared.OPTIONAL,
        MORE_DETAILS,
    )
    required = (*_ALWAYS_NEEDED, *declared.SAFETY, *declared.DIET)
    starred = ("birth_date", "sex")  # Needed, though a resident ID can supply them.

    def __init__(self, *args: Any, is_registered: bool = False, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        code = self.fields["patient_id"]
        code.required = is_registered
        if not is_registered:
            code.help_text = _("If it is blank, the site gives one.")
        if not self.is_bound:
            code.widget.attrs["autofocus"] = True
        elif self._is_alarm_without_consent():
            for name, field in self.fields.items():
                field.required &= name in ("patient_id", *_ALWAYS_NEEDED)

    def _is_alarm_without_consent(self) -> bool:
        """Such a person is not screened, but a clinician must still hear of the symptom."""
        symptoms = "|".join(self["symptoms"].data or ())
        return self["consent"].data == "no" and is_alarming({"symptoms": symptoms})

    def clean(self) -> None:
        super().clean()
        try:
            self.cleaned_data |= with_resident_id(self.values)
        except Problem as problem:
            self.add_error(problem.field, str(problem))
        answers = self.cleaned_data
        if answers.get("consent") == "no" and not self._is_alarm_without_consent():
            self.add_error("consent", _("A person who does not consent cannot be screened."))
        if answers.get("sex") == "":
            self.add_error("sex", _("Choose an answer."))
        if answers.get("birth_date") == answers.get("age") == "":
            self.add_error("birth_date", _("Give the birth date, a resident ID or an age."))

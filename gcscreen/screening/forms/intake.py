from typing import Any

from django.utils.translation import gettext_lazy as _

from gcscreen.patients.domain.register_numbers import is_like_a_number
from scoring import forms as declared
from scoring.fields import names_in
from scoring.forms import Section, ValuesForm
from scoring.problems import Problem
from scoring.records import with_resident_id
from scoring.rules.assessment import is_alarming

PERSON = ("national_id", "name", "sex", "birth_date", "phone", "patient_id", "screening_date")
SAMPLE = ("fasting", "g17_delayed", "specimen_id")
_PLACE = ("locality", "address", "language")
MORE_DETAILS = Section(
    _("More details"),
    *_PLACE,
    "age",
    hint=_("Give an age only if the birth date is not known."),
    folded=True,
    quiet=_PLACE,
)
_RESULTS = (*declared.MAIN_RESULTS, *declared.OTHER_RESULTS)
_ELSEWHERE = (*SAMPLE, *names_in("research"))
ALWAYS_NEEDED = ("name", "screening_date", "consent")


class IntakeForm(ValuesForm):
    sections: tuple[Section, ...] = (
        Section(_("Patient"), *PERSON, "consent"),
        Section(_("Safety questions"), *declared.SAFETY),
        Section(_("Diet and family"), *declared.DIET, "family_history"),
        Section(_("Blood sample"), *SAMPLE, hint=_("If blood has been drawn.")),
        Section(
            _("Blood results"), *(name for name in _RESULTS if name not in _ELSEWHERE), folded=True
        ),
        Section(
            _("More questions"),
            *(name for name in declared.LIFESTYLE if name != "family_history"),
            *names_in("research"),
            hint=declared.MORE_QUESTIONS.hint,
            folded=True,
        ),
        MORE_DETAILS,
    )
    required = (*ALWAYS_NEEDED, *declared.SAFETY, *declared.DIET)
    starred = ("birth_date", "sex")  # Needed, though a resident ID can supply them.

    def __init__(
        self, *args: Any, is_registered: bool = False, numbers_tubes: bool = False, **kwargs: Any
    ) -> None:
        super().__init__(*args, **kwargs)
        code = self.fields["patient_id"]
        code.required = is_registered
        if not is_registered:
            code.widget.attrs["placeholder"] = _("Or the site gives one")
        if numbers_tubes and "specimen_id" in self.fields:
            hint = _("Scan the label, or leave blank and the site gives a number.")
            self.fields["specimen_id"].help_text = hint
        if not self.is_bound:
            self.fields["national_id"].widget.attrs["autofocus"] = True
        elif self._is_alarm_without_consent():
            for name, field in self.fields.items():
                field.required &= name in ("patient_id", *ALWAYS_NEEDED)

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
        if answers.get("specimen_id") and answers.get("fasting") == "":
            self.add_error("fasting", _("Answer this when blood is drawn."))
        if is_like_a_number(answers.get("national_id", "")):
            self.add_error("national_id", _("This register number finds nobody at your clinics."))
        if answers.get("sex") == "":
            self.add_error("sex", _("Choose an answer."))
        if answers.get("birth_date") == answers.get("age") == "":
            self.add_error("birth_date", _("Give the birth date, a resident ID or an age."))

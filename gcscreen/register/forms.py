from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from gcscreen.patients.models import RegisterPerson
from gcscreen.register.queries import DETAILS
from gcscreen.register.services.standings import MARKS
from scoring.fields import Values
from scoring.forms import Section, ValuesForm
from scoring.problems import Problem
from scoring.records import age_of, with_resident_id

NO_MARK = "none"


class MarkForm(forms.Form):
    mark = forms.ChoiceField(label=_("This person"), widget=forms.RadioSelect)

    def __init__(self, *args: Any, person: RegisterPerson, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        choices = [(each.value, each.label) for each in MARKS]
        back = [(NO_MARK, _("Take the mark back"))] if person.mark else []
        self.fields["mark"].choices = [*choices, *back]  # type: ignore[attr-defined]


class DetailsForm(ValuesForm):
    sections = (Section(_("Details"), *DETAILS),)
    required = ("name",)

    def __init__(self, *args: Any, person: RegisterPerson, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.today = person.clinic.today()
        # So that a form left open changes only what was typed in it.
        self.fields["shown"] = forms.JSONField(widget=forms.HiddenInput, initial=dict(self.initial))

    def clean(self) -> None:
        try:
            self.cleaned_data |= (values := with_resident_id(self.values))
            if "birth_date" in values:
                age_of(values | {"screening_date": str(self.today)})
        except Problem as problem:
            self.add_error(problem.field, str(problem))

    @property
    def edits(self) -> Values:
        shown = self.cleaned_data["shown"]
        shown = shown if isinstance(shown, dict) else {}
        typed = self.values_and_blanks
        return {name: value for name, value in typed.items() if value != shown.get(name, "")}

"""The intake form as a device shows it, and as the site reads it later."""

from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from gcscreen.screening.domain.field_groups import RESULTS
from gcscreen.screening.forms.intake import ALWAYS_NEEDED, IntakeForm
from scoring.fields import FIELDS, Values
from scoring.kinds import Text
from scoring.problems import Problem

_TYPED = Text(400)


class VisitForm(IntakeForm):
    """The device's clock gives the date."""

    sections = tuple(each.adapted(RESULTS | {"screening_date"}, {}) for each in IntakeForm.sections)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Only the device reads it, so that a forgotten label is noticed.
        self.fields["no_blood"] = forms.BooleanField(label=_("No blood was taken"), required=False)
        self.fields["specimen_id"].help_text = _("Scan the tube's label.")
        next(each for each in self.helper.layout if "specimen_id" in each.fields).append("no_blood")


class ArrivedForm(IntakeForm):
    """An older page may have asked less. The record then shows which answers are missing."""

    sections = tuple(each.adapted(RESULTS, {}) for each in IntakeForm.sections)
    required = ALWAYS_NEEDED

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.full_clean()

    def clean(self) -> None:
        super().clean()
        if not self.data.get("fasting"):
            self.errors.pop("fasting", None)

    @property
    def typed(self) -> Values:
        """Every answer, whether or not it can be read."""
        sent = {name: self[name].data or "" for name in self.fields if name in FIELDS}
        sent = {
            name: "|".join(each) if isinstance(each, list) else each for name, each in sent.items()
        }
        return {name: _TYPED.parse(text[: _TYPED.max_length]) for name, text in sent.items()}

    def raise_first_error(self) -> None:
        for name, errors in self.errors.items():
            raise Problem(str(errors[0]), name)

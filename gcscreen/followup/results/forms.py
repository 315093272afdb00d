from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from gcscreen.followup.forms import EntryForm, one_of
from gcscreen.followup.models import Stationery
from gcscreen.screening.domain.codes import Telling
from scoring.forms import Section, helper_for

# More would push the result sheet on to a second page.
MOST_LINES = 8
_OF_THE_UNIT = ("place", "phone", "preparation_zh", "preparation_en")


class ToldForm(EntryForm):
    how = one_of(_("How"), dict(Telling.choices))

    def __init__(self, *args: Any, news: str, **kwargs: Any) -> None:
        self.sections = (Section(_("Patient told"), "how", "reason", hint=news),)
        super().__init__(*args, **kwargs)


class StationeryForm(forms.ModelForm):
    class Meta:
        model = Stationery
        fields = ("shows_values", *_OF_THE_UNIT)
        widgets = dict.fromkeys(("preparation_zh", "preparation_en"), forms.Textarea({"rows": 5}))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.helper = helper_for(Section(_("Result sheet"), "shows_values"))
        if self.instance.clinic.has_endoscopy:
            hint = _("For everyone who is booked here, from any clinic.")
            self.helper.layout.append(Section(_("Endoscopy unit"), *_OF_THE_UNIT, hint=hint))
        else:
            self.fields = {"shows_values": self.fields["shows_values"]}

    def clean(self) -> None:
        for name in ("preparation_zh", "preparation_en"):
            if len(self.cleaned_data.get(name, "").splitlines()) > MOST_LINES:
                message = _("Use at most %(count)d lines, so that the sheet stays on one page.")
                self.add_error(name, message % {"count": MOST_LINES})

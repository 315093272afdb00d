from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from gcscreen.lists.actions import MOST_CHOSEN
from gcscreen.screening.domain.entries.tubes import GivingUp, Rejection
from gcscreen.screening.forms import reason_field
from scoring.fields import FIELDS
from scoring.forms import Section, ValuesForm, ask_to_confirm
from scoring.problems import Problem, check_limit
from scoring.rules.blood import SPOILED_BY

MOST_SCANNED, MOST_BLANK_LABELS = MOST_CHOSEN, 1000
LABELS_ON_A4 = 44


class DrawForm(ValuesForm):
    sections = (Section(_("Blood sample"), *SPOILED_BY, "specimen_id"),)
    required = tuple(SPOILED_BY)

    def __init__(self, *args: Any, outstanding: list[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._outstanding = outstanding
        hint = _("Scan the label, or leave blank and the site gives a number.")
        self.fields["specimen_id"].help_text = hint

    def clean(self) -> None:
        doubt = _("Tube %(number)s has no result yet.")
        doubts = [doubt % {"number": number} for number in self._outstanding]
        ask_to_confirm(self, "is_another", _("This is another tube"), doubts)


class GiveUpForm(forms.Form):
    why = forms.ChoiceField(label=_("Why?"), choices=GivingUp, widget=forms.RadioSelect)
    note = reason_field()


class RejectForm(forms.Form):
    why = forms.ChoiceField(label=_("Why?"), choices=Rejection, widget=forms.RadioSelect)
    note = reason_field()


class ScanForm(forms.Form):
    numbers = forms.CharField(
        label=_("Specimen IDs"),
        help_text=_("Scan one tube after another, or paste a column. One on each line."),
        widget=forms.Textarea({"rows": 10, "autofocus": True, "spellcheck": "false"}),
    )
    event = forms.ChoiceField(
        label=_("These tubes are"),
        choices=[
            ("received", _("Received at the laboratory")),
            ("sent", _("Being sent to the laboratory")),
            (_("Rejected by the laboratory"), Rejection.choices),
        ],
    )
    note = forms.CharField(label=_("Note on a rejection"), max_length=1000, required=False)

    def clean_numbers(self) -> list[str]:
        lines = self.cleaned_data["numbers"].replace("\t", "\n").splitlines()
        try:
            check_limit(
                len(lines), MOST_SCANNED, gettext("Scan at most %(limit)s tubes at a time.")
            )
            numbers = [FIELDS["specimen_id"].parse(line).upper() for line in lines]
        except Problem as problem:
            raise forms.ValidationError(str(problem)) from problem
        return list(dict.fromkeys(filter(None, numbers)))


class BlankLabelsForm(forms.Form):
    count = forms.IntegerField(
        label=_("How many numbers?"),
        min_value=1,
        max_value=MOST_BLANK_LABELS,
        initial=LABELS_ON_A4,
        help_text=_("An A4 sheet has 44 labels."),
    )


class LayoutForm(forms.Form):
    paper = forms.ChoiceField(
        label=_("Paper"),
        choices={
            "sheet": _("A4, 44 labels of 48.5 × 25.4 mm"),
            "roll": _("Label printer, 50 × 30 mm"),
        },
        widget=forms.Select({"class": "form-select form-select-sm"}),
    )
    copies = forms.IntegerField(
        label=_("Copies of each"),
        min_value=1,
        max_value=4,
        widget=forms.NumberInput({"class": "form-control form-control-sm"}),
    )
    used = forms.IntegerField(
        label=_("Labels already used on the first sheet"),
        min_value=0,
        max_value=LABELS_ON_A4 - 1,
        widget=forms.NumberInput({"class": "form-control form-control-sm"}),
    )

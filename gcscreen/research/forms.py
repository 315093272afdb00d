from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Clinic
from scoring import options
from scoring.fields import FIELDS
from scoring.forms import date_field
from scoring.rules.registry import DEFAULT_RULE


class UploadForm(forms.Form):
    file = forms.FileField(
        label=_("Model file"),
        help_text=_("JSON, with at least one worked example. The example must reproduce."),
        widget=forms.FileInput({"accept": ".json"}),
    )


def _p_value(label: Any, help_text: Any) -> forms.FloatField:
    widget = forms.TextInput({"inputmode": "decimal"})
    return forms.FloatField(
        label=label, help_text=help_text, min_value=0.0001, max_value=1, widget=widget
    )


class FitForm(forms.Form):
    name = forms.CharField(label=_("Name of the rule"), max_length=100)
    first = date_field(_("Screened from"), help_text=_("Blank for all."))
    last = date_field(_("Screened to"), help_text=_("Blank for all."))
    rule = forms.ChoiceField(
        label=_("Screenings scored by"),
        choices=options.RULES,
        help_text=_("That rule decided who was scoped."),
    )
    outcome = forms.ChoiceField(label=_("Outcome"), required=False)
    validation = forms.ChoiceField(
        label=_("Validation"),
        choices={"bootstrap": _("Bootstrap"), "split": _("2:1 split, as in the paper")},
    )
    seed = forms.IntegerField(
        label=_("Seed"),
        min_value=0,
        max_value=2**31,
        help_text=_("The same seed and data give the same rule."),
        widget=forms.TextInput({"inputmode": "numeric"}),
    )
    entry_p = _p_value(
        _("Entry p-value"), _("A variable enters if its p, tested alone, is below this.")
    )
    removal_p = _p_value(
        _("Removal p-value"), _("A variable is removed if its p in the model is above this.")
    )
    new_cut_offs = forms.BooleanField(label=_("Find new cut-offs for the markers"), required=False)
    exclude = forms.MultipleChoiceField(
        label=_("Leave out"), required=False, widget=forms.CheckboxSelectMultiple
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        # Imported here so that other pages do not wait for the statistics libraries.
        from scoring.development.points.cohort import SUBTYPES
        from scoring.development.points.preparation import Options
        from scoring.development.points.variables import MARKER_GROUPS, candidates

        super().__init__(*args, **kwargs)
        self.initial = vars(Options()) | {"name": _("Local points rule")}
        if not Clinic.objects.exclude(rule=DEFAULT_RULE.code).exists():
            del self.fields["rule"]
        kinds = options.CANCER_SITES | options.LAUREN_TYPES
        outcomes = {"": _("All gastric cancers")} | {name: kinds[name] for name in SUBTYPES}
        variables = {name: FIELDS[name].label for name in (*candidates(), *MARKER_GROUPS)}
        self.fields["outcome"].choices = outcomes  # type: ignore[attr-defined]
        self.fields["exclude"].choices = variables  # type: ignore[attr-defined]

    def clean_last(self) -> str:
        first, last = self.cleaned_data.get("first"), self.cleaned_data["last"]
        if first and last and first > last:
            raise forms.ValidationError(_("The first date is after the last."))
        return last

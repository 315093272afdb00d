from django import forms
from django.utils.translation import gettext_lazy as _

from gcscreen.outreach.domain import parcel
from scoring.problems import Problem


class FileForm(forms.Form):
    file = forms.FileField(label=_("Outreach file"))

    def clean_file(self) -> parcel.Parcel:
        try:
            return parcel.read(self.cleaned_data["file"].read(parcel.MOST_BYTES + 1))
        except Problem as problem:
            raise forms.ValidationError(str(problem)) from problem

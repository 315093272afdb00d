from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _


class ExportForm(forms.Form):
    format = forms.ChoiceField(
        label=_("Format"),
        choices={"xlsx": _("Excel, to open in a spreadsheet"), "csv": _("CSV, for other programs")},
        initial="xlsx",
        widget=forms.RadioSelect,
    )
    identified = forms.BooleanField(
        label=_("Include names, IDs, birth dates and each patient's history"),
        help_text=_("Such a file can be imported again. Keep it as safely as the patients' notes."),
        required=False,
    )

    def __init__(self, may_identify: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        if not may_identify:
            del self.fields["identified"]

import re
from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Clinic, Target

COLUMNS = {
    "screenings": (_("Screening target"), 10_000_000),
    "gastroscopies": (_("Gastroscopy target"), 10_000_000),
    "early_diagnosis_rate": (_("Early diagnosis target (%)"), 100),
}


class _Count(forms.IntegerField):
    def __init__(self, label: str, most: int, initial: int | None) -> None:
        box = forms.TextInput(
            {"inputmode": "numeric", "aria-label": label, "class": "form-control"}
        )
        super().__init__(
            label=label, initial=initial, required=False, widget=box, min_value=1, max_value=most
        )
        # Only what was changed is saved, so that an old page undoes nobody's work.
        self.show_hidden_initial = True

    def to_python(self, value: Any) -> int | None:
        return super().to_python(value and re.sub(r",(?=\d{3})|%$", "", str(value).strip()))


class TargetsForm(forms.Form):
    def __init__(self, clinics: list[Clinic], year: int, **options: Any) -> None:
        super().__init__(**options)
        self.clinics = clinics
        stored = {each.clinic_id: each for each in Target.objects.filter(year=year)}
        for clinic in clinics:
            for name, (label, most) in COLUMNS.items():
                initial = getattr(stored.get(clinic.pk), name, None)
                self.fields[f"{name}-{clinic.pk}"] = _Count(f"{clinic}: {label}", most, initial)

    def rows(self) -> list[tuple[Clinic, list[forms.BoundField]]]:
        return [(each, [self[f"{name}-{each.pk}"] for name in COLUMNS]) for each in self.clinics]

    def changes(self) -> Iterator[tuple[int, str, int | None]]:
        """The clinic's ID, the target's name and its new value."""
        for key in self.changed_data:
            name, clinic_id = key.split("-")
            yield int(clinic_id), name, self.cleaned_data[key]

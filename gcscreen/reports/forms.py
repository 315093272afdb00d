from typing import Any, Self

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Clinic
from gcscreen.clinics.regions import Regions
from gcscreen.screening.counts.dimension_labels import words_for
from gcscreen.screening.queries.selection import UNKNOWN

FILTERS = ("clinic", "region", "from", "to", "sex", "age_band")
MOST = 2_000_000_000


def filter_fields(clinics: list[Clinic], query: QueryDict) -> list[dict[str, Any]]:
    """The filter bar. It is plain data because a form takes 15 ms to draw 115 options."""
    regions = [region.name for region in Regions().around(clinics)]
    choices: dict[str, tuple[Any, Any, dict[str, str]]] = {
        "clinic": (_("Clinic"), _("All clinics"), {clinic.code: clinic.name for clinic in clinics}),
        "region": (_("Region"), _("All regions"), {region: region for region in regions}),
    }
    for dimension in ("sex", "age_band"):
        name, words = words_for(dimension)
        choices[dimension] = name, _("All"), {code or UNKNOWN: word for code, word in words.items()}
    return [_select(name, *each, query) for name, each in choices.items() if len(each[2]) > 1]


def _select(
    name: str, label: Any, every: Any, options: dict[str, str], query: QueryDict
) -> dict[str, Any]:
    chosen = query.getlist(name)
    if len(chosen) > 1:  # Only an address can ask for several.
        every, chosen = _("%(count)d chosen") % {"count": len(chosen)}, []
    return {
        "name": name,
        "label": label,
        "options": {"": every} | options,
        "value": "".join(chosen),
    }


def _number(field: type[forms.IntegerField], label: Any, least: int = 0, **more: Any) -> Any:
    widget = forms.TextInput({"inputmode": "decimal"})
    return field(label=label, min_value=least, max_value=MOST, widget=widget, **more)


class CapacityForm(forms.Form):
    people = _number(forms.IntegerField, _("People to screen"), least=1, initial=10_000)
    slots = _number(forms.IntegerField, _("Gastroscopy slots"), initial=3_000)
    screening_cost = _number(forms.FloatField, _("Cost of one screening"), required=False)
    gastroscopy_cost = _number(forms.FloatField, _("Cost of one gastroscopy"), required=False)
    source = forms.ChoiceField(
        label=_("Counts to plan from"),
        choices={"study": _("The study's"), "local": _("Ours, as filtered")},
        initial="study",
    )

    @classmethod
    def asked(cls, query: QueryDict) -> Self:
        """What the address leaves out takes its initial value, so the page opens on a plan."""
        return cls(
            {name: query.get(name, field.initial) for name, field in cls.base_fields.items()}
        )

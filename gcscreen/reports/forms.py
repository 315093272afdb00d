import re
import unicodedata
from datetime import date
from typing import Any, Self

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Clinic
from gcscreen.clinics.regions import Regions
from gcscreen.reports.domain.periods import Dates, last_quarter, whole_months
from gcscreen.reports.queries.workload import Workload
from gcscreen.screening.counts.dimension_labels import words_for
from gcscreen.screening.counts.tally import month_of
from gcscreen.screening.queries.selection import UNKNOWN

PLACE_FILTERS = ("clinic", "region")
PLACE_AND_DATES = (*PLACE_FILTERS, "from", "to")
FILTERS = (*PLACE_FILTERS, "locality", "from", "to", "sex", "age_band")
MOST = 2_000_000_000
_IN_THOUSANDS = re.compile(r"\d{1,3}([, ]\d{3})+(\.\d*)?")


def presets(today: date) -> dict[Any, Dates]:
    month = month_of(today)
    return {
        _("This month"): whole_months(month, 1),
        _("Last quarter"): last_quarter(today),
        _("This year"): whole_months(month - month % 12, 12),
        _("Last year"): whole_months(month - month % 12 - 12, 12),
    }


def filter_fields(clinics: list[Clinic], query: QueryDict) -> list[dict[str, Any]]:
    """The filter bar. It is plain data because a form takes 15 ms to draw 115 options."""
    regions = [region.name for region in Regions().around(clinics)]
    choices: dict[str, tuple[Any, Any, dict[str, str]]] = {
        "region": (_("Region"), _("All"), {region: region for region in regions}),
        "clinic": (_("Clinic"), _("All"), {clinic.code: clinic.name for clinic in clinics}),
    }
    if locality := query.get("locality"):  # It is chosen from a clinic's table.
        name = _("Not recorded") if locality == UNKNOWN else locality
        choices["locality"] = _("Locality"), _("All"), {locality: str(name)}
    for dimension in ("sex", "age_band"):
        name, words = words_for(dimension)
        choices[dimension] = name, _("All"), {code or UNKNOWN: word for code, word in words.items()}
    return [
        _select(name, *each, query)
        for name, each in choices.items()
        if len(each[2]) > 1 or name == "locality"
    ]


def _select(
    name: str, label: Any, every: Any, options: dict[str, str], query: QueryDict
) -> dict[str, Any]:
    """Only an address can choose several. They stay chosen until the filters are cleared."""
    chosen = list(filter(None, query.getlist(name)))
    if len(chosen) > 1:
        options = {"": _("%(count)d chosen") % {"count": len(chosen)}}
        return {"name": name, "label": label, "options": options, "several": chosen}
    return {
        "name": name,
        "label": label,
        "options": {"": every} | options,
        "value": "".join(chosen),
    }


class _Typed(forms.TextInput):
    """A number as people type it, such as 10,000."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        text = unicodedata.normalize("NFKC", str(data.get(name) or "")).strip()
        return re.sub("[, ]", "", text) if _IN_THOUSANDS.fullmatch(text) else text


def _number(field: type[forms.IntegerField], label: Any, least: int = 0, **more: Any) -> Any:
    widget = _Typed({"inputmode": "decimal"})
    return field(label=label, min_value=least, max_value=MOST, widget=widget, **more)


class CapacityForm(forms.Form):
    slots = _number(forms.IntegerField, _("Gastroscopy slots a week"))
    people = _number(forms.IntegerField, _("People screened a year"), least=1)
    others = _number(
        forms.FloatField,
        _("Other gastroscopies a week"),
        required=False,
        help_text=_("Symptoms, repeats, surveillance."),
    )
    source = forms.ChoiceField(
        label=_("Counts to plan from"),
        choices={"study": _("The study's"), "local": _("Ours, as filtered")},
    )
    screening_cost = _number(forms.FloatField, _("Cost of one screening"), required=False)
    gastroscopy_cost = _number(forms.FloatField, _("Cost of one gastroscopy"), required=False)

    @classmethod
    def asked(cls, query: QueryDict, site: Workload) -> Self:
        """What the address leaves out is the site's own, so the page opens on a plan."""
        # A site with nothing to go by gets an example.
        usual = {
            "slots": site.slots_a_week or 40,
            "people": site.people_a_year or 10_000,
            "others": f"{site.others_a_week:g}",
            "source": "study",
        }
        return cls(usual | query.dict())

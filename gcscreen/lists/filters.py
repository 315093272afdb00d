"""The boxes above a list. Each reads one parameter of its address."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.http import Http404
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request
from scoring.fields import FIELDS
from scoring.problems import Problem

SAMPLED_ROWS = 2000


@dataclass(frozen=True)
class Filter:
    name: str
    label: Any
    # A lookup such as "date__gte", or a function from the chosen value to a condition.
    lookup: str | Callable[[str], Q]

    def condition(self, value: str) -> Q:
        return self.lookup(value) if callable(self.lookup) else Q(**{self.lookup: value})

    def box(self, rows: QuerySet[Any], value: str) -> dict[str, Any] | None:
        """For `lists/filters.html`. None where there is nothing to choose between."""
        return {"type": "text"}


@dataclass(frozen=True)
class Day(Filter):
    def condition(self, value: str) -> Q:
        return super().condition(FIELDS["screening_date"].parse(value))

    def box(self, rows: QuerySet[Any], value: str) -> dict[str, Any] | None:
        return {"type": "date"}


@dataclass(frozen=True)
class OneOf(Filter):
    options: Mapping[Any, Any]

    def condition(self, value: str) -> Q:
        if value not in self.options:
            raise Problem(_("The address holds a filter that does not exist."))
        return super().condition(value)

    def box(self, rows: QuerySet[Any], value: str) -> dict[str, Any] | None:
        return {"options": list(self.options.items())} if value or len(self.options) > 1 else None


@dataclass(frozen=True)
class Among(Filter):
    """The values that a text column has on this list. On a long list, any other can be typed."""

    lookup: str
    # Whether to offer it on a long list whose first rows have no value.
    is_in_use: bool = True

    def box(self, rows: QuerySet[Any], value: str) -> dict[str, Any] | None:
        sample = list(rows.order_by().values_list(self.lookup, flat=True)[:SAMPLED_ROWS])
        found = sorted(filter(None, {*sample, value}))
        if len(sample) == SAMPLED_ROWS and (found or self.is_in_use):
            return {"type": "text", "suggestions": found}
        return {"options": [(each, each) for each in found]} if found else None


def clinics_in_view(request: Request, action: Can = Can.VIEW) -> list[Clinic]:
    """All those where the user may do this, unless the address names some."""
    clinics = request.actor.clinics(action)
    if codes := set(request.GET.getlist("clinic")) - {""}:
        clinics = [clinic for clinic in clinics if clinic.code in codes]
        if len(clinics) < len(codes):
            raise Http404
    return clinics

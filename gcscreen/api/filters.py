"""The filters that a URL may hold. None of them names a patient."""

from datetime import date

from django.utils.translation import gettext as _
from ninja import Schema
from pydantic import Field

from gcscreen.api.requests import Call, require
from gcscreen.clinics.access import Can
from gcscreen.core.ids import LARGEST_ID
from gcscreen.exchange.imports.receiving import MAX_RECORDS
from gcscreen.screening.queries.selection import Selection
from scoring.problems import Problem
from scoring.rules.registry import RULES, tier_key


class Period(Schema):
    first: date | None = Field(None, alias="from")
    to: date | None = None


class Filters(Period):
    recommendation: list[str] = []
    rule: list[str] = []
    tier: list[str] = []
    step: list[str] = []
    after: int = Field(0, ge=0, le=LARGEST_ID)
    limit: int = Field(100, ge=1, le=MAX_RECORDS)


def selected(request: Call, action: Can, filters: Schema) -> Selection:
    """Refuses an unknown filter, because ignoring it would return more than was asked for."""
    require(request, action)
    names = [field.alias or name for name, field in type(filters).model_fields.items()]
    if not request.GET.keys() <= set(names):
        raise Problem(_("The address may hold only: %(names)s.") % {"names": ", ".join(names)})
    query = request.GET.copy()
    query.setlist("tier", [key for tier in query.getlist("tier") for key in _keys(tier)])
    return Selection.from_query(request.actor, action, query)


def _keys(tier: str) -> list[str]:
    """A list gives each screening's own tier, so `low` means the low tier of any rule."""
    return [tier_key(rule, tier) for rule in RULES.values() if tier in rule.tiers] or [tier]

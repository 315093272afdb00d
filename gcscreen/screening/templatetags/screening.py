from typing import Any

from django import template

from gcscreen.clinics.access import Actor, Can
from gcscreen.lists.columns import Cell
from gcscreen.screening.domain import labels
from gcscreen.screening.domain.pathway import play, steps
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.queries.transfers import incoming
from scoring import options
from scoring.fields import CARRIED, FIELDS
from scoring.rules.recall import DEFAULT_MONTHS

register = template.Library()
_VOCABULARIES: dict[str, Any] = {
    "recommendation": options.RECOMMENDATIONS,
    "tier": options.ANY_TIER,
    "step": labels.STEPS,
    "reason": labels.REASONS,
}


@register.filter
def word(code: str, vocabulary: str) -> str:
    """A code in words: `{{ row.tier|word:"tier" }}`, or any declared field's value."""
    if field := FIELDS.get(vocabulary) or CARRIED.get(vocabulary):
        return field.kind.show(code or "")
    return _VOCABULARIES[vocabulary].get(code, "")


@register.filter
def to_call(number: str) -> str:
    return Cell.phone(number).html


@register.inclusion_tag("screening/transfer_notice.html")
def transfer_notice(actor: Actor) -> dict[str, int]:
    return {"count": incoming(actor).count() if actor.can_anywhere(Can.MANAGE) else 0}


@register.filter
def has_alarm(patient: PatientRecord) -> bool:
    """Whether any of their screenings is on Urgent. No recall interval bears on that."""
    return any(step.is_urgent for step in steps(patient, play(patient), DEFAULT_MONTHS))

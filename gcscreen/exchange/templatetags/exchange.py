from django import template

from gcscreen.clinics.access import Actor
from gcscreen.core.translating import in_active_language
from gcscreen.exchange.imports.wording import STATUSES
from gcscreen.exchange.unmatched.queries import listed_rows

register = template.Library()
register.filter(in_active_language)


@register.filter
def status_word(status: str) -> str:
    return str(STATUSES.get(status, status))


@register.inclusion_tag("exchange/waiting_notice.html")
def waiting_notice(actor: Actor) -> dict[str, int]:
    """These rows belong to no screening, so no worklist shows them."""
    return {"urgent": listed_rows(actor).filter(is_urgent=True).count()}

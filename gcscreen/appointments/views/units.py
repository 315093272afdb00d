"""What the diary's pages share."""

from collections.abc import Collection
from datetime import date

from django.contrib import messages
from django.urls import reverse
from django.utils.translation import gettext as _

from gcscreen.appointments.offers import Offer
from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.requests import Request
from gcscreen.followup.together import by_reason

_YEARS = range(2000, 2200)


def day_in(text: str) -> date | None:
    """From an address."""
    try:
        day = date.fromisoformat(text)
    except ValueError:
        return None
    return day if day.year in _YEARS else None


def shown(request: Request, offers: Collection[Offer]) -> Collection[Offer]:
    audit(request.actor.user_id, Action.LIST, (each.followup.patient.key for each in offers))
    return offers


def report(request: Request, offers: Collection[Offer], otherwise: str) -> str:
    """Say who was booked and name who was not. Returns where to go: to tell them, if anyone."""
    booked = sum(1 for each in offers if each.slot)
    if booked:
        done = _("Booked: %(count)d. They wait here until they have been told.")
        messages.success(request, done % {"count": booked})
    left_out = ((each.followup, str(each.why_not)) for each in offers if not each.slot)
    for line in by_reason(request.actor, left_out):
        messages.warning(request, line)
    return reverse("results_to_give") if booked else otherwise

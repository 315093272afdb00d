"""Booking many patients at once. Each of them has then to be told."""

from collections.abc import Collection
from datetime import date, datetime

from django.db import transaction

from gcscreen.appointments.models import Closure
from gcscreen.appointments.offers import Offer, first_places, new_places
from gcscreen.appointments.queries import Diary
from gcscreen.appointments.services.booking import take, unbook
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.followup.together import editing_each
from gcscreen.screening.domain.codes import WhyUnbooked
from gcscreen.screening.services.storage.places import lock_units


def book_list(
    actor: Actor,
    screening_ids: Collection[int],
    first_day: date | None = None,
    shown_at: datetime | None = None,
) -> list[Offer]:
    """The most pressing get the earliest places. Whoever changed after `shown_at` gets none."""
    with editing_each(actor, screening_ids, Can.CONTACT) as followups:
        lock_units({each.unit_id for each in followups})
        offers = list(first_places(followups, first_day, shown_at))
        for followup, diary, slot, _why_not in offers:
            if slot:
                take(followup, "", diary, slot, must_be_told=True)
    return offers


def rebook(actor: Actor, unit: Clinic, screening_ids: Collection[int]) -> list[Offer]:
    """Move those of these who are still displaced. With no free place, one goes back to To book."""
    with editing_each(actor, screening_ids, Can.CONTACT) as followups:
        lock_units([unit.pk])
        diary = Diary.of(unit)
        displaced = set(diary.displaced())
        moving = [each for each in followups if each.screening.id in displaced]
        offers = list(new_places(moving, diary))
        for followup, _diary, slot, _why_not in offers:
            unbook(followup, "", WhyUnbooked.UNIT_CLOSED)
            if slot and followup.may_book:
                take(followup, "", diary, slot, must_be_told=True)
    return offers


@transaction.atomic
def close(actor: Actor, closure: Closure) -> list[Offer]:
    """Nobody stays booked at a time that is closed."""
    closing = Diary.of(closure.unit).displaced_by(closure)
    closure.save()
    return rebook(actor, closure.unit, closing)

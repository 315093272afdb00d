"""Calls, letters and texts to synthetic people. Every share here is invented."""

from datetime import date
from itertools import islice
from random import Random

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.messaging.models import State, Text
from gcscreen.messaging.queries.due import Outbox
from gcscreen.messaging.services.taking import record_sent, take
from gcscreen.screening.domain.codes import CallOutcome, ReferralStatus
from gcscreen.screening.domain.entries.base import Content
from gcscreen.screening.domain.entries.decisions import Call, Referral
from gcscreen.screening.domain.entries.notices import Letter, LetterSent, TextSent, Topic
from gcscreen.screening.services.changes import Noted


def with_contact(random: Random, entries: tuple[Noted, ...], clinic: Clinic) -> tuple[Noted, ...]:
    """Those who go on to miss their appointment were contacted a little less."""
    referrals = [
        (at, each.content) for at, each in enumerate(entries) if isinstance(each.content, Referral)
    ]
    if not referrals:
        return entries
    at, first = referrals[0]
    is_booked = first.status is ReferralStatus.BOOKED
    chance = 0.55 if is_booked and len(referrals) == 1 else 0.42
    ways = _ways(first.on, is_booked)[: 3 if clinic.sends_texts else 2]
    made = [Noted(each) for each in ways if random.random() < chance]
    return (*entries[: at + is_booked], *made, *entries[at + is_booked :])


def _ways(on: date, is_booked: bool) -> list[Content]:
    return [
        Call(on=on, outcome=CallOutcome.AGREED if is_booked else CallOutcome.UNWILLING),
        LetterSent(on=on, letter=Letter.APPOINTMENT if is_booked else Letter.PLEASE_BOOK),
        TextSent(on=on, about=Topic.APPOINTMENT if is_booked else Topic.RESULT),
    ]


def fill_outbox(clinic: Clinic) -> None:
    """As if a gateway had taken a few texts, refused one, and not answered for another."""
    due = list(islice((d for d in Outbox(clinic).due() if d.message.topic != Topic.REMINDER), 6))
    take(clinic, due[:1], state=State.REFUSED, code="isv.MOBILE_NUMBER_ILLEGAL")
    take(clinic, due[1:2], state=State.UNKNOWN)
    take(clinic, due[2:], state=State.SENDING)
    record_sent(Actor.of(None), Text.objects.filter(state=State.SENDING))

"""Which place each of several patients would get. Nothing here is stored."""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from gcscreen.appointments.domain import Slot
from gcscreen.appointments.queries import Diary
from gcscreen.clinics.models import Clinic
from gcscreen.followup.domain import FollowUp
from gcscreen.screening.domain.entries.decisions import day_and_time

CHANGED = _("Not booked, because the record has changed")
NOT_WAITING = _("Not booked, because no appointment is needed now")
HAS_ANOTHER = _("Not booked, because there is an appointment already")
NO_DIARY = _("Not booked, because the unit keeps no diary")
FULL = _("Not booked, because there is no free place")


class Offer(NamedTuple):
    followup: FollowUp
    diary: Diary
    slot: Slot | None = None
    why_not: Any = ""

    @property
    def when(self) -> str:
        return day_and_time(self.slot.day, self.slot.time) if self.slot else ""


def diaries_for(followups: Iterable[FollowUp]) -> dict[int, Diary]:
    return Diary.of_each(Clinic.objects.filter(pk__in={each.unit_id for each in followups}))


def first_places(
    followups: list[FollowUp], first_day: date | None, shown_at: datetime | None
) -> Iterator[Offer]:
    """For patients who wait for an appointment, in the order given."""
    diaries, served = diaries_for(followups), set()
    for followup in followups:
        diary = diaries[followup.unit_id]
        why_not = HAS_ANOTHER if followup.patient in served else _obstacle(followup, shown_at)
        if why_not or not diary.is_kept:
            yield Offer(followup, diary, why_not=why_not or NO_DIARY)
        else:
            served.add(followup.patient)
            yield _offer(followup, diary, first_day)


def new_places(followups: list[FollowUp], diary: Diary) -> Iterator[Offer]:
    """For patients who have lost theirs. Only an urgent one is moved to an earlier day."""
    for followup in followups:
        if booking := followup.booking:
            yield _offer(followup, diary, booking.appointment)


def _obstacle(followup: FollowUp, shown_at: datetime | None) -> Any:
    steps = (followup.step, *(step for _screening, step in followup.others))
    if any(step.name == "booked" and step.due and step.due >= followup.today for step in steps):
        return HAS_ANOTHER
    if not followup.may_book or followup.step.name not in ("to_book", "missed", "booked"):
        return NOT_WAITING
    return CHANGED if shown_at and followup.has_changed_since(shown_at) else ""


def _offer(followup: FollowUp, diary: Diary, first_day: date | None) -> Offer:
    """Never today, because the patient has yet to hear of it. Nothing delays an urgent one."""
    tomorrow, is_urgent = diary.today + timedelta(1), followup.step.is_urgent
    since = max(first_day, tomorrow) if first_day and not is_urgent else tomorrow
    if not (slot := diary.first_free(since, is_urgent)):
        return Offer(followup, diary, why_not=FULL)
    diary.pencil_in(slot, followup.screening.id or 0)
    return Offer(followup, diary, slot)

"""A screening's tubes, worked out from its specimen IDs, its results and what staff recorded."""

from dataclasses import dataclass, field
from datetime import date
from typing import TYPE_CHECKING

from django.db.models import TextChoices
from django.utils.translation import pgettext_lazy

from gcscreen.screening.domain.codes import Cause
from gcscreen.screening.domain.entries.assessments import Assessed
from gcscreen.screening.domain.entries.tubes import (
    AboutTube,
    Drawn,
    GivenUp,
    GivingUp,
    Received,
    Rejected,
    Sent,
)
from scoring.fields import Values
from scoring.rules.blood import MARKERS, SPOILED_BY, has_blood

if TYPE_CHECKING:
    from gcscreen.screening.domain.patient_record import Entry, ScreeningRecord


class TubeStatus(TextChoices):
    DRAWN = "drawn", pgettext_lazy("of a tube", "Drawn")
    SENT = "sent", pgettext_lazy("of a tube", "Sent")
    RECEIVED = "received", pgettext_lazy("of a tube", "At the laboratory")
    REPORTED = "reported", pgettext_lazy("of a tube", "Reported")
    REJECTED = "rejected", pgettext_lazy("of a tube", "Rejected")
    LOST = "lost", pgettext_lazy("of a tube", "Lost")
    CANCELLED = "cancelled", pgettext_lazy("of a tube", "Not needed")


OUTSTANDING = (TubeStatus.DRAWN, TubeStatus.SENT, TubeStatus.RECEIVED)
GIVEN_UP = (TubeStatus.LOST, TubeStatus.CANCELLED)
FAILED = (TubeStatus.REJECTED, TubeStatus.LOST)


@dataclass(slots=True, eq=False)
class TubeRecord:
    number: str  # In upper case.
    drawn_on: date
    # The entry that first gave its number to the screening. An undo may have taken that away.
    entry: "Entry | None" = None
    was_drawn_later: bool = False
    # False if its results came with its number, and nothing else is known of it.
    is_tracked: bool = False
    sent: Sent | None = None
    received: Received | None = None
    ended: Rejected | GivenUp | None = None
    is_reported: bool = False
    # Its number was erased from the screening before any result came.
    is_struck_out: bool = False
    # The screening's inputs, when they last named this tube.
    inputs: Values = field(default_factory=dict)

    @property
    def status(self) -> TubeStatus:
        if isinstance(self.ended, Rejected):
            return TubeStatus.REJECTED
        if self.is_reported:
            return TubeStatus.REPORTED
        if self.ended and self.ended.reason is GivingUp.LOST:
            return TubeStatus.LOST
        if self.ended or self.is_struck_out:
            return TubeStatus.CANCELLED
        if self.received:
            return TubeStatus.RECEIVED
        return TubeStatus.SENT if self.sent else TubeStatus.DRAWN

    @property
    def is_outstanding(self) -> bool:
        return not (self.is_reported or self.ended or self.is_struck_out)

    @property
    def conditions(self) -> Values:
        """How it was taken and kept. What is not known is blank."""
        return {name: self.inputs.get(name, "") for name in SPOILED_BY}


class Tubes(list[TubeRecord]):
    """In the order that they were drawn."""

    # The one that the screening's specimen ID names now.
    current: TubeRecord | None = None

    def numbered(self, number: str) -> TubeRecord | None:
        return next((tube for tube in self if tube.number == number.upper()), None)

    @property
    def unsettled(self) -> TubeRecord | None:
        """A tube that is outstanding, or else the current one if it gave no sound result."""
        for tube in self:
            if tube.is_outstanding:
                return tube
        current = self.current
        return current if current and current.status is not TubeStatus.REPORTED else None


NO_TUBES = Tubes()


def tubes_of(screening: "ScreeningRecord") -> Tubes:
    if len(screening.entries) == 1 and "specimen_id" not in screening.inputs:
        return NO_TUBES
    tubes, before = Tubes(), Values()
    for entry in screening.entries.in_force():
        content = entry.content
        if type(content) is Assessed:
            if tubes or "specimen_id" in content.inputs:
                _reassess(tubes, entry, before, content.inputs, screening.date)
            before = content.inputs
        elif isinstance(content, AboutTube) and content.number:
            _record(tubes, entry, content)
    tubes[:] = [tube for tube in tubes if tube.entry]
    return tubes


def _record(tubes: Tubes, entry: "Entry", content: AboutTube) -> None:
    tube = tubes.numbered(content.number)
    if tube is None:
        tubes.append(tube := TubeRecord(content.number.upper(), content.on))
    tube.is_tracked = True
    match content:
        case Drawn():
            tube.entry, tube.was_drawn_later = tube.entry or entry, True
        case Sent():
            tube.sent = content
        case Received():
            # One that was given up has turned up after all.
            tube.received = content
            tube.ended = tube.ended if isinstance(tube.ended, Rejected) else None
        case Rejected() | GivenUp():
            tube.ended = content


def _reassess(tubes: Tubes, entry: "Entry", before: Values, now: Values, day: date) -> None:
    number, cause, former = now.get("specimen_id", "").upper(), entry.origin.cause, tubes.current
    if cause is Cause.MERGE:
        # The joined screening's tube is another one, and its results are its own.
        former, is_known = None, tubes.numbered(number)
        has_results = has_blood(now) and not (is_known and any(each.is_reported for each in tubes))
    else:
        has_results = _brings_results(before, now, cause)
    if not number:
        if former and former.is_outstanding:
            former.is_reported, former.is_struck_out = has_results, not has_results
        tubes.current = None
        return
    tube = tubes.numbered(number)
    if tube is None and former and not former.ended and (former.is_outstanding or not has_results):
        # The number was corrected, or the laboratory reports it under a number of its own.
        tube, former.number = former, number
    elif tube is None:
        tubes.append(tube := TubeRecord(number, day))
        has_results = has_results or (len(tubes) == 1 and has_blood(now))
    if not tube.was_drawn_later:
        tube.drawn_on = day
    tube.entry, tube.inputs, tube.is_struck_out = tube.entry or entry, now, False
    tube.is_reported = has_results or (tube.is_reported and has_blood(now))
    tube.is_tracked |= not tube.is_reported
    tubes.current = tube


def _brings_results(before: Values, now: Values, cause: Cause | None) -> bool:
    """A correction of an earlier tube's result is no report on the present one."""
    changed = (name for name in MARKERS if name in now and now[name] != before.get(name))
    return any(cause is not Cause.CORRECTION or name not in before for name in changed)

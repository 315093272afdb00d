"""What a form, a file or the API asks for, and what came of it."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Literal, NamedTuple, Self

import msgspec

from gcscreen.screening.domain.codes import Cause
from gcscreen.screening.domain.entries import AnyContent
from gcscreen.screening.domain.entries.base import anonymous_values
from gcscreen.screening.domain.entries.tubes import Rejection
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.domain.patient_record import Origin
from scoring.fields import Values

Status = Literal["new", "changed", "unchanged", "waiting", "refused"]


class Noted(NamedTuple):
    """An entry that comes with a change, as in another site's export."""

    content: AnyContent
    note: str = ""
    cause: Cause | None = None


class Change(msgspec.Struct, frozen=True, omit_defaults=True):
    """It is stored as JSON, so its field names never change."""

    clinic_id: int
    # A field left out stays as it is; a blank one is erased.
    values: Values
    # The caller's own mark, such as a row number. It comes back on the outcome.
    ref: int = 0
    # Names the screening outright, so that no matching is needed.
    screening_id: int | None = None
    # What the form showed. A field that someone has changed since is not overwritten.
    seen: Values | None = None
    note: str = ""
    cause: Cause | None = None
    entries: tuple[Noted, ...] = ()

    # The sender says that these values replace earlier ones.
    corrects: bool = False
    # Results that the sender takes back, each with its value if the sender repeated that.
    withdrawn: Values = {}
    # It cancels an order and lists no tests, so it may be about tests that we do not store.
    cancels_order: bool = False
    # The mark of the message that corrected or withdrew each field.
    stamps: dict[str, str] = {}
    # A result that matches no screening may start one.
    register_new: bool = False
    # A whole screening from an export. Only its patient ID and its date match it.
    is_whole: bool = False
    # Its remark holds a warning, and nobody has said what that means.
    is_held: bool = False
    # Whoever imported it said that all of the file's samples were fasting and on time.
    assumes_sound: bool = False
    # The laboratory says why it has rejected the tube.
    rejects: Rejection | None = None
    # It names no clinic, and its tube has not told which of these it is for.
    among: tuple[int, ...] = ()

    # A person is entering it now, so it cannot be an old file or message.
    by_hand: bool = False
    # It was made with this record open, so it may change who the patient is, and the date.
    is_edit: bool = False
    # Every stored value was in view, so nothing changes but what it names.
    is_exact: bool = False

    # The clinic's settings when it arrived. The write service fills in what an export has not.
    kit: Values = {}
    rule: str = ""

    def but(self, **changes: Any) -> Self:
        return msgspec.structs.replace(self, **changes)

    @property
    def is_deliberate(self) -> bool:
        """Whether someone means to overwrite, as opposed to sending a file that may be old."""
        return self.corrects or self.by_hand

    @property
    def corrected(self) -> dict[str, str]:
        """The stamp of each field that it corrects. With none sent, its content is its stamp."""
        if self.stamps or not self.corrects:
            return self.stamps
        content = repr((sorted(self.values.items()), self.note))
        return dict.fromkeys(self.values, hashlib.sha256(content.encode()).hexdigest()[:8])

    def anonymous(self) -> Self:
        values = anonymous_values(self.values)
        values.pop("age", None)  # It may be a year out, and no birth date is left to correct it.
        entries = tuple(Noted(each.content.anonymous(), "", each.cause) for each in self.entries)
        return self.but(values=values, entries=entries, note="", stamps={})


@dataclass(slots=True, eq=False)
class Statement:
    """A change as it was received. Its ID is its place in the order of all that was said."""

    id: int
    change: Change
    at: datetime
    user_id: int | None
    import_id: int | None
    # If it had to wait: the place in the order after which it joined.
    joined_after: int | None = None

    def saying(self, change: Change) -> "Statement":
        return replace(self, change=change)

    def origin(self, cause: Cause | None = None) -> Origin:
        change = self.change
        stamps = tuple(filter(None, dict.fromkeys(change.corrected.values())))
        source = self.at, self.user_id, self.import_id, self.id
        return Origin(change.note, change.cause or cause, stamps, *source)


class Outcome(NamedTuple):
    ref: int
    status: Status
    screening_id: int | None = None
    # Why it was refused, or why it or a part of it waits.
    problem: str = ""
    # The field at fault, if there is one.
    fields: tuple[str, ...] = ()
    # Each field whose stored value gave way, with that value.
    replaced: Values = {}
    # Old values that were not stored again.
    left_out: tuple[str, ...] = ()
    hold: Hold | None = None
    # The patient whom it joined or, if it waits, whom it names.
    patient_id: int | None = None
    statement_id: int = 0
    # The screening's recommendation, and whether a replaced value made it milder.
    recommendation: str = ""
    is_safer: bool = False

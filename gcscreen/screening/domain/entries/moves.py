"""A screening that has come from another record or clinic."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec import UNSET

from gcscreen.screening.domain.entries.base import Content, changed_values
from gcscreen.screening.domain.entries.decisions import AtUnit
from scoring.fields import Values

if TYPE_CHECKING:
    from gcscreen.screening.domain.followup_state import FollowupState


class Joined(Content, tag="joined", frozen=True, kw_only=True):
    """One visit was entered twice, and the two screenings became one."""

    title = _("Joined with a second screening of that day")
    identifying = ("not_used",)

    # Where the two differed, the values that gave way. A second specimen ID is among them.
    not_used: Values = {}
    needs_review: bool = False
    # Only one of the two was closed.
    reopens: bool = False
    # The statements and entries that were the other screening's.
    sources: tuple[int, ...] = ()

    def exported(self) -> dict[str, Any]:
        return {name: value for name, value in super().exported().items() if name != "sources"}

    def play(self, state: "FollowupState") -> None:
        state.is_doubted |= self.needs_review
        if self.reopens and state.closure:
            state.reopen()

    def lines(self, previous: Self | None) -> Iterator[str]:
        if self.not_used:
            yield gettext("Also recorded, but not used in the score:")
            yield from changed_values({}, self.not_used)


class MovedHere(Content, tag="moved_here", frozen=True, kw_only=True):
    title = _("Moved from another patient")
    identifying = ()

    # Someone acted on it while it was another patient's.
    needs_review: bool = False

    def play(self, state: "FollowupState") -> None:
        state.is_doubted |= self.needs_review
        # Whatever was told was told to somebody else.
        state.told = None
        if state.is_booked and state.booking and state.booking.time:
            state.is_appointment_untold = True

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield from ()


class Transferred(AtUnit, tag="transferred", frozen=True, kw_only=True):
    """Its `unit` keeps an open referral at the unit where it was."""

    title = _("Transferred from another clinic")
    identifying = ("clinic_name",)

    clinic_name: str = ""
    # That clinic's ID, which means nothing at another site.
    left: int | None = None

    def exported(self) -> dict[str, Any]:
        return {name: value for name, value in super().exported().items() if name != "left"}

    def play(self, state: "FollowupState") -> None:
        for exam in state.exams:
            exam.unit_id = exam.unit_id or self.left
        if self.unit is UNSET and not state.unit_id:
            state.leave_unit(self.on)
        state.unit_id = self.unit_after(state.unit_id)

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield self.clinic_name

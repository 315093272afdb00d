"""What staff decide and arrange after a screening."""

import datetime
from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, Annotated, Any, Self

from django.utils.formats import date_format
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from msgspec import UNSET, Meta, UnsetType

from gcscreen.screening.domain.codes import (
    DECISIONS,
    CallOutcome,
    ClosureReason,
    PlanAction,
    ReferralStatus,
    Telling,
    WhyUnbooked,
)
from gcscreen.screening.domain.entries.base import Content, Dated, labelled
from scoring.problems import Problem

if TYPE_CHECKING:
    from gcscreen.screening.domain.followup_state import FollowupState

MOST_ROOMS = 20


class AtUnit(Dated, frozen=True, kw_only=True):
    # The ID of another clinic, None for the patient's own, or unset for no change.
    unit: int | UnsetType | None = UNSET

    def unit_after(self, before: int | None) -> int | None:
        return before if self.unit is UNSET else self.unit


class Decision(AtUnit, tag="decision", frozen=True, kw_only=True):
    title = _("Decision")
    identifying = ()

    refer: bool
    overrides: bool = False
    # Release 1.0.0 kept no list of results to give, so its decisions join none.
    must_be_told: bool = False

    def play(self, state: "FollowupState") -> None:
        state.reopen()
        state.acknowledge()
        state.decision, state.grounds = self, self if self.refer else None
        state.predates_recall_table = False
        if not self.refer:
            state.referral = state.booking = None
            if not state.exams:
                state.referred_on = state.unit_id = None
        elif state.has_open_referral:
            if (unit_id := self.unit_after(state.unit_id)) != state.unit_id:
                state.unit_id = unit_id
                state.leave_unit(self.on)
        else:
            Referral(on=self.on, status=ReferralStatus.REFERRED, unit=self.unit).play(state)
        if self.must_be_told:
            state.settle_result()

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield str(DECISIONS["refer" if self.refer else "no_gastroscopy"])
        if self.overrides:
            yield gettext("Overrides the rule")


class Acknowledgement(Dated, tag="acknowledgement", frozen=True, kw_only=True):
    title = _("Change seen by a clinician")
    identifying = ()

    must_be_told: bool = False

    def play(self, state: "FollowupState") -> None:
        state.acknowledge()
        if self.must_be_told:
            state.settle_result()

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield from ()


class Referral(AtUnit, tag="referral", frozen=True, kw_only=True):
    title = _("Referral")
    identifying = ()

    status: ReferralStatus
    appointment: date | None = None
    # On the unit's clock.
    time: datetime.time | None = None
    # With the day and the time, the place that it holds in the unit's diary.
    room: Annotated[int, Meta(ge=1, le=MOST_ROOMS)] | None = None
    # The patient was not there when it was booked.
    must_be_told: bool = False

    def check(self) -> None:
        if self.time and (self.time.tzinfo or not self.appointment):
            raise ValueError("time")
        if self.room and not self.time:
            raise ValueError("room")

    def exported(self) -> dict[str, Any]:
        """Only this site's diary can give a place."""
        return {name: value for name, value in super().exported().items() if name != "room"}

    @property
    def when(self) -> str:
        return day_and_time(self.appointment, self.time)

    def play(self, state: "FollowupState") -> None:
        state.reopen()
        if not state.has_open_referral:
            state.referral_since = self.on
        state.referral = self
        state.referred_on = state.referred_on or self.on
        is_cancelled = self.status is ReferralStatus.CANCELLED
        state.unit_id = None if is_cancelled else self.unit_after(state.unit_id)
        state.acted_on = state.acted_on or state.assessed
        if self.status not in (ReferralStatus.ATTENDED, ReferralStatus.MISSED):
            state.booking = self if self.status is ReferralStatus.BOOKED else None
        state.is_appointment_untold = self.must_be_told
        if self.status in (ReferralStatus.ATTENDED, ReferralStatus.DECLINED):
            state.tell()

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield str(self.status.label)
        if self.appointment:
            yield labelled(_("Appointment"), self.when)


def day_and_time(day: date | None, time: datetime.time | None) -> str:
    return " ".join(date_format(*each) for each in ((day, None), (time, "H:i")) if each[0])


class Unbooking(Dated, tag="unbooking", frozen=True, kw_only=True):
    """The appointment ends, and the referral stays."""

    title = _("Appointment cancelled")
    identifying = ()
    is_work = False

    why: WhyUnbooked

    def play(self, state: "FollowupState") -> None:
        state.unbook(self.on, is_known=self.why is WhyUnbooked.ASKED)

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield str(self.why.label)


class Told(Dated, tag="told", frozen=True, kw_only=True):
    """The patient has heard the result and the appointment as they then stood."""

    title = _("Patient told")
    identifying = ()
    is_retractable = True
    is_contact = True

    how: Telling

    def play(self, state: "FollowupState") -> None:
        state.tell()

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield str(self.how.label)


class HandBack(Dated, tag="hand_back", frozen=True, kw_only=True):
    """Another clinic's unit returns the patient to their own clinic."""

    title = _("Handed back by the endoscopy unit")
    identifying = ()

    def play(self, state: "FollowupState") -> None:
        state.leave_unit(self.on)
        if state.has_open_referral:
            state.referral = Referral(on=self.on, status=ReferralStatus.CANCELLED)
        state.booking = None
        state.unit_id, state.is_doubted, state.is_handed_back = None, True, True

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield from ()


class NewRecallTable(Content, tag="new_recall_table", frozen=True, kw_only=True):
    """Left by the upgrade from 1.0.0, so that no patient's recall starts or ends unseen."""

    title = _("Recall rules changed by an upgrade")
    identifying = ()
    is_work = False

    def play(self, state: "FollowupState") -> None:
        state.predates_recall_table = True

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield from ()


class Plan(Dated, tag="plan", frozen=True, kw_only=True):
    title = _("Next step")
    identifying = ()

    action: PlanAction
    due: date | None = None

    def check(self) -> None:
        if self.action is not PlanAction.DISCHARGE and not self.due:
            raise Problem(_("Give the date of the recall."), "due")

    def play(self, state: "FollowupState") -> None:
        state.reopen()
        state.acknowledge()
        state.plan, state.alarm, state.predates_recall_table = self, None, False
        state.grounds = self if self.action is PlanAction.GASTROSCOPY else None

    def footing(self, state: "FollowupState") -> object:
        return len(state.exams)

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield str(self.action.label)
        if self.due:
            yield labelled(_("Due"), self.due)


class Call(Dated, tag="call", frozen=True, kw_only=True):
    title = _("Call")
    identifying = ()
    is_contact = True

    outcome: CallOutcome
    next: date | None = None

    def play(self, state: "FollowupState") -> None:
        was_missed = self.outcome in (CallOutcome.NO_ANSWER, CallOutcome.WRONG_NUMBER)
        if self.next or not (was_missed or self.outcome is CallOutcome.CALL_BACK):
            state.next_call = self.next
        if self.outcome is CallOutcome.INFORMED:
            state.tell()

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield str(self.outcome.label)
        if self.next:
            yield labelled(_("Next call"), self.next)


class Closure(Dated, tag="closure", frozen=True, kw_only=True):
    title = _("Closed")
    identifying = ()

    reason: ClosureReason
    # It takes effect only when a clinician closes the screening too.
    is_proposal: bool = False

    def play(self, state: "FollowupState") -> None:
        if self.is_proposal:
            state.proposed_closure = self
            return
        state.closure, state.proposed_closure = self, None
        if state.is_in_error:
            state.unit_id = None

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield str(self.reason.label)
        if self.is_proposal:
            yield gettext("For a clinician to confirm")

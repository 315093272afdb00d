"""What staff record of a tube of blood. Its results come as statements, like any others."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

from gcscreen.screening.domain.entries.base import Dated

if TYPE_CHECKING:
    from gcscreen.screening.domain.followup_state import FollowupState


class Rejection(TextChoices):
    HAEMOLYSED = "haemolysed", _("Haemolysed")
    LIPAEMIC = "lipaemic", _("Lipaemic")
    TOO_LITTLE = "too_little", _("Too little blood")
    WRONG_TUBE = "wrong_tube", _("Wrong kind of tube")
    DAMAGED = "damaged", _("Leaked or broken")
    MISLABELLED = "mislabelled", _("Label in doubt")
    SPOILED = "spoiled", _("Too old, or not kept cold")
    OTHER = "other", _("Another reason")


class GivingUp(TextChoices):
    LOST = "lost", _("The tube is lost")
    NOT_NEEDED = "not_needed", _("No result is expected or needed")


class AboutTube(Dated, frozen=True, kw_only=True):
    number: str = ""

    def play(self, state: "FollowupState") -> None:
        """`tubes_of` plays these."""

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield self.number


class Drawn(AboutTube, tag="tube_drawn", frozen=True, kw_only=True):
    """After the visit. A specimen ID that comes with the questionnaire needs no entry."""

    title = _("Blood drawn")
    identifying = ("number",)


class Sent(AboutTube, tag="tube_sent", frozen=True, kw_only=True):
    title = _("Tube sent")
    identifying = ("number",)

    shipment: int  # The number on the shipping list.


class Received(AboutTube, tag="tube_received", frozen=True, kw_only=True):
    title = _("Tube received")
    identifying = ("number",)


class Rejected(AboutTube, tag="tube_rejected", frozen=True, kw_only=True):
    title = _("Tube rejected")
    identifying = ("number",)
    is_retractable = True

    reason: Rejection

    def play(self, state: "FollowupState") -> None:
        state.miss_tube(self.number)

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield from (self.number, str(self.reason.label))


class GivenUp(AboutTube, tag="tube_given_up", frozen=True, kw_only=True):
    title = _("Tube given up")
    identifying = ("number",)
    is_retractable = True

    reason: GivingUp

    def play(self, state: "FollowupState") -> None:
        if self.reason is GivingUp.LOST:
            state.miss_tube(self.number)

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield from (self.number, str(self.reason.label))

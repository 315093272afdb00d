"""Texts and letters that went to the patient. Nobody knows that they were read."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Self

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from gcscreen.screening.domain.entries.base import Dated

if TYPE_CHECKING:
    from gcscreen.screening.domain.followup_state import FollowupState


class Topic(TextChoices):
    """With the most pressing first."""

    REMINDER = "reminder", _("The day before")
    APPOINTMENT = "appointment", pgettext_lazy("topic of a text", "Appointment")
    MISSED = "missed", _("Missed appointment")
    RESULT = "result_ready", _("Result ready")
    RECALL = "recall", _("Recall due")
    INVITATION = "invitation", pgettext_lazy("to be screened", "Invitation")


class Letter(TextChoices):
    INVITATION = "invitation", _("Invitation to a stomach health check")
    PLEASE_BOOK = "please_book", _("Please book your gastroscopy")
    APPOINTMENT = "appointment", _("Your gastroscopy appointment")
    MISSED = "missed", _("Your missed appointment")
    NEXT_GASTROSCOPY = "next_gastroscopy", _("Your next gastroscopy")
    NEXT_SCREENING = "next_screening", _("Your next screening")


class Notice(Dated, frozen=True, kw_only=True):
    is_work = False
    is_contact = True

    def play(self, state: "FollowupState") -> None:
        """It takes nobody off a list."""


class TextSent(Notice, tag="text_sent", frozen=True, kw_only=True):
    title = _("Text sent")
    identifying = ()

    about: Topic

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield str(self.about.label)


class LetterSent(Notice, tag="letter_sent", frozen=True, kw_only=True):
    title = _("Letter sent")
    identifying = ()

    letter: Letter

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield str(self.letter.label)

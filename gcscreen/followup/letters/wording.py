"""What each letter says, unless the clinic has written its own words.

Ours give no medical instructions. Those are the endoscopy unit's to write.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Clinic
from gcscreen.followup.letters import blanks
from gcscreen.followup.models import Wording
from gcscreen.screening.domain.entries.notices import Letter

_ALWAYS = ("name", "clinic", "phone", "locality")


class Words(NamedTuple):
    title: Any
    standard: Any
    blanks: tuple[str, ...] = _ALWAYS
    longest: int = 700
    most_lines: int = 12

    def longest_in(self, language: str) -> int:
        """What fits the page. A Chinese character is twice as wide."""
        return self.longest // 2 if language.startswith("zh") else self.longest


# fmt: off
WORDS: dict[str, Words] = {
    Letter.INVITATION: Words(Letter.INVITATION.label, _(
        "Dear {name},\n\n"
        "{clinic} invites you to a stomach health check. It takes a few questions and a blood "
        "test, which tell who would gain most from a gastroscopy.\n\n"
        "Please contact us to arrange your visit, and bring this letter and your ID card. Whether "
        "you take part is your choice.")),
    Letter.PLEASE_BOOK: Words(Letter.PLEASE_BOOK.label, _(
        "Dear {name},\n\n"
        "We recommend that you have a gastroscopy. You have no appointment yet.\n\n"
        "Please contact {clinic} soon, to choose a time or to ask us anything."),
        (*_ALWAYS, "unit")),
    Letter.APPOINTMENT: Words(Letter.APPOINTMENT.label, _(
        "Dear {name},\n\n"
        "We have booked your gastroscopy for {time}. This replaces any earlier appointment for it. "
        "Please bring this letter.\n\n"
        "If you cannot come, tell us as soon as you can, and we will find another time."),
        (*_ALWAYS, "unit", "time")),
    Letter.MISSED: Words(Letter.MISSED.label, _(
        "Dear {name},\n\n"
        "We are sorry that you could not come to your appointment. We still recommend that you "
        "have a gastroscopy.\n\n"
        "Please contact {clinic} for a new time. If something makes it hard to come, tell us."),
        (*_ALWAYS, "unit")),
    Letter.NEXT_GASTROSCOPY: Words(Letter.NEXT_GASTROSCOPY.label, _(
        "Dear {name},\n\n"
        "The time for your next gastroscopy is {month}.\n\n"
        "Please contact {clinic} to arrange it. If you have had one elsewhere since we last saw "
        "you, tell us."),
        (*_ALWAYS, "unit", "month")),
    Letter.NEXT_SCREENING: Words(Letter.NEXT_SCREENING.label, _(
        "Dear {name},\n\n"
        "The time for your next stomach health check is {month}.\n\n"
        "Please contact {clinic} to arrange your visit."),
        (*_ALWAYS, "month")),
    # The rest of these two follows from the result, so it is the same at every clinic.
    "result_sheet": Words(_("A note at the end of the result sheet"), "", _ALWAYS, 200, 2),
    "referral": Words(_("A note at the end of the referral letter"), "", _ALWAYS, 200, 2),
}
# fmt: on


class ClinicsWording:
    """Reads each clinic's once, for a run of letters."""

    def __init__(self) -> None:
        self._own: dict[int, dict[tuple[str, str | None], str]] = {}

    def text(self, clinic_id: int, letter: str) -> str:
        """In the active language."""
        if clinic_id not in self._own:
            rows = Wording.objects.filter(clinic=clinic_id)
            self._own[clinic_id] = {(each.letter, each.language): each.text for each in rows}
        return self._own[clinic_id].get((letter, get_language())) or str(WORDS[letter].standard)

    def filled(self, clinic: Clinic, letter: str, details: Mapping[str, str], **more: str) -> str:
        values = {"clinic": clinic.name, "phone": clinic.phone, **more}
        person = {name: details.get(name, "") for name in ("name", "locality")}
        return blanks.filled(self.text(clinic.pk, letter), values | person)

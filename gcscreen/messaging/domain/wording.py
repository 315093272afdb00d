"""What texts say. Whoever reads the phone learns no name, and nothing of a result.

So each topic has one wording for everybody, and none names a gastroscopy or a department.
"""

from typing import NamedTuple

from django.utils import translation
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from gcscreen.screening.domain.entries.notices import Topic

WORDING = {
    Topic.INVITATION: _("You are invited to a health check at %(clinic)s."),
    Topic.RESULT: _("Your health check report is ready. Please contact %(clinic)s."),
    Topic.APPOINTMENT: _("Your appointment is on %(time)s at %(clinic)s."),
    Topic.REMINDER: _("A reminder: your appointment is on %(time)s at %(clinic)s."),
    Topic.MISSED: _("We missed you at your appointment. Please contact %(clinic)s for a new time."),
    Topic.RECALL: _("It is time for your next health check. Please contact %(clinic)s."),
}
TIMED = (Topic.APPOINTMENT, Topic.REMINDER)


class Message(NamedTuple):
    number: str
    for_portal: str  # The same number, as a file gives it.
    topic: Topic
    language: str
    # `clinic` and `phone`, and for an appointment `time`.
    blanks: dict[str, str]

    @property
    def text(self) -> str:
        return _worded(self.topic, self.language, self.blanks)


def template(topic: Topic, language: str) -> str:
    """The wording with its blanks shown, as a provider asks for it."""
    return _worded(topic, language, {name: f"${{{name}}}" for name in ("clinic", "phone", "time")})


def _worded(topic: Topic, language: str, blanks: dict[str, str]) -> str:
    with translation.override(language):
        words = str(WORDING[topic]) % blanks
        if not blanks["phone"]:
            return words
        return gettext("%(words)s Phone: %(phone)s") % {"words": words, "phone": blanks["phone"]}

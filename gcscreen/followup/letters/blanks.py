"""Plain text with named blanks, such as {name}. Nothing in it is ever run."""

import re
from collections.abc import Collection, Mapping
from functools import cache

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from scoring.problems import Problem

BLANKS = {
    "name": pgettext_lazy("blank in a letter", "name"),
    "clinic": pgettext_lazy("blank in a letter", "clinic"),
    "phone": pgettext_lazy("blank in a letter", "phone"),
    "locality": pgettext_lazy("blank in a letter", "locality"),
    "unit": pgettext_lazy("blank in a letter", "unit"),
    "time": pgettext_lazy("blank in a letter", "time"),
    "month": pgettext_lazy("blank in a letter", "month"),
}
# For what the record does not hold. It can be filled in by hand.
LINE = "________"
# A Chinese keyboard gives full-width braces.
_BLANK = re.compile(r"[{｛]([^{}｛｝\n]*)[}｝]")
_BRACE = re.compile("[{}｛｝]")


@cache
def _by_word() -> dict[str, str]:
    """A blank may be named in any of the site's languages."""
    found: dict[str, str] = {}
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            found |= {str(word): name for name, word in BLANKS.items()}
    return found


def _name_of(blank: re.Match[str]) -> str:
    return _by_word().get(blank[1].strip().lower(), "")


def listed(names: Collection[str]) -> str:
    return " ".join(f"{{{BLANKS[name]}}}" for name in names)


def in_active_language(text: str) -> str:
    """The same text, with its blanks named in that language. It must have passed `check`."""
    return _BLANK.sub(lambda blank: listed([_name_of(blank)]), text)


def check(text: str, names: Collection[str]) -> None:
    for blank in _BLANK.finditer(text):
        if _name_of(blank) not in names:
            message = _("This letter has no blank called %(blank)s. It has: %(blanks)s")
            raise Problem(message % {"blank": blank[0], "blanks": listed(names)})
    if _BRACE.search(_BLANK.sub("", text)):
        message = _("A brace is not part of a blank. Write each blank like this: %(blanks)s")
        raise Problem(message % {"blanks": listed(names)})


def filled(text: str, values: Mapping[str, str]) -> str:
    return _BLANK.sub(lambda blank: values.get(_name_of(blank)) or LINE, text)

"""One digit for each answer. A paper form prints it beside the box, and the grid reads it."""

import unicodedata

from django.utils.translation import gettext_lazy as _

from scoring.kinds import Choice, Choices, Kind
from scoring.problems import Problem

NOT_ANSWERED = "-"
HOW_TO_ANSWER = _("Type the digit beside the ticked box, or - if none is ticked.")


def digits_of(kind: Kind) -> dict[str, str]:
    """Each digit's option. The first, which is "no" or "none", has 0."""
    options = kind.options if isinstance(kind, Choice) else ()
    return {str(digit): option for digit, option in enumerate(options)}


def read(kind: Kind, typed: str) -> str:
    """Canonical text. Raises Problem."""
    typed, keys = unicodedata.normalize("NFKC", typed).strip(), digits_of(kind)
    if typed == NOT_ANSWERED:
        return ""
    if not (keys and typed):
        return kind.parse(typed)
    digits = typed.replace(" ", "").replace(",", "") if isinstance(kind, Choices) else [typed]
    if not keys.keys() >= set(digits):
        raise Problem(HOW_TO_ANSWER)
    return kind.parse("|".join(keys[digit] for digit in digits))

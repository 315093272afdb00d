"""The counts on Home. `gcscreen/home.py` gathers them."""

from typing import Any, NamedTuple

from django.db.models import TextChoices
from django.utils.translation import pgettext_lazy


class Stage(TextChoices):
    INVITE = "invite", pgettext_lazy("stage", "Invite")
    SCREEN = "screen", pgettext_lazy("stage", "Answers and blood")
    DECIDE = "decide", pgettext_lazy("stage", "Decide")
    BOOK = "book", pgettext_lazy("stage", "Tell and book")
    SCOPE = "scope", pgettext_lazy("stage", "Gastroscopy and treatment")
    RECALL = "recall", pgettext_lazy("stage", "Call and recall")
    H_PYLORI = "h_pylori", pgettext_lazy("stage", "H. pylori")


class Task(NamedTuple):
    """One with a size of 0 is folded away. Home adds the chosen clinic to its address."""

    stage: Stage
    label: Any  # What to do, such as "Book a gastroscopy".
    size: int
    url: str
    is_pressing: bool = False
    note: Any = ""
    has_more: bool = False  # Counting stopped at `size`.

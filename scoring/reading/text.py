"""Text with its accidents of typing removed."""

import re
import unicodedata
from collections.abc import Iterator

from django.conf import settings
from django.utils import translation

_SUBSTITUTES = str.maketrans(
    dict.fromkeys("\0\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\xad", "")
    | dict.fromkeys("−‐‑‒–—―", "-")
    | dict.fromkeys("≤≦⩽", "<=")
    | dict.fromkeys("≥≧⩾", ">=")
    | dict(zip("【】[]〔〕。∕’", "()()()./'", strict=True))
)
_MISSING = re.compile(
    r"[-/\\?.*]*|#?n/?a|n\.a\.|nan|null|\\n|nd|unk|unknown|missing|pending|don't know"
    r"|not (known|done|tested|asked|available|recorded)|see report"
    r"|未(查|做|检|测|检测|检查|知|填|问|询问|実施|検査)|不(详|明|清楚|知道)|待(查|出)|详?见报告单?"
)


def tidy(text: str) -> str:
    """Half-width and lower-case, with single spaces and plain signs."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_SUBSTITUTES).lower().split())


def key(text: str) -> str:
    """Letters and digits alone, so that `Birth date` and `birth_date` are one spelling."""
    return re.sub(r"[\W_]", "", tidy(text))


def is_missing(tidied: str) -> bool:
    return bool(_MISSING.fullmatch(tidied))


def in_every_language(label: object) -> Iterator[str]:
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            text = str(label)
        yield text

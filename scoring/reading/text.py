"""Text with its accidents of typing removed."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from django.conf import settings
from django.utils import translation
from opencc import OpenCC

DITTO = "〃"
NOT_CALCULATED = "#FORMULA!"
_SUBSTITUTES = str.maketrans(
    dict.fromkeys("\0\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\xad", "")
    | dict.fromkeys(range(0xD800, 0xE000), "\ufffd")
    | dict.fromkeys("−‐‑‒–—―", "-")
    | dict.fromkeys("≤≦⩽", "<=")
    | dict.fromkeys("≥≧⩾", ">=")
    | dict(zip("【】[]〔〕〖〗。∕’", "()()()()./'", strict=True))
)
_MISSING = re.compile(
    r"[-/\\?.*]*|#?n/?a|n\.a\.|nan|null|\\n|nd|unk|unknown|missing|pending|don't know"
    r"|not (known|done|tested|asked|available|recorded)|see report|\((空|跳过)\)"
    r"|未(查|做|检|测|检测|检查|知|填|问|询问|実施|検查)|不(详|明|清楚|知道)|待(查|出)|详?见报告单?"
)
_DITTOS = re.compile(
    rf"[- ]*([{DITTO}\"“”″々]|''|′′)[- ]*|同[上前]?\.?|ditto|do\.|idem|(same )?as above|same"
)
_ERROR = re.compile(r"#(?!n/a)[a-z_/0]+[!?]|#{3,}|err:\d{3}")
is_plain_number = re.compile(r"[0-9]{1,9}(\.[0-9]{1,30})?").fullmatch


def tidy(text: str) -> str:
    """Half-width, lower-case and in simplified characters, with single spaces and plain signs."""
    if is_plain_number(text):
        return text
    text = unicodedata.normalize("NFKC", text).translate(_SUBSTITUTES)
    return " ".join((text if text.isascii() else _simplifier().convert(text)).lower().split())


@cache
def _simplifier() -> OpenCC:
    return OpenCC("t2s")


def key(text: str) -> str:
    """Letters and digits alone, so that `Birth date` and `birth_date` are one spelling."""
    return re.sub(r"[\W_]", "", tidy(text))


def is_missing(tidied: str) -> bool:
    return bool(_MISSING.fullmatch(tidied))


def is_ditto(text: str) -> bool:
    return bool(_DITTOS.fullmatch(text.strip().lower()))


def is_error(text: str) -> bool:
    """Whether a spreadsheet wrote this in place of a value, as in `#REF!`."""
    return bool(_ERROR.fullmatch(text.strip().lower()))


def in_every_language(label: object) -> Iterator[str]:
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            text = str(label)
        yield text

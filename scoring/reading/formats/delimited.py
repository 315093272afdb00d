"""Text whose cells are parted by commas, semicolons, tabs or bars."""

import codecs
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, filterfalse, islice

import chardetng_py
import webencodings
from django.utils.translation import gettext as _

from scoring.problems import Problem
from scoring.reading import questions
from scoring.reading.text import DITTO

# The detector's hint is a country's domain. Singapore's expects both forms of Chinese.
_CHINESE = b"sg"
_SAMPLE_LINES = 2000
# An export holds a patient's whole history in one cell. The file's own size is the only limit.
csv.field_size_limit(2**31 - 1)


def decoded(data: bytes, named: str = "") -> tuple[str, str]:
    """The text, and Python's name for its encoding. A byte-order mark always decides."""
    try:
        encoding = (
            webencodings.Encoding(named, codecs.lookup(named))
            if named
            else chardetng_py.detect(_sample(data), allow_utf8=True, tld=_CHINESE)
        )
        text, used = webencodings.decode(data, encoding, errors="strict")
    except (ValueError, LookupError, TypeError) as error:
        raise questions.encoding() from error
    name = used.codec_info.name
    if not (named or name in questions.ENCODINGS or name.startswith("utf-16")):
        raise questions.encoding()
    return text, name


def _sample(data: bytes) -> bytes:
    """The detector takes seconds over a large file, and lines of ASCII tell it nothing."""
    lines = io.BytesIO(data)
    telling = filterfalse(bytes.isascii, lines)
    return b"".join(chain(islice(lines, _SAMPLE_LINES), islice(telling, _SAMPLE_LINES)))


class Delimited:
    def __init__(self, content: bytes) -> None:
        """From UTF-8, which takes less memory than the text would."""
        self.content = content
        self._delimiter = max(",;\t|", key=self._regularity)
        self.ends_with_line_end = content.endswith((b"\n", b"\r"))
        edge = re.escape(self._delimiter).encode() + rb"\r\n"
        lone_quote = re.compile(rb'"(?<![^%s]")(?![^%s])' % (edge, edge))
        if b'"' in content and lone_quote.search(content) and not self._is_sound():
            self.content = lone_quote.sub(DITTO.encode(), content)

    def rows(self) -> Iterator[list[str]]:
        reader = csv.reader(
            self._lines(), delimiter=self._delimiter, skipinitialspace=True, strict=True
        )
        number = lines = 0
        try:
            for row in reader:
                if reader.line_num > lines + 1 and self._holds_other_rows(row):
                    raise csv.Error
                number, lines = number + 1, reader.line_num
                yield row
        except csv.Error as error:
            message = _("Row %(row)d has a quotation mark out of place, or a very long cell.")
            raise Problem(message % {"row": number + 1}) from error

    def _lines(self) -> Iterator[str]:
        return io.TextIOWrapper(io.BytesIO(self.content), "utf-8", newline="")

    def _is_sound(self) -> bool:
        try:
            return all(True for _row in self.rows())
        except Problem:
            return False

    def _holds_other_rows(self, row: list[str]) -> bool:
        """Two stray quotation marks make one cell of all that lies between them."""
        broken = (cell for cell in row if "\n" in cell or "\r" in cell)
        return any(cell.count(self._delimiter) >= max(len(row) - 1, 1) for cell in broken)

    def _regularity(self, delimiter: str) -> tuple[int, int]:
        """Highest for the delimiter that splits most lines into the same number of cells."""
        lines = (line[:2000] for line in islice(self._lines(), 60))
        widths = Counter(len(row) for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1)
        cells = ((count * (width - 1), width) for width, count in widths.items())
        return max(cells, default=(0, 0))

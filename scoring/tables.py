"""CSV, TSV, XLSX and XLS files as rows of text, within stated limits."""

import csv
import io
import re
from codecs import BOM_UTF16_LE
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes
from django.utils.translation import gettext as _

from scoring.problems import Problem, check_limit
from scoring.reading import questions, workbooks

MAX_BYTES = 500_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
SAMPLE_BYTES = 2_000_000
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


class Table:
    """A file or its bytes, whose rows can be read any number of times. Raises Problem."""

    def __init__(self, source: Path | bytes, encoding: str = "") -> None:
        self.source = source
        self.encoding = encoding
        with self._open() as file:
            self.size = file.seek(0, io.SEEK_END)
            check_limit(self.size, MAX_BYTES, _("The file is larger than %(limit)s bytes."))
            self._workbook = workbooks.opened(file)
            if not (self._workbook or encoding):
                self.encoding = _encoding_of(_sample(file))
        self.sheets = self._workbook.sheet_names if self._workbook else [""]

    def rows(self, sheet: str = "") -> Iterator[list[str]]:
        """Every row, empty ones too, so that the nth is the row that a spreadsheet numbers n."""
        book = self._workbook
        rows = workbooks.rows(book, sheet or self.sheets[0]) if book else self._lines()
        for number, row in enumerate(rows, 1):
            if number > MAX_ROWS or len(row) > MAX_COLUMNS:
                check_limit(number, MAX_ROWS, _("The file has more than %(limit)s rows."))
                check_limit(len(row), MAX_COLUMNS, _("The file has more than %(limit)s columns."))
            yield row

    def _open(self) -> BinaryIO:
        if isinstance(self.source, bytes):
            return io.BytesIO(self.source)
        try:
            if self.source.exists() and not self.source.is_file():
                raise Problem(_("%(path)s is not a file.") % {"path": self.source})
            return self.source.open("rb")
        except OSError as error:
            raise Problem(f"{self.source}: {error.strerror}") from error

    def _lines(self) -> Iterator[list[str]]:
        number = 1
        try:
            with self._open() as file, io.TextIOWrapper(file, self.encoding, newline="") as text:
                delimiter = _delimiter(text.read(65_536))
                text.seek(0)
                if text.read(1) != "\ufeff":
                    text.seek(0)
                lines = (line.replace("\0", "") for line in text)
                for row in csv.reader(
                    lines, delimiter=delimiter, skipinitialspace=True, strict=True
                ):
                    yield row
                    number += 1
        except (UnicodeError, LookupError) as error:
            message = _("The file is not text in the encoding “%(encoding)s”. Name its encoding.")
            raise Problem(message % {"encoding": self.encoding}) from error
        except csv.Error as error:
            message = _("Row %(row)d has a quotation mark out of place, or a very long cell.")
            raise Problem(message % {"row": number}) from error


def _sample(file: BinaryIO) -> bytes:
    """The first run of whole lines that is not plain ASCII. All of a large file would not fit."""
    sample = b""
    while sample.isascii() and (block := file.read(SAMPLE_BYTES) + file.readline()):
        sample = block
    return sample + file.read(len(sample) % 2) if sample.startswith(BOM_UTF16_LE) else sample


def _encoding_of(data: bytes) -> str:
    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=0.5).best()
    if match is None:
        raise Problem(_("This is not a CSV, TSV, XLSX or XLS file, or its encoding must be named."))
    # A few Chinese names among English headers can pass for Western text, which has no such run.
    if match.encoding == "cp1252" and re.search(rb"[\x80-\xff]{4}", data):
        raise questions.encoding()
    return match.encoding


def _delimiter(sample: str) -> str:
    """The one that splits most lines into the same number of cells."""

    def regularity(delimiter: str) -> tuple[int, int]:
        rows = csv.reader(islice(io.StringIO(sample, newline=""), 200), delimiter=delimiter)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return max(
            ((count * (width - 1), width) for width, count in widths.items()), default=(0, 0)
        )

    return max(",;\t", key=regularity)

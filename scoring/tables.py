"""CSV, TSV, XLSX and XLS files as rows of text, within stated limits."""

import csv
import io
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_fp
from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook

from scoring.problems import Problem

MAX_BYTES = 500_000_000
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000
ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_XLSX, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class Table:
    """A file or its bytes, whose rows can be read any number of times. Raises Problem."""

    def __init__(self, source: Path | bytes, encoding: str = "") -> None:
        self.source = source
        self.encoding = encoding
        self.sheets = [""]
        self._workbook = None
        with self._open() as file:
            self.size = file.seek(0, io.SEEK_END)
            _limit(self.size, MAX_BYTES, _("The file is larger than %(limit)s bytes."))
            file.seek(0)
            signature = file.read(4)
            file.seek(0)
            if signature in (_XLSX, _XLS):
                self._workbook = _workbook(file, is_zipped=signature == _XLSX)
                self.sheets = self._workbook.sheet_names
            elif not encoding:
                self.encoding = _encoding_of(file)

    def rows(self, sheet: str = "") -> Iterator[list[str]]:
        """Every row, empty ones too, so that the nth is the row that a spreadsheet numbers n."""
        rows = self._cells(sheet or self.sheets[0]) if self._workbook else self._lines()
        for number, row in enumerate(rows, 1):
            if number > MAX_ROWS or len(row) > MAX_COLUMNS:
                _limit(number, MAX_ROWS, _("The file has more than %(limit)s rows."))
                _limit(len(row), MAX_COLUMNS, _("The file has more than %(limit)s columns."))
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

    def _cells(self, name: str) -> Iterator[list[str]]:
        assert self._workbook
        try:
            sheet = self._workbook.get_sheet_by_name(name, load_merged_cells=False)
        except CalamineError as error:
            raise Problem(_("The sheet “%(name)s” cannot be read.") % {"name": name}) from error
        if sheet.height:
            yield from ([_text(cell) for cell in row] for row in sheet.iter_rows())


def _limit(amount: int, limit: int, message: str) -> None:
    if amount > limit:
        raise Problem(message % {"limit": f"{limit:,}"})


def _encoding_of(file: BinaryIO) -> str:
    match = from_fp(file, cp_isolation=ENCODINGS, threshold=0.5).best()
    if match is None:
        raise Problem(_("This is not a CSV, TSV, XLSX or XLS file, or its encoding must be named."))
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


def _workbook(file: BinaryIO, is_zipped: bool) -> CalamineWorkbook:
    try:
        if is_zipped:
            _check_size(zipfile.ZipFile(file))
            file.seek(0)
        return CalamineWorkbook.from_filelike(file)
    except (
        CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        RuntimeError,
    ) as error:
        raise Problem(_("The workbook is damaged or has a password.")) from error


def _check_size(archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full rectangle, so one stray far cell could take all the memory."""
    unpacked = sum(part.file_size for part in archive.infolist())
    _limit(unpacked, MAX_UNPACKED_BYTES, _("The workbook unpacks to more than %(limit)s bytes."))
    for name in archive.namelist():
        width = height = 0
        with archive.open(name) as part:
            tail = b""
            while block := part.read(1 << 20):
                block, tail = tail + block, block[-20:]
                columns = set(re.findall(rb""" r=["']([A-Z]{1,7})\d""", block))
                rows = set(re.findall(rb""" r=["'][A-Z]*(\d{1,10})""", block))
                width = max(width, *map(_column_number, columns), 0)
                height = max(height, *map(int, rows), 0)
        message = _("A sheet spans more than %(limit)s cells. Save it as CSV.")
        _limit(width * height, MAX_CELLS, message)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # The 15 digits that a spreadsheet keeps: a longer ID shows as the damaged number it is.
        return f"{cell:.15G}"
    return cell.date().isoformat() if isinstance(cell, datetime) else str(cell).replace("\0", "")

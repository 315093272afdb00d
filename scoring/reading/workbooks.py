"""XLSX and XLS sheets as rows of text."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime
from typing import BinaryIO

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook

from scoring.problems import Problem, check_limit

MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 20_000_000
_XLSX, _XLS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)


def opened(file: BinaryIO) -> CalamineWorkbook | None:
    """None for any other kind of file. Raises Problem."""
    file.seek(0)
    signature = file.read(4)
    try:
        if signature == _XLSX:
            _check_size(zipfile.ZipFile(file))
        file.seek(0)
        return CalamineWorkbook.from_filelike(file) if signature in (_XLSX, _XLS) else None
    except _DAMAGE as error:
        raise Problem(_("The workbook is damaged or has a password.")) from error


def rows(workbook: CalamineWorkbook, name: str) -> Iterator[list[str]]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
    except CalamineError as error:
        raise Problem(_("The sheet “%(name)s” cannot be read.") % {"name": name}) from error
    if sheet.height:
        yield from ([_text(cell) for cell in row] for row in sheet.iter_rows())


def _check_size(archive: zipfile.ZipFile) -> None:
    """A sheet is held as a full rectangle, so one stray far cell could take all the memory."""
    unpacked = sum(part.file_size for part in archive.infolist())
    check_limit(
        unpacked, MAX_UNPACKED_BYTES, _("The workbook unpacks to more than %(limit)s bytes.")
    )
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
        check_limit(width * height, MAX_CELLS, message)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # The 15 digits that a spreadsheet keeps: a longer ID shows as the damaged number it is.
        return f"{cell:.15G}"
    return cell.date().isoformat() if isinstance(cell, datetime) else str(cell).replace("\0", "")

import io
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from traceback import clear_frames
from typing import IO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

HEADING = {"bold": True, "bg_color": "#E4F2F0"}


@contextmanager
def workbook(file: IO[bytes]) -> Iterator[xlsxwriter.Workbook]:
    """A full disk is an OSError, and leaves none of the patients in a temporary file."""
    packed = io.BytesIO()
    with TemporaryDirectory(ignore_cleanup_errors=True) as parts:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": parts})
        yield book
        try:
            book.close()
        except FileCreateError as error:
            (cause,) = error.args
            clear_frames(cause.__traceback__)  # Or its open ZIP file prints a traceback at exit.
            raise cause from None
    file.write(packed.getbuffer())

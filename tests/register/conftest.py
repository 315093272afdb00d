import io
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command

from tests.exchange.conftest import as_csv, import_file  # noqa: F401


@pytest.fixture
def import_register(clinic, tmp_path):
    """Runs the command for clinic A, on records or on a file's text or bytes."""

    def run(*records, flags=("--clinic", "A")):
        content = as_csv(*records) if isinstance(records[0], dict) else records[0]
        path = tmp_path / "list.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        out, err, failure = io.StringIO(), io.StringIO(), ""
        try:
            call_command("import_register", str(path), *flags, stdout=out, stderr=err)
        except CommandError as error:
            failure = str(error)
        return SimpleNamespace(out=out.getvalue(), err=err.getvalue(), failure=failure)

    return run

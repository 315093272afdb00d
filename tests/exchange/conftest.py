import csv
import io
from contextlib import suppress
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command


def as_csv(*records):
    text = io.StringIO()
    writer = csv.DictWriter(text, dict.fromkeys(name for each in records for name in each))
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


@pytest.fixture
def import_file(db, tmp_path):
    """Runs the command on a path, or on records written as CSV for clinic A."""

    def run(*records, path=None, flags=("--clinic", "A", "--create-clinics")):
        if not path:
            path = tmp_path / "in.csv"
            path.write_text(as_csv(*records), encoding="utf-8")
        out, err, failed = io.StringIO(), io.StringIO(), True
        with suppress(CommandError):
            call_command("import_file", str(path), *flags, stdout=out, stderr=err)
            failed = False
        return SimpleNamespace(out=out.getvalue(), err=err.getvalue(), failed=failed)

    return run

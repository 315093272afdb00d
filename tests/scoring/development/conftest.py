import io
import json

import pytest
from django.core.management import call_command


@pytest.fixture
def run(settings, tmp_path):
    """Runs a command and parses its output. Fits write to `tmp_path / "fits"`."""
    settings.DATA_DIR = tmp_path

    def run(*arguments):
        output = io.StringIO()
        call_command(*map(str, arguments), stdout=output, stderr=io.StringIO())
        return json.loads(output.getvalue(), parse_constant=pytest.fail)

    return run


@pytest.fixture
def csv(tmp_path):
    def write(content, name="data.csv"):
        text = content if isinstance(content, str) else content.to_csv(index=False)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write

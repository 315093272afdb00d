"""The Chinese catalogue is whole and compiled, and keeps what each English string carries."""

import ast
import os
import re
import shutil
import subprocess
import sys
from datetime import date

import polib
import pytest
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils import formats, translation

from scoring import options
from scoring.fields import FIELDS
from scoring.kinds import Choice
from scoring.reading.headers import recognise
from tests.paths import ROOT

CATALOGUE = "gcscreen/locale/zh_Hans/LC_MESSAGES/django.po"
ENTRIES = polib.pofile(str(ROOT / CATALOGUE))
PACKAGES = ("gcscreen", "scoring")
PLACEHOLDER = re.compile(r"%%|%(?:\(\w+\))?[sdg]|</?\w+>")
NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def chinese(entry):
    return entry.msgstr_plural[0] if entry.msgid_plural else entry.msgstr


def keys(entries):
    return {(entry.msgctxt, entry.msgid) for entry in entries}


@pytest.mark.skipif(not shutil.which("xgettext"), reason="Finding marked strings needs gettext.")
def test_the_catalogue_holds_exactly_the_marked_strings(tmp_path):
    for folder in (*PACKAGES, "templates"):
        ignore = shutil.ignore_patterns("locale", "__pycache__")
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=ignore)
    (tmp_path / "locale").mkdir()
    subprocess.run(
        [sys.executable, "-m", "django", "makemessages", "--locale", "zh_Hans"],
        cwd=tmp_path,
        env={"PATH": os.environ["PATH"]},
        check=True,
    )
    marked = polib.pofile(str(tmp_path / "locale/zh_Hans/LC_MESSAGES/django.po"))
    assert keys(marked) == keys(ENTRIES), "Run `make messages`: see docs/translation.md."


def test_no_marked_string_is_hidden_from_xgettext():
    """It overlooks a call inside an f-string, and a function imported under a name of its own."""
    known = {entry.msgid for entry in ENTRIES} | {entry.msgctxt for entry in ENTRIES}
    marked = set()
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
        aliases = [node for node in nodes if isinstance(node, ast.alias)]
        markers = {alias.asname or alias.name for alias in aliases if "gettext" in alias.name}
        marked |= {
            node.args[0].value
            for node in nodes
            if isinstance(node, ast.Call)
            and getattr(node.func, "id", "") in markers
            and isinstance(node.args[0], ast.Constant)
        }
    assert marked
    assert not marked - known


def test_every_string_is_translated():
    assert [entry.msgid for entry in ENTRIES if not entry.translated()] == []


def test_placeholders_and_tags_are_kept():
    def placeholders(text):
        return sorted(PLACEHOLDER.findall(text))

    assert not [e.msgid for e in ENTRIES if placeholders(e.msgid) != placeholders(chinese(e))]


def test_numbers_are_kept():
    def numbers(text):
        return set(NUMBER.findall(text.replace("每千", "每1,000")))

    assert not [e.msgid for e in ENTRIES if numbers(e.msgid) - numbers(chinese(e))]


def test_the_compiled_catalogue_is_current():
    built = polib.mofile(str((ROOT / CATALOGUE).with_suffix(".mo")))
    assert {(e.msgctxt, e.msgid): chinese(e) for e in built} == {
        (e.msgctxt, e.msgid): chinese(e) for e in ENTRIES
    }, "Run `make messages`."


def test_dates_read_as_year_month_day():
    with translation.override("zh-hans"):
        assert formats.date_format(date(2026, 3, 31)) == "2026年3月31日"


def test_a_weak_password_is_refused_in_chinese():
    with translation.override("zh-hans"), pytest.raises(ValidationError) as refusal:
        validate_password("123456")
    assert len(refusal.value.messages) == 3
    assert not re.search("[a-z]", " ".join(refusal.value.messages))


def test_tiers_have_the_names_of_the_2017_consensus():
    with translation.override("zh-hans"):
        tiers = {code: str(label) for code, label in options.TIERS.items()}
    assert tiers == {"low": "低危", "medium": "中危", "high": "高危"}


@pytest.mark.parametrize("field", FIELDS.values(), ids=FIELDS)
def test_a_file_in_the_words_of_the_chinese_pages_reads_back(field):
    answers = field.kind.options if isinstance(field.kind, Choice) else {}
    with translation.override("zh-hans"):
        header = str(field.label)
        words = {code: str(label) for code, label in answers.items()}
    assert recognise(header).target == recognise(str(field.label)).target != ""
    assert {code: field.parse(word) for code, word in words.items()} == {
        code: code for code in words
    }

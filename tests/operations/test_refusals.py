import lzma
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest
from django.core.management import CommandError, call_command

from gcscreen.clinics.models import Clinic
from gcscreen.operations.services.backups import sqlite_uri
from tests.operations.releases.stored import FOLDER
from tests.people import screen
from tests.register.lists import enrol

WHOLE = lzma.decompress(max(FOLDER.glob("*.xz")).read_bytes())
HALF = len(WHOLE) // 2


@pytest.mark.parametrize(
    "content",
    [b"", b"patient_id,age\n1,60\n", WHOLE[:HALF], WHOLE[:HALF] + bytes(HALF)],
    ids=["empty", "a spreadsheet", "cut short", "damaged"],
)
def test_restore_refuses_what_is_not_a_whole_backup(clinic, tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(CommandError, match=r"not a whole gcscreen backup|is damaged"):
        call_command("restore", tmp_path / "file")
    assert Clinic.objects.get() == clinic


def test_restore_refuses_a_missing_file_and_a_site_with_patients(clinic, tmp_path):
    with pytest.raises(CommandError, match="No such file"):
        call_command("restore", tmp_path / "file")
    (tmp_path / "file").write_bytes(WHOLE)
    screen(clinic)
    with pytest.raises(CommandError, match="holds patients"):
        call_command("restore", tmp_path / "file")


def test_backup_overwrites_nothing_but_a_backup(clinic, settings, tmp_path):
    settings.DATA_DIR = tmp_path
    for name, content, refusal in (
        ("notes.txt", b"Some notes", "not a whole gcscreen backup"),
        ("gcscreen.sqlite3", WHOLE, "own database"),
    ):
        (tmp_path / name).write_bytes(content)
        with pytest.raises(CommandError, match=refusal):
            call_command("backup", tmp_path / name)
        assert (tmp_path / name).read_bytes() == content
    with pytest.raises(CommandError, match="no folder"):
        call_command("backup", tmp_path / "missing" / "file")


def test_a_backup_on_a_windows_share_opens(tmp_path):
    """A share is //server/share/file, which is also a path on this system."""
    (tmp_path / "备份 #1?.sqlite3").write_bytes(WHOLE)
    share = PureWindowsPath(f"/{tmp_path}/备份 #1?.sqlite3")
    assert share.drive.startswith("\\\\")
    with closing(sqlite3.connect(f"{sqlite_uri(share)}?mode=ro", uri=True)) as file:
        assert file.execute("SELECT count(*) FROM clinics_clinic").fetchone() == (2,)
    assert sqlite_uri(PureWindowsPath(r"D:\a b\c")) == "file:///D:/a%20b/c"


def test_an_old_sqlite_is_named(clinic, monkeypatch, tmp_path):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(CommandError, match=r"has SQLite 3\.34\.1, and gcscreen needs 3\.35"):
        call_command("backup", tmp_path)


def test_restore_spares_a_site_that_has_only_a_register(clinic, tmp_path):
    enrol(clinic)
    with pytest.raises(CommandError, match="a register"):
        call_command("restore", tmp_path / "backup")

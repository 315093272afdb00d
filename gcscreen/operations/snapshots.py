"""Copies of a SQLite database, and the few that a site keeps by itself."""

import errno
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from gcscreen.core.data_folder import written_whole
from gcscreen.core.locks import exclusively

KEPT = {"daily": 7, "upgrade": 3}


def snapshot(path: Path) -> None:
    """Copy one moment of the database. Writers carry on meanwhile."""
    connection.ensure_connection()
    with closing(sqlite3.connect(path)) as copy:
        copy.execute("PRAGMA journal_mode=OFF")
        connection.connection.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")


def kept(kind: str) -> list[Path]:
    return sorted(settings.BACKUP_DIR.glob(f"{kind}-*.sqlite3"))


def keep(kind: str) -> None:
    """Take a backup, and only then drop the oldest of its kind."""
    if connection.vendor != "sqlite" or settings.DEMO:
        return
    folder = settings.BACKUP_DIR
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with exclusively("backup"):
        for abandoned in folder.glob(".draft-*"):
            shutil.rmtree(abandoned)
        if (
            shutil.disk_usage(folder).free
            < 2 * Path(connection.settings_dict["NAME"]).stat().st_size
        ):
            raise OSError(errno.ENOSPC, "Too little room for a backup", str(folder))
        with written_whole(folder / f"{kind}-{timezone.now():%Y%m%d-%H%M%S}.sqlite3") as draft:
            snapshot(draft)
        for old in kept(kind)[: -KEPT[kind]]:
            old.unlink()


def keep_before_migrating(plan: list[Any], **_: Any) -> None:
    if plan and MigrationRecorder(connection).applied_migrations():
        keep("upgrade")

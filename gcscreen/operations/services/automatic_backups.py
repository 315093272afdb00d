"""The backups that a site keeps by itself."""

import errno
import shutil
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from gcscreen.core.locks import exclusively
from gcscreen.operations.services.backups import write_backup

KEPT = {"daily": 7, "upgrade": 3}


def kept(kind: str) -> list[Path]:
    return sorted(settings.BACKUP_DIR.glob(f"{kind}-*.sqlite3"))


def keep(kind: str) -> None:
    """Take a backup, and only then drop the oldest of its kind."""
    if settings.DEMO:
        return
    folder = settings.BACKUP_DIR
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with exclusively("backup"):
        for abandoned in folder.glob(".draft-*"):
            shutil.rmtree(abandoned)
        if shutil.disk_usage(folder).free < 2 * _database_bytes():
            raise OSError(errno.ENOSPC, "Too little room for a backup", str(folder))
        write_backup(folder / f"{kind}-{timezone.now():%Y%m%d-%H%M%S}.sqlite3")
        for old in kept(kind)[: -KEPT[kind]]:
            old.unlink()


def keep_before_migrating(plan: list[Any], **_: Any) -> None:
    """A half-upgraded database is no way back, so its copies must not push out the real one."""
    recorder = MigrationRecorder(connection)
    if not (plan and recorder.applied_migrations()):
        return
    if (mark := _unfinished_mark()).exists():
        begun = datetime.fromtimestamp(mark.stat().st_mtime, UTC)
        if recorder.migration_qs.filter(applied__gte=begun).exists():
            return
    keep("upgrade")
    mark.touch()


def note_migrated(**_: Any) -> None:
    _unfinished_mark().unlink(missing_ok=True)


def _unfinished_mark() -> Path:
    return settings.DATA_DIR / "migrating"


def _database_bytes() -> int:
    if connection.vendor == "sqlite":
        return Path(connection.settings_dict["NAME"]).stat().st_size
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database())")
        return cursor.fetchone()[0]

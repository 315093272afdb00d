"""A backup is one SQLite file, whichever database it came from or goes to."""

import os
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader

from gcscreen.audit.models import AuditEvent
from gcscreen.core.commands import check_sqlite_version, needs_migrating, open_database
from gcscreen.core.data_folder import written_whole
from gcscreen.core.environment import SQLITE_FILE
from gcscreen.operations.services import transfer
from gcscreen.patients.models import Patient, RegisterPerson
from scoring.problems import Problem

UNREADABLE = {"SQLITE_NOTADB", "SQLITE_CORRUPT", "SQLITE_ERROR"}


def back_up(path: Path) -> int:
    """Returns the number of patients in the backup."""
    if not path.parent.is_dir():
        raise Problem(f"There is no folder {path.parent}.")
    if path.exists() and path.stat().st_size:
        if path.resolve() == (settings.DATA_DIR / SQLITE_FILE).resolve():
            raise Problem(f"{path} is the site's own database. Choose another name.")
        with _opened(path):  # Only an earlier backup is replaced.
            pass
    write_backup(path)
    with _opened(path) as file:
        return file.execute(f"SELECT count(*) FROM {Patient._meta.db_table}").fetchone()[0]


def write_backup(path: Path) -> None:
    """Copy one moment of the database. Writers carry on meanwhile."""
    with written_whole(path, SQLITE_FILE) as draft:
        (_snapshot if connection.vendor == "sqlite" else _dump)(draft)


def _snapshot(draft: Path) -> None:
    connection.ensure_connection()
    with closing(sqlite3.connect(draft)) as copy:
        copy.execute("PRAGMA journal_mode=OFF")
        connection.connection.backup(copy)
        copy.execute("PRAGMA journal_mode=DELETE")


def _dump(draft: Path) -> None:
    """With the tables that the database has now, which before an upgrade are not today's."""
    loader = MigrationLoader(connection)
    latest = list(dict(sorted(loader.graph.nodes.keys() & loader.applied_migrations)).items())
    _run_on(draft, "make_tables", *map(".".join, latest))
    with closing(sqlite3.connect(draft)) as file, transaction.atomic():
        connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        file.executescript("PRAGMA journal_mode=OFF; PRAGMA cache_size=-262144")
        transfer.to_sqlite(file, loader.project_state(latest).apps)
        file.commit()


def restore(path: Path) -> None:
    """Replace a site that has no patients, accounts included, with all of a backup or none."""
    _refuse_if_in_use()
    with _opened(path) as backup:
        if backup.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise Problem(f"{path} is damaged. Use another backup.")
        with _up_to_date(backup) as file:
            if connection.vendor == "sqlite":
                _refuse_if_in_use()
                file.backup(connection.connection)
            else:
                _load(file)
    open_database()  # Another version with the same tables may have worked out its counts.


@contextmanager
def _up_to_date(backup: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    if not needs_migrating(_migrations(backup)):
        yield backup
        return
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as folder:
        path = Path(folder, SQLITE_FILE)
        with closing(sqlite3.connect(path)) as copy:
            backup.backup(copy)
        _run_on(path, "upgrade")
        with closing(sqlite3.connect(path)) as upgraded:
            yield upgraded


def _load(file: sqlite3.Connection) -> None:
    tables = ", ".join(transfer.tables())
    with connection.cursor() as cursor:
        with transaction.atomic():
            cursor.execute(f"LOCK TABLE {tables}")
            _refuse_if_in_use()
            transfer.from_sqlite(file)
        cursor.execute(f"VACUUM ANALYZE {tables}")


def _refuse_if_in_use() -> None:
    if any(model.objects.exists() for model in (Patient, RegisterPerson, AuditEvent)):
        raise Problem(
            "This database holds patients, a register or an audit trail, so nothing was restored."
            " Restore into a new data folder or a new database."
        )


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    path.open("rb").close()  # The system explains a missing or private file better than SQLite.
    refusal = f"{path} is not a whole gcscreen backup"
    # A share may refuse locks. Only a database with its log beside it needs them.
    has_log = Path(f"{path}-wal").exists()
    address = f"{sqlite_uri(path.resolve())}?{'mode=ro' if has_log else 'immutable=1'}"
    try:
        with closing(sqlite3.connect(address, uri=True)) as file:
            if not any(app == "screening" for app, _ in _migrations(file)):
                raise Problem(f"{refusal}.")
            yield file
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorname", None) in UNREADABLE:
            raise Problem(f"{refusal}: {error}.") from error
        raise


def sqlite_uri(path: PurePath) -> str:
    """`as_uri` makes a Windows share's server the URI's host, which SQLite refuses."""
    return "file://" + quote(
        ("" if path.as_posix().startswith("/") else "/") + path.as_posix(), "/:"
    )


def _migrations(file: sqlite3.Connection) -> set[tuple[str, str]]:
    return set(file.execute("SELECT app, name FROM django_migrations"))


def _run_on(database: Path, *arguments: str) -> None:
    """In a process of its own, because a migration works on its process's default database."""
    check_sqlite_version()
    folder = str(database.parent.resolve())
    site = {
        "DJANGO_SETTINGS_MODULE": "gcscreen.settings",
        "DATABASE_URL": "",
        "GCSCREEN_DATA_DIR": folder,
        "GCSCREEN_BACKUP_DIR": folder,
        "GCSCREEN_SECRET_KEY": settings.SECRET_KEY,
    }
    command = [sys.executable, "-m", "django", *arguments]
    root = settings.PACKAGE.parent
    if subprocess.run(command, env=os.environ | site, cwd=root).returncode:
        raise Problem("A working copy of the database could not be made.")

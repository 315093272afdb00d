import sqlite3
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Timer
from typing import IO, Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import Error, connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from gcscreen.core import derived
from gcscreen.core.data_folder import written_whole
from gcscreen.core.faults import causes, code_of, in_plain_words
from gcscreen.core.locks import exclusively
from scoring.problems import Problem

PATIENCE_SECONDS = 10
OLDEST_SQLITE = (3, 35)  # The first with RETURNING.


def check_sqlite_version() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        found, needed = (
            ".".join(map(str, v)) for v in (sqlite3.sqlite_version_info, OLDEST_SQLITE)
        )
        raise Problem(
            f"This Python has SQLite {found}, and gcscreen needs {needed} or newer."
            " Install a newer Python or operating system."
        )


def needs_migrating(applied: Collection[tuple[str, str]]) -> bool:
    loader = MigrationLoader(None)
    known = set(loader.disk_migrations).union(*(m.replaces for m in loader.replacements.values()))
    if any(app in loader.migrated_apps and (app, name) not in known for app, name in applied):
        raise Problem("This database is from a newer gcscreen. Upgrade gcscreen to open it.")
    return any(migration not in applied for migration in loader.graph.nodes)


def open_database() -> None:
    """Create the database, or bring its tables and then all that is derived up to date."""
    if connection.vendor == "sqlite":
        check_sqlite_version()
    waiting = Timer(
        PATIENCE_SECONDS, _say, ["Waiting for another gcscreen to upgrade the database…"]
    )
    waiting.start()
    try:
        # Two first commands would otherwise race to put a new SQLite file in WAL mode.
        with exclusively("migrate"):
            waiting.cancel()
            applied = MigrationRecorder(connection).applied_migrations()
            if needs_migrating(applied) or not derived.is_current():
                if applied:
                    _say("Upgrading the database. If this is stopped, the next start finishes it.")
                call_command("migrate", interactive=False, verbosity=0)
    except Error as error:
        if connection.connection is None:
            raise CommandError(f"The database cannot be opened: {error}") from error
        raise
    finally:
        waiting.cancel()


def _say(message: str) -> None:
    print(message, file=sys.stderr)


@contextmanager
def output_file(path: Path) -> Iterator[IO[bytes]]:
    """A failure names the user's file, not its draft."""
    try:
        with written_whole(path) as draft, draft.open("wb") as file:
            yield file
    except OSError as error:
        raise Problem(f"{path}: {error.strerror}") from error


class SiteCommand(BaseCommand):
    """A command on the site's database, which it first creates or brings up to date."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            open_database()
            return super().execute(*args, **options)
        except Problem as problem:
            raise CommandError(str(problem)) from problem
        except (KeyboardInterrupt, BrokenPipeError):
            raise CommandError("Interrupted.") from None
        except (Error, sqlite3.Error, OSError) as error:
            if isinstance(error, OSError) and error.filename:
                raise CommandError(f"{error.filename}: {error.strerror}") from error
            codes = {code_of(cause) or type(cause).__name__ for cause in causes(error)}
            raise CommandError(f"{in_plain_words(error)} ({', '.join(sorted(codes))})") from error

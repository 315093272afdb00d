"""A whole site in processes of its own, on loopback. The load benchmark uses it too."""

import json
import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg

ROOT = Path(__file__).resolve().parents[3]
OWN_VARIABLES = ("GCSCREEN_", "DJANGO_", "DATABASE_URL")
NOT_COPIED = "'django_migrations', 'sqlite_sequence', 'sqlite_stat1'"


def contents(path):
    """Every row of a SQLite file."""

    def value(cell):
        """PostgreSQL keeps the meaning of JSON, and not its spelling."""
        is_json = isinstance(cell, str) and cell[:1] in ("{", "[")
        return json.loads(cell) if is_json else cell

    with closing(sqlite3.connect(path)) as file:
        tables = (
            f"SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ({NOT_COPIED})"
        )
        return {
            name: [
                list(map(value, row)) for row in file.execute(f"SELECT * FROM {name} ORDER BY 1")
            ]
            for (name,) in file.execute(tables).fetchall()
        }


def eventually(condition, seconds=90, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "It did not happen in time"
        time.sleep(pause)
    return value


class Site:
    def __init__(self, folder, database_url="", program=(sys.executable, ROOT / "manage.py")):
        self.folder, self.database_url, self.program = Path(folder), database_url, program
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.log = self.folder.with_suffix(".log")
        self.environment = {
            **{
                key: value for key, value in os.environ.items() if not key.startswith(OWN_VARIABLES)
            },
            "GCSCREEN_DATA_DIR": str(folder),
            "GCSCREEN_SECRET_KEY": "a key for synthetic patients, long enough for the checks",
            "DATABASE_URL": database_url,
        }

    def run(self, *arguments, status=0, **options):
        done = subprocess.run(
            [*self.program, *arguments],
            env=self.environment,
            capture_output=True,
            encoding="utf-8",
            **options,
        )
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return done

    def call(self, function, *arguments):
        """A function's result, from a process that has this site's database as its own."""
        module, name = function.rsplit(".", 1)
        script = f"import json, {module} as m; print(json.dumps(m.{name}(*{arguments!r})))"
        return json.loads(self.run("shell", "--no-imports", "-c", script).stdout)

    def rows(self, query):
        path = self.folder / "gcscreen.sqlite3"
        opened = psycopg.connect(self.database_url) if self.database_url else sqlite3.connect(path)
        with closing(opened) as database:
            return database.execute(query).fetchall()

    @contextmanager
    def running(self, *arguments, **options):
        """A command that is killed, with all its children and no warning, when the block ends."""
        with self.log.open("a") as log:
            process = subprocess.Popen(
                [*self.program, *arguments],
                env=self.environment,
                cwd=self.folder,
                stdout=subprocess.PIPE,
                stderr=log,
                encoding="utf-8",
                start_new_session=True,
                **options,
            )
        with process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)

    @contextmanager
    def serving(self, *arguments, command="serve", **options):
        with self.running(command, "--port", "0", *arguments, **options) as server:
            found = (re.search(r"https?://[\w.]+:(\d+)", line) for line in server.stdout)
            address = next(filter(None, found), None)
            assert address, self.log.read_text()
            server.port = int(address[1])
            yield server

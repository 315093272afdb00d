"""A throwaway PostgreSQL cluster, which listens only on a socket in its own folder."""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from urllib.parse import quote

import psycopg

PG_CTL = shutil.which("pg_ctl") or max(
    Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None
)
# PostgreSQL refuses to run as root.
OWNER = "nobody" if os.geteuid() == 0 else None


class Cluster:
    def __init__(self, folder, fsync):
        self.folder, self._fsync, self._numbers = folder, fsync, count()

    def control(self, *arguments):
        command = [PG_CTL, "-D", self.folder / "data", "-l", self.folder / "log", *arguments]
        subprocess.run(command, user=OWNER, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        self.control("start", "-o", f"-h '' -k {self.folder} -p 5432 -c fsync={self._fsync}")

    def crash(self):
        self.control("stop", "-m", "immediate")

    def new_database(self, like="/template1"):
        """One whose owner has no other right, as on a real site. It may copy another's URL."""
        name = f"site{next(self._numbers)}"
        with self._as_administrator() as admin:
            admin.execute(f"CREATE DATABASE {name} OWNER site TEMPLATE {like.rsplit('/')[-1]}")
        return self._url("site", name)

    def create(self):
        self.control("initdb", "-o", "-U postgres -A trust -E UTF8 --no-locale --no-sync")
        self.start()
        with self._as_administrator() as admin:
            admin.execute("CREATE USER site")

    def _as_administrator(self):
        return psycopg.connect(self._url("postgres", "postgres"), autocommit=True)

    def _url(self, user, name):
        return f"postgres://{user}@{quote(str(self.folder), safe='')}:5432/{name}"


@contextmanager
def cluster(fsync=True):
    with tempfile.TemporaryDirectory(prefix="gcscreen-pg-") as folder:
        if OWNER:
            shutil.chown(folder, OWNER)
        made = Cluster(Path(folder), fsync)
        made.create()
        try:
            yield made
        finally:
            made.crash()

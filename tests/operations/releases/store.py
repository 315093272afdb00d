"""Store this version's database: python -m tests.operations.releases.store

Run it when a version is released. `stored.py` describes the files.
"""

import json
import lzma
import subprocess
import sys
import tempfile
import tomllib
from datetime import date
from pathlib import Path

from tests.operations.releases.stored import FIGURES, RECORDS, RELEASES, Release
from tests.operations.whole import postgres
from tests.operations.whole.sites import ROOT, Site


def store(release, folder):
    site, backup, export = Site(folder / "site"), folder / "backup", folder / "export.csv"
    site.run("migrate")
    site.call("tests.operations.releases.records.make")
    site.run("backup", backup)
    readings = {"json": site.call(RECORDS), "figures.json": site.call(FIGURES, str(date.today()))}
    site.run("export_file", export, "--identified")
    with postgres.cluster(fsync=False) as cluster:
        url = cluster.new_database()
        copy = Site(folder / "postgresql", url)
        copy.run("migrate")
        copy.call("tests.operations.releases.records.load", str(backup))
        dump = subprocess.check_output(["pg_dump", "--no-owner", "--no-privileges", url])
    packed = {
        "xz": backup.read_bytes(),
        "export.csv.xz": export.read_bytes(),
        "postgresql.sql.xz": dump,
    }
    for ending, content in packed.items():
        release.path(ending).write_bytes(lzma.compress(content))
    for ending, found in readings.items():
        release.path(ending).write_text(json.dumps(found, indent=2) + "\n")


if __name__ == "__main__":
    release = Release(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"])
    if release in RELEASES:
        sys.exit(f"{release.name} is already stored. Its files must never be made again.")
    with tempfile.TemporaryDirectory() as folder:
        store(release, Path(folder))

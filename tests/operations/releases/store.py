"""Store this version's database: python -m tests.operations.releases.store

Run it when a version is released. A released version's files must never be made again.
"""

import json
import lzma
import tempfile
import tomllib
from pathlib import Path

from tests.operations.whole.sites import ROOT, Site

FOLDER = Path(__file__).parent

if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    with tempfile.TemporaryDirectory() as folder:
        site, backup = Site(Path(folder, "site")), Path(folder, "backup")
        site.run("migrate")
        site.call("tests.operations.releases.records.make")
        site.run("backup", backup)
        found = site.call("tests.operations.releases.records.read")
        (FOLDER / f"{version}.json").write_text(json.dumps(found, indent=2) + "\n")
        (FOLDER / f"{version}.xz").write_bytes(lzma.compress(backup.read_bytes()))

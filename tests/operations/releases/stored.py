"""What released versions stored. Each version made its own files, which must never be made again.

| File | Holds |
|---|---|
| NAME.xz | A backup, which is also a SQLite site's database |
| NAME.postgresql.sql.xz | The same site on PostgreSQL, from `pg_dump` |
| NAME.export.csv.xz | Its identified export |
| NAME.json, NAME.figures.json | What `records.read` and `figures.read` gave |

`1.0.0.imports` holds what `1.0.0` lacks: imports that changed values, an undone import, corrections
by API and HL7, rows that wait or were attached or discarded, an upload that awaits confirmation, an
import whose job has not run, a second screening, and notes in Chinese.
"""

import json
import lzma
import subprocess
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).parent
RECORDS = "tests.operations.releases.records.read"
FIGURES = "tests.operations.releases.figures.read"

# The steps that the whole recall table changes: after an upgrade, and from an export. An upgrade
# sends each to a clinician. An export cannot show what 1.0.0 advised, so the table simply applies.
NEW_RECALL = {
    "1.0.0": {
        # The recall would fall after age 80.
        "D001 SYN0000083 2026-09-09": ("plan -", "closed -"),
        "D001 SYN0000156 2025-08-05": ("plan -", "closed -"),
        "D002 SYN0000049 2025-07-30": ("plan -", "closed -"),
        "D002 SYN0000196 2025-09-18": ("plan -", "closed -"),
        # Low-grade or indefinite neoplasia, with no record of whether a lesion was visible.
        "D001 SYN0000094 2026-01-30": ("plan -", "plan -"),
        "D002 SYN0000122 2026-03-07": ("plan -", "plan -"),
        "D002 SYN0000213 2026-09-11": ("plan -", "plan -"),
        "D002 SYN0000233 2026-06-02": ("plan -", "plan -"),
        # An early cancer that was resected endoscopically stays under surveillance.
        "D001 SYN0000158 2025-04-04": ("plan 2025-12-28", "recall_gastroscopy 2025-12-28"),
        "D002 SYN0000248 2026-09-14": ("plan 2027-05-09", "recall_gastroscopy 2027-05-09"),
    }
}


class Release(NamedTuple):
    name: str

    def path(self, ending):
        return FOLDER / f"{self.name}.{ending}"

    def read(self, ending):
        return json.loads(self.path(ending).read_text(encoding="utf-8"))

    def unpack(self, ending, path):
        path.write_bytes(lzma.decompress(self.path(ending).read_bytes()))
        return path

    def install(self, site):
        """Give an empty site this database, as that version left it."""
        if not site.database_url:
            self.unpack("xz", site.folder / "gcscreen.sqlite3")
            return
        dump = self.unpack("postgresql.sql.xz", site.folder / "dump.sql")
        load = ["psql", "--set", "ON_ERROR_STOP=1", "--file", dump, site.database_url]
        subprocess.run(load, check=True, stdout=subprocess.DEVNULL)

    def assert_same_figures(self, site, from_export=False):
        """A later version may add figures, but must give every one that this version gave."""
        stored = self.read("figures.json")
        found = site.call(FIGURES, stored["today"])
        expected = stored["screenings"]
        for key, (upgraded, imported) in NEW_RECALL.get(self.name, {}).items():
            result = expected[key].rsplit(" ", 2)[0]
            expected[key] = f"{result} {imported if from_export else upgraded}"
        assert found["screenings"] == expected
        if from_export:
            for report in stored["reports"].values():
                report.pop("register", None)  # An export holds only screenings.
        assert narrowed(found["reports"], like=stored["reports"]) == stored["reports"]


def narrowed(found, like):
    """A withheld figure's reason is a sentence, which may be reworded."""
    if not (isinstance(found, dict) and isinstance(like, dict)):
        return found
    return {
        key: like[key] if key == "reason" else narrowed(found[key], like[key])
        for key in like.keys() & found.keys()
    }


RELEASES = sorted(
    Release(path.name.removesuffix(".figures.json")) for path in FOLDER.glob("*.figures.json")
)

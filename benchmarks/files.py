"""Files in and out, each as a whole process, beside django-import-export's bulk mode.

python -m benchmarks.files [ROWS]
"""

import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COHORT = ROOT / "tests" / "data" / "derivation_cohort.csv"
EVALUATED = ("--outcome", "finding", "--positive", "gastric_cancer", "--score", "g17")
PEERS = {
    "django-import-export, bulk": {"use_bulk": True},
    "django-import-export, bulk and tuned": {
        "use_bulk": True,
        "skip_diff": True,
        "force_init_instance": True,
    },
}


def run(rows: int = 50_000, with_peer: bool = True) -> dict[str, dict[str, float]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source, export = folder / "in.csv", folder / "out.csv"
        _write_cohort(source, rows)
        site = [sys.executable, ROOT / "manage.py"]
        timed([*site, "migrate"], folder, rows)
        commands = {
            "import_file": [*site, "import_file", source, "--create-clinics"],
            "import_file, unchanged": [*site, "import_file", source],
            "export_file": [*site, "export_file", export, "--identified"],
            "score": [*site, "score", source],
            "evaluate": [*site, "evaluate", source, *EVALUATED],
            "fit_points": [*site, "fit_points", source],
        }
        if with_peer:
            peer = [sys.executable, "-m", "benchmarks.files", "--peer", source]
            commands |= {name: [*peer, name] for name in PEERS}
        return {name: timed(command, folder, rows) for name, command in commands.items()}


def _write_cohort(path: Path, rows: int) -> None:
    with COHORT.open(newline="") as cohort, path.open("w", newline="") as file:
        header, *people = csv.reader(cohort)
        writer = csv.writer(file)
        writer.writerow(header)
        for number, (clinic, _id, *rest) in enumerate(islice(cycle(people), rows)):
            writer.writerow([clinic, f"{number:07}", *rest])


def timed(command: list[str | Path], folder: Path, rows: int) -> dict[str, float]:
    environment = os.environ | {"GCSCREEN_DATA_DIR": str(folder), "DATABASE_URL": ""}
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=ROOT, env=environment, stdout=subprocess.DEVNULL)
    _pid, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        raise subprocess.CalledProcessError(status, command)
    return {
        "seconds": round(seconds, 2),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "rows_per_second": round(rows / seconds),
        "peak_megabytes": round(usage.ru_maxrss / 1024),
    }


def _peer(source: Path, name: str) -> None:
    """Into one flat table, with no scoring, matching or audit."""
    import django
    from django.conf import settings

    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": source.with_name(name)}
    settings.configure(DATABASES={"default": database}, INSTALLED_APPS=["import_export"])
    django.setup()
    import tablib
    from django.db import connection, models
    from import_export.resources import modelresource_factory

    def column(name: str) -> models.Field:
        if name.endswith("_date"):
            return models.DateField(null=True)
        is_result = name in ("pg1", "pg2", "g17", "hp_igg")
        return models.FloatField(null=True) if is_result else models.CharField(max_length=40)

    data = tablib.Dataset().load(source.read_text(), "csv")
    meta = type("Meta", (), {"app_label": "import_export"})
    fields = {name: column(name) for name in data.headers}
    flat = type("Flat", (models.Model,), {"__module__": __name__, "Meta": meta, **fields})
    with connection.schema_editor() as editor:
        editor.create_model(flat)
    resource = modelresource_factory(flat, meta_options=PEERS[name])()
    resource.import_data(data, raise_errors=True, use_transactions=True)
    assert flat.objects.count() == len(data)  # type: ignore[attr-defined]


if __name__ == "__main__":
    if sys.argv[1:2] == ["--peer"]:
        _peer(Path(sys.argv[2]), sys.argv[3])
    else:
        print(json.dumps(run(*map(int, sys.argv[1:2])), indent=2))

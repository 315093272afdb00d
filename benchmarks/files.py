"""Files in and out, each as a whole process.

python -m benchmarks.files [ROWS]
"""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from itertools import cycle, islice
from pathlib import Path

from stdnum.cn import ric

ROOT = Path(__file__).resolve().parent.parent
COHORT = ROOT / "tests" / "data" / "derivation_cohort.csv"
EVALUATED = ("--outcome", "finding", "--positive", "gastric_cancer", "--score", "g17")
_FAMILY_NAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡"
_GIVEN_NAMES = (
    "伟芳娜秀英敏静丽强磊军洋勇艳杰娟涛明超兰霞平刚桂华建国文玉萍红梅志春海金凤珍云荣德永成"
)


def run(rows: int = 50_000) -> dict[str, dict[str, float]]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        source, export = folder / "in.csv", folder / "out.csv"
        write_cohort(source, rows)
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
        return {name: timed(command, folder, rows) for name, command in commands.items()}


def write_cohort(path: Path, rows: int, named: bool = False) -> None:
    """The study's people again and again, each time with other dates and two-decimal results."""
    draw = random.Random(0)
    with COHORT.open(newline="") as cohort:
        people = list(csv.DictReader(cohort))
    with path.open("w", encoding="utf-8", newline="") as file:
        details = ["name", "national_id", "phone"] if named else []
        writer = csv.DictWriter(file, [*people[0], *details], lineterminator="\n")
        writer.writeheader()
        for number, person in enumerate(islice(cycle(people), rows)):
            row, later = person | {"patient_id": f"{number:07}"}, timedelta(draw.randrange(1000))
            for name in ("birth_date", "screening_date", "gastroscopy_date"):
                row[name] = str(date.fromisoformat(row[name]) + later)
            for name in ("pg1", "pg2", "g17", "hp_igg"):
                row[name] = f"{max(float(row[name]) * draw.uniform(0.9, 1.1), 0.01):.2f}"
            writer.writerow(row | _details(draw, row) if named else row)


def _details(draw: random.Random, row: dict[str, str]) -> dict[str, str]:
    serial = 2 * draw.randrange(500) + (row["sex"] == "male")
    digits = f"37{draw.randrange(10_000):04}{row['birth_date'].replace('-', '')}{serial:03}"
    return {
        "name": draw.choice(_FAMILY_NAMES) + "".join(draw.choices(_GIVEN_NAMES, k=2)),
        "national_id": digits + ric.calc_check_digit(f"{digits}0"),
        "phone": f"13{draw.randrange(10**9):09}",
    }


def environment(folder: Path) -> dict[str, str]:
    # Unbuffered output would slow a program that writes a row at a time.
    return os.environ | {
        "GCSCREEN_DATA_DIR": str(folder),
        "DATABASE_URL": "",
        "PYTHONUNBUFFERED": "",
    }


def timed(command: list[str | Path], folder: Path, rows: int) -> dict[str, float]:
    started = time.perf_counter()
    log = folder / "stderr"
    with log.open("wb") as errors:
        process = subprocess.Popen(
            command, cwd=ROOT, env=environment(folder), stdout=subprocess.DEVNULL, stderr=errors
        )
        _pid, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    if status:
        sys.stderr.buffer.write(log.read_bytes())
        raise subprocess.CalledProcessError(status, command)
    return {
        "seconds": round(seconds, 2),
        "cpu_seconds": round(usage.ru_utime + usage.ru_stime, 2),
        "rows_per_second": round(rows / seconds),
        "peak_megabytes": round(usage.ru_maxrss / 1024),
    }


if __name__ == "__main__":
    print(json.dumps(run(*map(int, sys.argv[1:2])), indent=2))

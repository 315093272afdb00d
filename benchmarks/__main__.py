"""Every page, command and API call at three sizes, then the peers: python -m benchmarks"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from benchmarks import files

SIZES = (10_000, 100_000, 1_000_000)
CLINICS = 115
MANAGE = [sys.executable, files.ROOT / "manage.py"]
Figures = dict[str, float]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    parser.add_argument("--keep", type=Path, help="a folder for the sites, to reuse in a later run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        results: dict[str, list[Figures]] = {}
        for size in options.sizes:
            site = shutil.copytree(_site(options.keep or scratch, size), scratch / "copy")
            for title, figures in _measure(site, size).items():
                results.setdefault(title, []).append(figures)
            shutil.rmtree(site)
        for title, columns in results.items():
            _print_table(title, options.sizes, columns)
        print(_module("dashboards", _site(options.keep or scratch, max(options.sizes))))
        print(_module("statistics", scratch))
        print("50,000 rows beside the peer:", json.dumps(files.run(), indent=2))


def _site(folder: Path, size: int) -> Path:
    site = folder / f"site-{size}"
    if not site.exists():
        fill = f"from gcscreen.demo.programme import populate; populate({size}, {CLINICS})"
        for command in (["migrate"], ["shell", "-c", fill], ["backup", site / "first.backup"]):
            files.timed([*MANAGE, *command], site, size)
        (site / "first.backup").unlink()
    return site


def _measure(site: Path, size: int) -> dict[str, Figures]:
    print(f"Timing {size:,} screenings", file=sys.stderr)
    one_patient = site / "one.csv"
    one_patient.write_text("age,sex\n55,male\n")
    on_the_site = {
        "score, one patient": ["score", one_patient],
        "report": ["report"],
        "backup": ["backup", site / "backup"],
    }
    commands = {
        name: files.timed([*MANAGE, *each], site, size) for name, each in on_the_site.items()
    }
    restore = [*MANAGE, "restore", site / "backup"]
    commands["restore"] = files.timed(restore, site / "restored", size)
    commands |= files.run(size, with_peer=False)
    return {
        "Pages, ms": json.loads(_module("pages", site)),
        "API, ms": json.loads(_module("api", site)),
        "Commands, seconds": {name: each["seconds"] for name, each in commands.items()},
        "Commands, MB": {name: each["peak_megabytes"] for name, each in commands.items()},
    }


def _module(name: str, site: Path) -> str:
    environment = os.environ | {"GCSCREEN_DATA_DIR": str(site), "DATABASE_URL": ""}
    command = [sys.executable, "-m", f"benchmarks.{name}"]
    return subprocess.check_output(command, cwd=files.ROOT, env=environment, text=True)


def _print_table(title: str, sizes: list[int], columns: list[Figures]) -> None:
    print(f"{title:34}", *(f"{size:>10,}" for size in sizes), "  growth at each step")
    for name in columns[-1]:
        values = [column.get(name, float("nan")) for column in columns]
        growth = (f"{larger / smaller:6.1f}x" for smaller, larger in pairwise(values))
        print(f"{name:34}", *(f"{value:10g}" for value in values), *growth)
    print()


main()

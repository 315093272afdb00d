"""Every page, command and API call at three sizes: python -m benchmarks

It exits 1 if anything misses its target.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

from benchmarks import api, files, pages
from benchmarks.programme import made_in
from benchmarks.sizes import Figures, compare

SIZES = (10_000, 100_000, 1_000_000)
MANAGE = [sys.executable, files.ROOT / "manage.py"]
COHORT_OPTIONS = ("--time", "years", "--event", "cancer", "--baseline", "abc")
PAGE_TURNS = 9
MOST_GROWTH = 1.5  # Of a page's time, for ten times the data.


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    parser.add_argument("--keep", type=Path, help="a folder for the sites, to reuse in a later run")
    parser.add_argument(
        "--pages-only", action="store_true", help="stop after the pages and the API"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        sites = [made_in(options.keep or scratch, size).folder for size in options.sizes]
        copies = [shutil.copytree(site, scratch / "copies" / site.name) for site in sites]
        timed_pages = compare(pages.requests, copies, PAGE_TURNS)
        _print_table("Pages, ms", options.sizes, timed_pages)
        _print_table("API, ms", options.sizes, compare(api.requests, copies, api.TURNS))
        grown = _grown(*timed_pages[-2:]) if len(sites) > 1 else []
        print("Over the target for growth:", ", ".join(grown) or "none")
        if options.pages_only:
            return bool(grown)
        commands = list(map(_commands, copies, options.sizes))
        for unit in ("seconds", "peak_megabytes"):
            columns = [{name: run[unit] for name, run in each.items()} for each in commands]
            _print_table(f"Commands, {unit}", options.sizes, columns)
        statuses = [_module("dashboards", sites[-1]), _module("statistics", scratch)]
        return any([*grown, *statuses])


def _grown(smaller: Figures, larger: Figures) -> list[str]:
    return [name for name in larger if larger[name] > MOST_GROWTH * smaller[name]]


def _commands(site: Path, size: int) -> dict[str, Figures]:
    one_patient = site / "one.csv"
    one_patient.write_text("age,sex\n55,male\n")
    cohort = site / "cohort.csv"
    subprocess.check_call(
        [sys.executable, files.ROOT / "docs/examples/synthetic_cohort.py", cohort]
    )
    on_the_site = {
        "fit_lasso_cox, 1,422 people": ["fit_lasso_cox", cohort, *COHORT_OPTIONS],
        "score, one patient": ["score", one_patient],
        "report": ["report"],
        "backup": ["backup", site / "backup"],
    }
    commands = {
        name: files.timed([*MANAGE, *each], site, size) for name, each in on_the_site.items()
    }
    restore = [*MANAGE, "restore", site / "backup"]
    commands["restore"] = files.timed(restore, site / "restored", size)
    return commands | files.run(size)


def _module(name: str, site: Path) -> int:
    command = [sys.executable, "-m", f"benchmarks.{name}"]
    return subprocess.call(command, cwd=files.ROOT, env=files.environment(site))


def _print_table(title: str, sizes: list[int], columns: list[Figures]) -> None:
    print(f"{title:36}", *(f"{size:>10,}" for size in sizes), "  growth at each step")
    for name in columns[-1]:
        values = [column.get(name, float("nan")) for column in columns]
        growth = (f"{larger / smaller:6.2f}x" for smaller, larger in pairwise(values))
        print(f"{name:36}", *(f"{value:10g}" for value in values), *growth)
    print()


if __name__ == "__main__":
    sys.exit(main())

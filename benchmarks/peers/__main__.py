"""`score`, `import_file` and `export_file` beside the peers in this folder. Exits 1 on a miss.

"The file again" is measured against the first import. Our times are those of a whole process.
The import and export peers print their own, without their start-up.
"""

import argparse
import compileall
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.files import ROOT, environment, timed, write_cohort

HERE = Path(__file__).resolve().parent
MANAGE = [sys.executable, ROOT / "manage.py"]
SCORE_TURNS = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=200_000)
    parser.add_argument("--named", action="store_true", help="add names, resident IDs and phones")
    options = parser.parse_args()
    for package in ("gcscreen", "scoring"):
        compileall.compile_dir(ROOT / package, quiet=1)  # As installing it does.
    with tempfile.TemporaryDirectory() as name:
        met = compare(Path(name), options.rows, options.named)
    sys.exit(0 if all(met) else 1)


def compare(folder: Path, rows: int, named: bool) -> list[bool]:
    source, export = folder / "in.csv", folder / "out.csv"
    write_cohort(source, rows, named)

    def ours(*command: str | Path) -> dict[str, float]:
        return timed([*MANAGE, *command], folder, rows)

    def peer(name: str, file: Path) -> float:
        command = [sys.executable, HERE / f"{name}_peer.py", file, folder / f"{name}.db"]
        return float(subprocess.check_output(command, env=environment(folder)))

    ours("migrate")
    heading = f"{rows:,} rows"
    print(f"{heading:16}{'seconds':>9}{'CPU':>7}{'MB':>6}{'against':>9}{'ratio':>7}{'target':>9}")
    score_peer = [sys.executable, HERE / "score_peer.py", source]
    turns = [(ours("score", source), timed(score_peer, folder, rows)) for _ in range(SCORE_TURNS)]
    scored, theirs = (
        min(runs, key=lambda run: run["seconds"]) for runs in zip(*turns, strict=True)
    )
    return [
        shown("score", scored, theirs["seconds"], 2),
        shown(
            "import_file",
            first := ours("import_file", source, "--create-clinics"),
            peer("import", source),
            1 / 2,
        ),
        shown("export_file", ours("export_file", export), peer("export", export), 2),
        shown("the file again", ours("import_file", source), first["seconds"], 1 / 5),
    ]


def shown(work: str, run: dict[str, float], against: float, most: float) -> bool:
    """Whether it met its target."""
    ratio = run["seconds"] / against
    print(
        f"{work:16}{run['seconds']:9.1f}{run['cpu_seconds']:7.1f}{run['peak_megabytes']:6}"
        f"{against:9.1f}{ratio:7.2f}{f'<= {most:g}':>9}  {'met' if ratio <= most else 'MISSED'}",
        flush=True,
    )
    return ratio <= most


if __name__ == "__main__":
    main()

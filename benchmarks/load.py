"""Staff at work on a site that this starts on loopback, against the response-time targets.

python -m benchmarks.load sqlite|postgresql [--keep FOLDER] [--staff 200 400] [--seconds 60]
"""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import cycle
from pathlib import Path
from threading import Event

from benchmarks.programme import made_in
from benchmarks.staff import Nurse, Timings
from tests.messaging.stand_in import StandIn
from tests.operations.whole import postgres
from tests.operations.whole.sites import Site
from tests.operations.whole.visitor import Visitor, cohort

EVERY_SECONDS = 5
TIMES_ALONE = 100
NURSES_DURING_IMPORT = 10
# An import folds its counts together after it is shown as done.
TIDYING_SECONDS = 5
LONGEST_SECONDS = 1800
FINDING = ("search by ID", "search by phone", "search by name", "worklist")
ALONE_MS = dict.fromkeys(FINDING, 50) | {"save": 100}
LOADED_MS = 250
CLINIC_IDS = "SELECT id FROM clinics_clinic ORDER BY id"
IMPORTED = (
    "SELECT s.id FROM screening_screening s JOIN patients_patient p ON p.id = s.patient_id"
    " WHERE p.clinic_id = %d AND substr(p.code, 1, 4) = 'FILE'"
)
RECOUNT = "gcscreen.screening.counts.rebuild.counts_are_right"
LONGEST_WAIT_MS = {"sqlite": 5000, "postgresql": 1000}


def run(
    database: str = "sqlite",
    seconds: int = 60,
    staff: Sequence[int] = (200, 250, 300, 400),
    screenings: int = 1_000_000,
    import_rows: int = 100_000,
    keep: Path | None = None,
) -> dict:
    """`keep` is a folder for the synthetic site, to reuse in a later run."""
    with _site(database, screenings, keep) as site, StandIn("apprise") as gateway:
        site.environment["GCSCREEN_SMS_GATEWAY"] = gateway.variables["GATEWAY"]
        manager, desks = site.call("benchmarks.staff.sign_in", max(staff))
        ((size,),) = site.rows("SELECT count(*) FROM screening_screening")
        (site.folder / "housekeeping").touch()  # The daily backup is not part of the load.
        with site.serving() as server:
            nurses = [Nurse(server.port, number, each) for number, each in enumerate(desks)]
            alone, loaded = _alone(nurses), {}
            for count in staff:
                with _working(nurses[:count], EVERY_SECONDS) as loaded[f"{count} staff"]:
                    time.sleep(min(seconds, LONGEST_SECONDS))
            codes = [code for (code,) in site.rows("SELECT code FROM clinics_clinic")]
            file, visitor = cohort(import_rows, codes), Visitor(server.port, manager)
            on_duty = nurses[:NURSES_DURING_IMPORT]
            importing = _during_import(visitor, file, on_duty, "save alone")
            # The worst case: a file changes those same patients while the nurses save to them.
            for nurse, clinic in zip(on_duty, cycle(site.rows(CLINIC_IDS))):
                nurse.screenings = [id for (id,) in site.rows(IMPORTED % clinic)]
            header, *rows = file.splitlines()
            file = b"\n".join([header + b",hp1564", *(row + b",positive" for row in rows)])
            contending = _during_import(visitor, file, on_duty, "save to a known patient")
        ((total,),) = site.rows("SELECT count(*) FROM screening_screening")
        found = {code for (code,) in site.rows("SELECT code FROM patients_patient")}
        saved = [code for nurse in nurses for code in nurse.saved]
        during_imports = {"importing": importing, "contending": contending}
        phases = {"alone": alone, **loaded, **during_imports}
        met = {
            "no error": not any(phase.errors for phase in phases.values()),
            "no lost write": found >= set(saved) and total == size + import_rows + len(saved),
            "counts equal a recount": site.call(RECOUNT),
            "alone": all(alone.p95(kind) < limit for kind, limit in ALONE_MS.items()),
            "no text sent twice": len(set(map(str, gateway.received))) == len(gateway.received),
        }
        for name, phase in loaded.items():
            met[name] = max(map(phase.p95, phase.milliseconds)) < LOADED_MS
        for name, phase in during_imports.items():
            met[name] = max(phase.milliseconds["save"]) < LONGEST_WAIT_MS[database]
        sys.stderr.write(site.log.read_text()[-5000:])
    summaries = {name: phase.summary() for name, phase in phases.items()}
    return {"screenings": size, "texts": len(gateway.received), **summaries, "met": met}


@contextmanager
def _site(database: str, screenings: int, keep: Path | None) -> Iterator[Site]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gcscreen-load-")))
        source = made_in(keep or folder, screenings).folder / "gcscreen.sqlite3"
        is_shared = database == "postgresql"
        url = stack.enter_context(postgres.cluster()).new_database() if is_shared else ""
        site = Site(folder / "site", url)
        site.run("restore", source.resolve())
        yield site


def _during_import(manager: Visitor, file: bytes, nurses: list[Nurse], work: str) -> Timings:
    with _working(nurses, 1, only=work) as timings:
        manager.outcome(manager.start_import(file))
        time.sleep(TIDYING_SECONDS)
    return timings


def _alone(nurses: list[Nurse]) -> Timings:
    warming, timings = Timings(), Timings()
    for turn in range(-TIMES_ALONE // 10, TIMES_ALONE):
        for kind in ALONE_MS:
            nurses[turn % len(nurses)].act(kind, warming if turn < 0 else timings)
    return timings


@contextmanager
def _working(nurses: list[Nurse], every: float, only: str = "") -> Iterator[Timings]:
    timings, stop = Timings(), Event()

    def work(nurse: Nurse) -> None:
        due = time.monotonic() + nurse.random.uniform(0, every)
        for _ in range(int(LONGEST_SECONDS / every)):
            if stop.wait(due - time.monotonic()):
                return
            # Timed from when it was due, so that a stalled server cannot hide its queue.
            nurse.act(only or nurse.choose(), timings, due)
            due += every

    with ThreadPoolExecutor(len(nurses)) as pool:
        results = pool.map(work, nurses)
        try:
            yield timings
        finally:
            stop.set()
        list(results)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("database", choices=LONGEST_WAIT_MS)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--staff", type=int, nargs="+")
    for flag in ("--seconds", "--screenings", "--import-rows"):
        parser.add_argument(flag, type=int)
    figures = run(**vars(parser.parse_args()))
    print(json.dumps(figures, indent=2))
    sys.exit(not all(figures["met"].values()))

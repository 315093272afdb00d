"""The same requests on sites of several sizes, in turn, so that a slow minute slows all alike."""

import os
import resource
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path
from statistics import median
from time import perf_counter

import django

# Each is called with the number of its turn.
Requests = dict[str, Callable[[int], object]]
Figures = dict[str, float]
_requests: Requests = {}


def compare(prepare: Callable[[], Requests], sites: list[Path], turns: int) -> list[Figures]:
    """For each site, the median milliseconds of each request, and the process's peak memory."""
    with ExitStack() as stack:
        servers = [stack.enter_context(ProcessPoolExecutor(1, get_context("spawn"))) for _ in sites]
        opening = [
            each.submit(_open, prepare, site) for each, site in zip(servers, sites, strict=True)
        ]
        names, *others = (each.result() for each in opening)
        assert all(each == names for each in others), "The sites answer different requests."
        columns: list[Figures] = [{} for _ in sites]
        for name in names:
            times = [
                [server.submit(_seconds, name, turn).result() for server in servers]
                for turn in range(turns)
            ]
            for column, seconds in zip(columns, zip(*times, strict=True), strict=True):
                column[name] = round(1000 * median(seconds), 1)
        return [
            column | {"peak memory, MB": server.submit(_peak_megabytes).result()}
            for column, server in zip(columns, servers, strict=True)
        ]


def _open(prepare: Callable[[], Requests], site: Path) -> list[str]:
    os.environ.update(
        DJANGO_SETTINGS_MODULE="gcscreen.settings", GCSCREEN_DATA_DIR=str(site), DATABASE_URL=""
    )
    django.setup()
    _requests.update(prepare())
    return list(_requests)


def _seconds(name: str, turn: int) -> float:
    start = perf_counter()
    _requests[name](turn)
    return perf_counter() - start


def _peak_megabytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024

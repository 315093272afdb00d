"""Long work, shared among processes. Each starts afresh, as on Windows."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import django
from django.conf import settings
from django.db import connection
from django.utils import translation
from django.utils.translation import gettext as _

from scoring.problems import Problem

# More would only queue for the database, and each takes some 130 MB.
PROCESSES = min(os.cpu_count() or 1, 4)
# Fewer are done before other processes could start and help.
ROWS_WORTH_SHARING = 15_000
_OBJECTS_BETWEEN_COLLECTIONS = 500_000

Item = TypeVar("Item")
Result = TypeVar("Result")


def is_worth_sharing(rows: int) -> bool:
    """Never inside a transaction, whose work other processes cannot see."""
    return rows >= ROWS_WORTH_SHARING and PROCESSES > 1 and not connection.in_atomic_block


def in_processes(function: Callable[[Item], Result], items: Iterable[Item]) -> Generator[Result]:
    """Like `map`. Each process has its own connection to the database, and few results wait."""
    site = connection.settings_dict["NAME"], translation.get_language()
    pool = ProcessPoolExecutor(PROCESSES, multiprocessing.get_context("spawn"), _start_helper, site)
    begun: deque[Future[Result]] = deque()
    try:
        for item in items:
            begun.append(pool.submit(function, item))
            if len(begun) > 2 * PROCESSES:
                yield begun.popleft().result()
        while begun:
            yield begun.popleft().result()
    except BrokenExecutor as error:
        message = _("The server could not finish this. Try again, or tell your administrator.")
        raise Problem(message) from error
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def rare_collection() -> Iterator[None]:
    """Searching each chunk's objects for cycles, which they lack, takes a fifth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def start_child() -> None:
    """Set up a process that leaves Ctrl-C to its parent, and ends when its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    django.setup()


def _start_helper(database: str, language: str | None) -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    start_child()
    connection.settings_dict["NAME"] = database
    translation.activate(language or settings.LANGUAGE_CODE)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)

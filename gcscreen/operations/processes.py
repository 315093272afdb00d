"""The processes of `serve`. Each imports this module before Django is set up."""

import gc
import logging
import multiprocessing
import signal
import socket
import sys
import time
from collections.abc import Callable, Sequence
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess

import waitress
from django.core.management import call_command
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.urls import get_resolver

from gcscreen.api.mllp.ports import Port
from gcscreen.core.parallel import start_child
from gcscreen.operations.turns import InTurn

LOOPBACK = "127.0.0.1"
THREADS = 4
LARGEST_REQUEST = 512 * 2**20
MAPPED_BYTES = 2**31
RESTART_SECONDS = 1
STOP_SECONDS = 10

logger = logging.getLogger(__name__)


def serve_pages(listener: socket.socket) -> None:
    from gcscreen.wsgi import application

    get_resolver().check()  # Imports every view now, so that no user waits for that.
    gc.freeze()  # Or each full collection walks all that, and a page stalls for 0.2 s.
    connection_created.connect(_map_into_memory)
    waitress.serve(
        InTurn(application),
        sockets=[listener],
        threads=THREADS,
        connection_limit=500,
        max_request_body_size=LARGEST_REQUEST,
        trusted_proxy=LOOPBACK,
        trusted_proxy_headers={"x-forwarded-for", "x-forwarded-proto"},
        ident="",
    )


def _map_into_memory(connection: BaseDatabaseWrapper, **_: object) -> None:
    """SQLite empties its own cache whenever another connection writes, and most pages write."""
    if connection.vendor == "sqlite":
        connection.connection.execute(f"PRAGMA mmap_size={MAPPED_BYTES}")


def serve_mllp(ports: list[Port]) -> None:
    from gcscreen.api.mllp.listening import listen

    listen(ports)


def run_jobs() -> None:
    call_command("worker")


def supervise(tasks: Sequence[Callable[[], None]]) -> None:
    """Keep a process running for each task, until this one is interrupted or terminated."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    children = [_start(task) for task in tasks]
    try:
        while True:
            # Windows sees Ctrl-C only between waits.
            wait([child.sentinel for child in children], timeout=1)
            for index, child in enumerate(children):
                if not child.is_alive():
                    logger.error("A process ended with status %s. Restarting it", child.exitcode)
                    time.sleep(RESTART_SECONDS)
                    children[index] = _start(tasks[index])
    except KeyboardInterrupt:
        for child in children:
            child.terminate()
        for child in children:
            child.join(STOP_SECONDS)
            child.kill()


def _start(task: Callable[[], None]) -> BaseProcess:
    child = multiprocessing.get_context("spawn").Process(target=_as_child, args=[task])
    child.start()
    return child


def _as_child(task: Callable[[], None]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    start_child()
    try:
        task()
    except Exception:
        logger.exception("A process failed")
        sys.exit(1)

"""A process's requests take turns.

Python runs one thread at a time. Requests that run together only slow each other down, and the
one that holds the database's write lock then delays every other process too.
"""

import time
from collections.abc import Callable
from threading import Condition
from typing import Any

TURN_SECONDS = 0.15


class InTurn:
    """A request that outlasts its turn goes on beside the next, so that nobody waits for it."""

    def __init__(self, application: Callable[..., Any], seconds: float = TURN_SECONDS) -> None:
        self._application, self._seconds = application, seconds
        self._ended, self._ends_at = Condition(), 0.0

    def __call__(self, *request: Any) -> Any:
        with self._ended:
            while (left := self._ends_at - time.monotonic()) > 0:
                self._ended.wait(left)
            ends_at = self._ends_at = time.monotonic() + self._seconds
        try:
            return self._application(*request)
        finally:
            with self._ended:
                if self._ends_at == ends_at:
                    self._ends_at = 0.0
                    self._ended.notify()

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection

from gcscreen.jobs.models import Job

EVERY_SECONDS = 0.5


@contextmanager
def shown(job: Job) -> Iterator[None]:
    """Store a job's progress from a connection of its own, outside the job's transactions."""
    ended = threading.Event()

    def store_changes() -> None:
        stored = None
        while not ended.wait(EVERY_SECONDS):
            if (now := {"percent": job.percent, "step": job.step}) != stored:
                with suppress(Error):
                    job.this_attempt.update(**now)
                stored = now
        connection.close()

    threading.Thread(target=store_changes, daemon=True).start()
    try:
        yield
    finally:
        ended.set()

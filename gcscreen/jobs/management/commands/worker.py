import logging
import time
from contextlib import suppress
from typing import Any

from django.db import Error, connection

from gcscreen.core.commands import SiteCommand
from gcscreen.core.derived import is_current
from gcscreen.jobs import progress
from gcscreen.jobs.signals import often
from gcscreen.jobs.worker import run_next

IDLE_SECONDS = 0.3
RETRY_SECONDS = 2
OFTEN_SECONDS = 180

logger = logging.getLogger(__name__)


class Command(SiteCommand):
    help = "Run background jobs, such as imports. `serve` starts one; a site may run more."

    def handle(self, *args: Any, **options: Any) -> None:
        due_at = time.monotonic()
        with suppress(KeyboardInterrupt):
            while True:
                try:
                    if is_current() and run_next(progress.shown):
                        continue
                    if time.monotonic() >= due_at and is_current():
                        due_at = time.monotonic() + OFTEN_SECONDS
                        often.send_robust(sender=None)
                    time.sleep(IDLE_SECONDS)
                except (Error, OSError):
                    logger.exception("The worker cannot use the database, and will try again")
                    connection.close()
                    time.sleep(RETRY_SECONDS)

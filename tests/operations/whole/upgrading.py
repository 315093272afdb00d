"""Upgrades that go in small steps, or are killed at a chosen one. For `Site.call`."""

import os
import signal
from itertools import count
from unittest.mock import patch

from django.db.migrations.recorder import MigrationRecorder

from gcscreen.core.commands import open_database
from gcscreen.screening.counts import rebuild, recounting

STEPS = {
    "migration": (MigrationRecorder, "record_applied"),
    "patients": (recounting, "patients"),
    "counts": (recounting, "counts"),
}


def killed_at_the_second(step):
    real, calls = getattr(*STEPS[step]), count(1)

    def fatal(*arguments, **options):
        if next(calls) == 2:
            os.kill(os.getpid(), signal.SIGKILL)
        return real(*arguments, **options)

    with patch.object(*STEPS[step], fatal), patch.multiple(rebuild, STEP=100):
        open_database()


def in_several_processes():
    with patch.multiple(rebuild, STEP=50, PROGRESS_EVERY_SECONDS=0, is_worth_sharing=bool):
        open_database()

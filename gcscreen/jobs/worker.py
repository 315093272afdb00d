"""Taking jobs. A worker holds a job's lock while it runs, so a dead worker's job is free again."""

import logging
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress

from django.db import IntegrityError, InterfaceError, OperationalError
from django.db.models import F
from django.utils import translation
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from gcscreen.core.faults import in_plain_words, is_full_disk
from gcscreen.core.locks import exclusively
from gcscreen.jobs.models import PENDING, Job, State, Superseded
from scoring.problems import Problem

MOST_ATTEMPTS = 3
# On SQLite each lock is a file, so jobs share this many.
LOCKS = 100
# A restarted database, a deadlock or a lost race leaves the job to be taken again.
PASSING = (OperationalError, InterfaceError, IntegrityError)

logger = logging.getLogger(__name__)


def run_next(watched: Callable[[Job], AbstractContextManager[object]] = nullcontext) -> bool:
    """Run the oldest job that no living worker has, and say whether there was one."""
    pending = Job.objects.filter(state__in=PENDING)
    for pk in list(pending.order_by("pk").values_list("pk", flat=True)[:LOCKS]):
        with exclusively(f"job-{pk % LOCKS}", wait=False) as held:
            if held and pending.filter(pk=pk).update(
                state=State.RUNNING, attempts=F("attempts") + 1
            ):
                job = Job.objects.get(pk=pk)
                with translation.override(job.language), watched(job):
                    _run(job)
                return True
    return False


def _run(job: Job) -> None:
    if job.attempts > MOST_ATTEMPTS:
        job.fail(_("This was interrupted several times. Try again, or tell your administrator."))
        return
    try:
        with suppress(Superseded):
            job.finish(import_string(job.function)(job, **job.arguments))
    except Problem as problem:
        job.fail(str(problem))
    except Exception as error:
        if isinstance(error, PASSING) and not is_full_disk(error):
            raise
        logger.exception("Job %s (%s) failed", job.pk, job.function)
        job.fail(in_plain_words(error))

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone, translation

from gcscreen.jobs.models import Job

KEPT_FOR = timedelta(days=30)


def enqueue(function: Callable[..., Any], user_id: int | None, /, **arguments: Any) -> Job:
    """Have a worker call `function(job, **arguments)` once the caller's transaction commits.

    What it returns is the job's result, and a Problem that it raises is the job's failure.
    It is called again if its worker dies, so it must be safe to rerun or use `job.finish`.
    """
    return Job.objects.create(
        function=f"{function.__module__}.{function.__qualname__}",
        arguments=arguments,
        user_id=user_id,
        language=translation.get_language() or settings.LANGUAGE_CODE,
    )


def forget_old_jobs() -> None:
    Job.objects.filter(finished_at__lt=timezone.now() - KEPT_FOR).delete()

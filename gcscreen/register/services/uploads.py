"""A file that waits holds people's details, so it is kept no longer than it is needed."""

from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from gcscreen.jobs.models import Job
from gcscreen.register.models import Upload

KEPT_FOR = timedelta(days=1)


def discard(uploads: QuerySet[Upload]) -> None:
    """Their jobs go too, since a failure may quote the file."""
    Job.objects.filter(pk__in=list(uploads.values_list("job", flat=True))).delete()
    uploads.only("pk").delete()


def forget_old(**_signal: Any) -> None:
    discard(Upload.objects.filter(at__lt=timezone.now() - KEPT_FOR))

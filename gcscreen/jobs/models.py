from typing import Any
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.utils import timezone

from gcscreen.clinics.access import Actor


class Superseded(Exception):
    """Another worker has taken the job, so this one's work must not be stored."""


class State(models.TextChoices):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"


PENDING = (State.QUEUED, State.RUNNING)


class Job(models.Model):
    """A call to a function, which a worker makes."""

    token = models.UUIDField(default=uuid4, unique=True)
    function = models.CharField(max_length=200)
    arguments = models.JSONField()
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True)
    language = models.CharField(max_length=20)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    percent = models.PositiveSmallIntegerField(null=True)
    step = models.TextField(blank=True)
    result = models.JSONField(null=True)
    failure = models.TextField(blank=True)
    queued_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    @property
    def actor(self) -> Actor:
        return Actor.of(self.user_id)

    @property
    def is_pending(self) -> bool:
        return self.state in PENDING

    @property
    def is_done(self) -> bool:
        return self.state == State.DONE

    @property
    def this_attempt(self) -> models.QuerySet["Job"]:
        return Job.objects.filter(pk=self.pk, state=State.RUNNING, attempts=self.attempts)

    def progress(self, done: int, total: int, step: object = "") -> None:
        """Say how far the work is; a total of 0 is not known. It costs no query."""
        self.percent = min(100, 100 * done // total) if total else None
        self.step = str(step) or self.step

    def finish(self, result: Any = None) -> None:
        """Call this inside the transaction that stores the work, to store it exactly once."""
        ended = {"state": State.DONE, "result": result, "finished_at": timezone.now()}
        if not self.this_attempt.update(**ended):
            raise Superseded

    def fail(self, message: str) -> None:
        self.this_attempt.update(state=State.FAILED, failure=message, finished_at=timezone.now())

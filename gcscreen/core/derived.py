"""Whether the derived tables were worked out by the code that is running.

Nobody has to declare a change: the fingerprint covers all that the write path can import.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path

from django.apps import apps
from django.db import connection
from django.http import HttpRequest, HttpResponse

from gcscreen.core.faults import Outdated
from gcscreen.core.models import Derivation

# The screening app and every layer below it.
DEFINING_APPS = (
    "scoring", "core", "audit", "clinics", "jobs", "accounts", "lists", "patients", "screening"
)  # fmt: skip

Respond = Callable[[HttpRequest], HttpResponse]


@cache
def fingerprint() -> str:
    """Ask as a process starts, because an upgrade may later replace the files under it."""
    digest = hashlib.sha256()
    for label in DEFINING_APPS:
        for path in sorted(Path(apps.get_app_config(label).path).rglob("*.py")):
            digest.update(path.read_bytes())
    return digest.hexdigest()


def is_current() -> bool:
    # Every request asks, and the ORM would take ten times as long.
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT fingerprint, resume_at FROM {Derivation._meta.db_table}")
        return cursor.fetchall() == [(fingerprint(), None)]


def require_current() -> None:
    if not is_current():
        raise Outdated


def only_when_current(respond: Respond) -> Respond:
    """A server that was left running during an upgrade must not show figures, or save."""
    fingerprint()

    def middleware(request: HttpRequest) -> HttpResponse:
        require_current()
        return respond(request)

    return middleware

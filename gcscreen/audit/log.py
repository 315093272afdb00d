from collections.abc import Iterable

from django.db import connection, transaction
from django.utils import timezone

from gcscreen.audit.models import Action, AuditEvent
from gcscreen.core.rows import Rows, put


def audit_rows(user_id: int | None, events: Iterable[tuple[str, int, int]]) -> Rows:
    """Rows for events given as (action, clinic ID, patient ID)."""
    at = connection.ops.adapt_datetimefield_value(timezone.now())
    columns = ("at", "user_id", "action", "clinic_id", "patient_id")
    return Rows(AuditEvent, columns, [(at, user_id, *event) for event in events])


def audit(user_id: int | None, action: Action, patients: Iterable[tuple[int, int]]) -> None:
    """Record one action on patients given as (clinic ID, patient ID)."""
    rows = audit_rows(user_id, ((action.value, *patient) for patient in dict.fromkeys(patients)))
    if rows.values:
        with transaction.atomic(savepoint=False):
            put(rows)

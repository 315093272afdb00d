import pytest
from django.db import IntegrityError, connection, transaction

from gcscreen.audit import guard
from gcscreen.audit.log import audit
from gcscreen.audit.models import Action, AuditEvent

COPY = "INTO audit_auditevent SELECT id, at, 'erase', 9, 9, 9 FROM audit_auditevent WHERE true"
EMPTY = {"sqlite": "DELETE FROM audit_auditevent", "postgresql": "TRUNCATE audit_auditevent"}
CHANGES = [
    "UPDATE audit_auditevent SET user_id = 9",
    "DELETE FROM audit_auditevent WHERE user_id = 1",
    EMPTY[connection.vendor],
    f"INSERT {COPY} ON CONFLICT (id) DO UPDATE SET user_id = 9",
    f"{'REPLACE' if connection.vendor == 'sqlite' else 'INSERT'} {COPY}",
]


def run(statement):
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(statement)


@pytest.mark.parametrize("statement", CHANGES)
def test_the_database_refuses_to_change_an_event(db, statement):
    audit(1, Action.VIEW, [(2, 3)])
    with pytest.raises(IntegrityError):
        run(statement)
    assert AuditEvent.objects.values_list("user_id", "action").get() == (1, "view")


def test_an_empty_trail_can_be_emptied_and_restored(db):
    run(EMPTY[connection.vendor])
    AuditEvent(pk=7, at="2026-03-31T00:00Z", action="view", clinic_id=2, patient_id=3).save()
    assert AuditEvent.objects.get().pk == 7


def test_a_migration_can_remove_the_guard_and_install_it_again(db):
    audit(1, Action.VIEW, [(2, 3)])
    guard.remove()
    AuditEvent.objects.all().delete()
    guard.install()
    audit(1, Action.VIEW, [(2, 3)])
    with pytest.raises(IntegrityError, match="cannot be changed"):
        run(CHANGES[0])

"""Triggers with which the database refuses to change or remove an audit event."""

from django.db import connection

_REFUSAL = "'Audit events cannot be changed or deleted'"
# INSERT OR REPLACE deletes without firing SQLite's delete trigger.
_SQLITE_TRIGGERS = {
    "audit_no_update": "UPDATE ON audit_auditevent",
    "audit_no_delete": "DELETE ON audit_auditevent",
    "audit_no_replace": "INSERT ON audit_auditevent"
    " WHEN NEW.id > 0 AND EXISTS (SELECT 1 FROM audit_auditevent WHERE id = NEW.id)",
}
_INSTALL = {
    "sqlite": [
        f"CREATE TRIGGER {name} BEFORE {event} BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
        for name, event in _SQLITE_TRIGGERS.items()
    ],
    "postgresql": [
        f"""CREATE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF TG_OP = 'TRUNCATE' AND NOT EXISTS (SELECT FROM audit_auditevent) THEN
                RETURN NULL;
            END IF;
            RAISE integrity_constraint_violation USING MESSAGE = {_REFUSAL};
        END $$""",
        "CREATE TRIGGER audit_no_change BEFORE UPDATE OR DELETE ON audit_auditevent"
        " FOR EACH ROW EXECUTE FUNCTION audit_refuse()",
        "CREATE TRIGGER audit_no_truncate BEFORE TRUNCATE ON audit_auditevent"
        " EXECUTE FUNCTION audit_refuse()",
    ],
}
_REMOVE = {
    "sqlite": [f"DROP TRIGGER {name}" for name in _SQLITE_TRIGGERS],
    "postgresql": ["DROP FUNCTION audit_refuse CASCADE"],
}


def install(*_: object) -> None:
    _run(_INSTALL)


def remove(*_: object) -> None:
    _run(_REMOVE)


def _run(statements: dict[str, list[str]]) -> None:
    with connection.cursor() as cursor:
        for statement in statements[connection.vendor]:
            cursor.execute(statement)

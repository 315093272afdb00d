"""A pytest plugin: emptying the database between tests has to lift the audit trail's guard."""

import pytest
from django.db import DEFAULT_DB_ALIAS, connections, transaction

from gcscreen.audit import guard


@pytest.fixture(scope="session", autouse=True)
def flush_audit_events_too():
    operations = type(connections[DEFAULT_DB_ALIAS].ops)
    flush = operations.execute_sql_flush

    def flush_unguarded(*arguments):
        with transaction.atomic():
            guard.remove()
            flush(*arguments)
            guard.install()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations, "execute_sql_flush", flush_unguarded)
        yield

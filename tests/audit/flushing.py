"""A pytest plugin: emptying the database between tests has to lift the audit trail's guard."""

import pytest
from django.db import DEFAULT_DB_ALIAS, connections


@pytest.fixture(scope="session", autouse=True)
def flush_audit_events_too():
    from gcscreen.audit.guard import lifted

    operations = type(connections[DEFAULT_DB_ALIAS].ops)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(operations, "execute_sql_flush", lifted()(operations.execute_sql_flush))
        yield

"""Every table, copied between the site's PostgreSQL and a SQLite file of the same version.

Call these in a transaction. Indexes are built after the rows are in, which is many times faster.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.apps import apps as current_apps
from django.apps.registry import Apps
from django.db import DataError, connection, models

from scoring.problems import Problem

# How Django writes these types in SQLite. Any other is read from PostgreSQL's own text.
AS_SQLITE = {
    "BooleanField": "{}::int",
    "DateTimeField": "replace(to_char({}, 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')",
    "GenericIPAddressField": "host({})",
    "UUIDField": "replace({}::text, '-', '')",
}
INDEXES_AND_KEYS = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname,
            pg_get_constraintdef(oid)), contype <> 'f' AS is_index
    FROM pg_constraint WHERE contype IN ('f', 'u', 'p') AND conrelid = ANY(%(tables)s::regclass[])
    UNION ALL
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid), true
    FROM pg_index WHERE indrelid = ANY(%(tables)s::regclass[])
        AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
    ORDER BY is_index
"""


def tables(apps: Apps = current_apps) -> dict[str, list[models.Field]]:
    stored = apps.get_models(include_auto_created=True)
    return {m._meta.db_table: list(m._meta.concrete_fields) for m in stored if not m._meta.proxy}


def to_sqlite(file: sqlite3.Connection, apps: Apps) -> None:
    listed = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL"
    indexes = file.execute(listed).fetchall()
    for name, _ in indexes:
        file.execute(f'DROP INDEX "{name}"')
    with connection.cursor() as cursor, connection.wrap_database_errors:
        for table, fields in tables(apps).items():
            file.execute(f"DELETE FROM {table}")
            values = ", ".join(
                AS_SQLITE.get(field.get_internal_type(), "{}").format(f'"{field.column}"')
                for field in fields
            )
            with cursor.copy(f"COPY (SELECT {values} FROM {table}) TO STDOUT") as copy:
                copy.set_types(["bytea" if _is_binary(field) else "text" for field in fields])
                places = ", ".join("?" * len(fields))
                file.executemany(
                    f"INSERT INTO {table} ({_columns(fields)}) VALUES ({places})", copy.rows()
                )
        # IDs of deleted rows live on in the audit trail, so they must never be given out again.
        file.execute("DELETE FROM sqlite_sequence WHERE name <> 'django_migrations'")
        for table, column in _numbered(apps):
            cursor.execute("SELECT nextval(pg_get_serial_sequence(%s, %s))", [table, column])
            file.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, *cursor.fetchone()])
    for _, definition in indexes:
        file.execute(definition)


def from_sqlite(file: sqlite3.Connection) -> None:
    with connection.cursor() as cursor, _unindexed(cursor):
        for table, fields in tables().items():
            cursor.execute(f"DELETE FROM {table}")
            try:
                with (
                    connection.wrap_database_errors,
                    cursor.copy(f"COPY {table} ({_columns(fields)}) FROM STDIN") as copy,
                ):
                    for row in file.execute(f"SELECT {_columns(fields)} FROM {table}"):
                        copy.write_row(row)
            except DataError as error:
                raise Problem(f"PostgreSQL cannot hold a value that is in {table}.") from error
        last = dict(file.execute("SELECT name, seq FROM sqlite_sequence"))
        for table, column in _numbered(current_apps):
            cursor.execute(
                "SELECT setval(pg_get_serial_sequence(%s, %s), %s, false)",
                [table, column, last.get(table, 0) + 1],
            )


@contextmanager
def _unindexed(cursor: Any) -> Iterator[None]:
    cursor.execute("SET CONSTRAINTS ALL IMMEDIATE; SET LOCAL maintenance_work_mem = '256MB'")
    cursor.execute(INDEXES_AND_KEYS, {"tables": list(tables())})
    statements = cursor.fetchall()
    for drop, _, _ in statements:
        cursor.execute(drop)
    yield
    for _, create, _ in reversed(statements):
        cursor.execute(create)


def _numbered(apps: Apps) -> list[tuple[str, str | None]]:
    return [
        (table, field.column)
        for table, fields in tables(apps).items()
        for field in fields
        if isinstance(field, models.AutoField)
    ]


def _is_binary(field: models.Field) -> bool:
    return isinstance(field, models.BinaryField)


def _columns(fields: list[models.Field]) -> str:
    return ", ".join(f'"{field.column}"' for field in fields)

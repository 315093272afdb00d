"""Rows held in temporary tables, which need no lock, until one short transaction publishes them."""

import sqlite3
from collections.abc import Iterable
from itertools import compress
from types import NoneType

from django.db import connection
from django.db.models import Model
from more_itertools import chunked

from gcscreen.core.rows import Rows

# Without an adapter, Python takes five times as long over each NULL as over a number.
sqlite3.register_adapter(NoneType, lambda null: null)


class Stage:
    def __init__(self, name: str = "staged") -> None:
        self._name = name
        self._tables: dict[str, Rows] = {}
        self._differing: dict[str, list[str]] = {}
        self._published: set[str] = set()

    def table(self, model: type[Model]) -> str:
        return f"{self._name}_{model._meta.db_table}"

    def add(self, rows: Rows) -> None:
        name = self.table(rows.model)
        with connection.cursor() as cursor:
            if name not in self._tables:
                cursor.execute(
                    f"CREATE TEMPORARY TABLE {name} AS"
                    f" SELECT {rows.column_list} FROM {rows.table} LIMIT 0"
                )
                self._tables[name] = rows._replace(values=())
            if connection.vendor == "postgresql":
                with (
                    connection.wrap_database_errors,
                    cursor.copy(f"COPY {name} FROM STDIN") as copy,
                ):
                    for row in rows.values:
                        copy.write_row(row)
            elif rows.values:
                # A bare savepoint, because `atomic` would take the database's one write lock.
                cursor.execute("SAVEPOINT staging")
                try:
                    cursor.executemany(f"INSERT INTO {name} {rows.placeholders}", rows.values)
                finally:
                    if connection.connection.in_transaction:
                        cursor.execute("RELEASE staging")

    def drop(self, owner: type[Model], ids: Iterable[int]) -> None:
        """These rows of one model, and those of every other table that belong to them."""
        with connection.cursor() as cursor:
            for some in chunked(ids, 10_000):
                marks = ", ".join(["%s"] * len(some))
                for name, rows in self._tables.items():
                    theirs = f"FROM {name} WHERE {_link(rows, owner)} IN ({marks})"
                    if name in self._published:
                        stored = f"FROM {rows.table} WHERE id IN (SELECT id {theirs})"
                        cursor.execute(f"DELETE {stored}", some)
                    else:
                        cursor.execute(f"DELETE {theirs}", some)

    def drop_unchanged(self, ignoring: str) -> None:
        """The rows that equal the stored ones in every column but this."""
        with connection.cursor() as cursor:
            for staged, rows in self._tables.items():
                if "id" in rows.columns:
                    changes = " OR ".join(
                        _differs(name, staged) for name in rows.columns if name != ignoring
                    )
                    cursor.execute(
                        f"DELETE FROM {staged} WHERE EXISTS (SELECT 1 FROM {rows.table} t"
                        f" WHERE t.id = {staged}.id AND ({changes}) IS NOT TRUE)"
                    )

    def owners(self, owner: type[Model]) -> set[int]:
        """The IDs of the rows of one model that the staged rows are, or belong to."""
        found: set[int] = set()
        with connection.cursor() as cursor:
            for name, rows in self._tables.items():
                cursor.execute(f"SELECT {_link(rows, owner)} FROM {name}")
                found.update(id for (id,) in cursor.fetchall())
        return found

    def survey(self) -> None:
        """Note which columns differ from the stored rows, so that publishing spares other indexes.

        The caller must drop any row that changes between this and publishing.
        """
        with connection.cursor() as cursor:
            for staged, rows in self._tables.items():
                if "id" in rows.columns:
                    tests = ", ".join(
                        f"count(CASE WHEN {_differs(name, 's')} THEN 1 END)"
                        for name in rows.columns
                    )
                    pairs = f"{staged} s CROSS JOIN {rows.table} t WHERE t.id = s.id"
                    cursor.execute(f"SELECT {tests} FROM {pairs}")
                    self._differing[staged] = list(compress(rows.columns, cursor.fetchone()))

    def publish_first(self, *models: type[Model]) -> None:
        """Tables whose rows are all new. `drop` can still take them back."""
        with connection.cursor() as cursor:
            for name in filter(self._tables.get, map(self.table, models)):
                cursor.execute(self._tables[name].insert(f"SELECT * FROM {name}"))
                self._published.add(name)

    def publish(self) -> None:
        """Of a row that is stored already, only the columns that `survey` found are written."""
        with connection.cursor() as cursor:
            for name, rows in self._tables.items():
                if name in self._published:
                    continue
                if columns := self._differing.get(name):
                    cursor.execute(_update(rows.table, name, columns))
                only_new = " WHERE true ON CONFLICT (id) DO NOTHING" if "id" in rows.columns else ""
                cursor.execute(rows.insert(f"SELECT * FROM {name}{only_new}"))

    def close(self) -> None:
        if connection.is_usable() and not connection.needs_rollback:
            with connection.cursor() as cursor:
                for name in self._tables:
                    cursor.execute(f"DROP TABLE IF EXISTS {name}")


def _link(rows: Rows, owner: type[Model]) -> str:
    return "id" if rows.model is owner else f"{owner._meta.model_name}_id"


def _update(table: str, staged: str, columns: list[str]) -> str:
    """SQL that gives these columns to the stored rows that differ in any of them."""
    news = ", ".join(f"{name} = s.{name}" for name in map(connection.ops.quote_name, columns))
    differs = " OR ".join(_differs(name, "s") for name in columns)
    return f"UPDATE {table} AS t SET {news} FROM {staged} s WHERE t.id = s.id AND ({differs})"


def _differs(column: str, staged: str) -> str:
    """SQL that is true where a staged value differs from that of the stored row `t`."""
    new, old = (f"{table}.{connection.ops.quote_name(column)}" for table in (staged, "t"))
    return f"{new} <> {old} OR ({new} IS NULL) <> ({old} IS NULL)"

"""Writing many rows at once. `bulk_create` is too slow for an import, by a factor of ten."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db import connection, models, transaction
from django.db.models import Q
from django.db.models.expressions import RawSQL


class Rows(NamedTuple):
    """Values for some columns of a model. A row whose `id` is taken replaces what is there."""

    model: type[models.Model]
    columns: tuple[str, ...]
    values: Sequence[tuple[Any, ...]]

    @property
    def table(self) -> str:
        return self.model._meta.db_table

    @property
    def column_list(self) -> str:
        return ", ".join(map(connection.ops.quote_name, self.columns))

    @property
    def placeholders(self) -> str:
        return f"VALUES ({', '.join(['%s'] * len(self.columns))})"

    def insert(self, source: str) -> str:
        """SQL that takes these columns from `source`, a VALUES list or a SELECT."""
        return f"INSERT INTO {self.table} ({self.column_list}) {source}"

    @property
    def upsert(self) -> str:
        statement = self.insert(self.placeholders)
        if "id" not in self.columns:
            return statement
        names = (connection.ops.quote_name(name) for name in self.columns if name != "id")
        updates = ", ".join(f"{name} = excluded.{name}" for name in names)
        return f"{statement} ON CONFLICT (id) DO UPDATE SET {updates}"


def among(column: str, ids: Collection[int]) -> Q:
    """An import's IDs are unbroken, and a range is much quicker to ask for than a long list."""
    if len(ids) > 1 and max(ids) - min(ids) + 1 == len(set(ids)):
        return Q((f"{column}__gte", min(ids)), (f"{column}__lte", max(ids)))
    return one_of(column, ids)


def one_of(column: str, values: Collection[int] | Collection[str]) -> Q:
    """Like `__in`, which takes longer to prepare each value than the database does to find it."""
    marks = ", ".join(["%s"] * len(values))
    return Q((f"{column}__in", RawSQL(marks, tuple(values)) if values else ()))


def put(rows: Rows) -> None:
    if rows.values:
        with connection.cursor() as cursor:
            cursor.executemany(rows.upsert, rows.values)


def reserve_ids(model: type[models.Model], count: int) -> Sequence[int]:
    """Rising primary keys that nobody else will get, so that rows can be linked before writing."""
    if not count:
        return ()
    table = model._meta.db_table
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT nextval((SELECT pg_get_serial_sequence(%s, 'id'))::regclass)"
                " FROM generate_series(1, %s)",
                [table, count],
            )
            return [row[0] for row in cursor.fetchall()]
        cursor.execute("UPDATE sqlite_sequence SET seq = seq + %s WHERE name = %s", [count, table])
        if not cursor.rowcount:
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [table, count])
        cursor.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", [table])
        last = cursor.fetchone()[0]
    return range(last - count + 1, last + 1)

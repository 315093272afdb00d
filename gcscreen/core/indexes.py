from typing import Any

from django.db import models

# Options for a foreign key that costs a write nothing: no index, and no check by the database.
UNINDEXED: dict[str, Any] = {
    "on_delete": models.DO_NOTHING,
    "db_index": False,
    "db_constraint": False,
}


def where_known(name: str, *fields: str) -> models.Index:
    """An index of the rows whose first field is not null.

    A column that is mostly blank makes a full index look useless to the query planner.
    """
    known = models.Q(**{f"{fields[0]}__isnull": False})
    return models.Index(fields=fields, name=name, condition=known)

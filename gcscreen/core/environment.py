"""Settings that come from a site's variables. A wrong value stops a command with a message."""

import sys
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

SQLITE_FILE = "gcscreen.sqlite3"


def database(url: str, folder: Path) -> dict[str, Any]:
    chosen = _postgresql(url) if url else _sqlite(folder)
    return chosen | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}


def _sqlite(folder: Path) -> dict[str, Any]:
    """Set for concurrent users (WAL, queued writers) and for power cuts (a sync per commit)."""
    return {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": folder / SQLITE_FILE,
        "OPTIONS": {
            "transaction_mode": "IMMEDIATE",
            "timeout": 120,
            "init_command": (
                "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON;"
                "PRAGMA secure_delete=ON; PRAGMA cache_size=-65536;"
                "PRAGMA journal_size_limit=67108864"
            ),
        },
    }


def _postgresql(url: str) -> dict[str, Any]:
    """Read by PostgreSQL's own library, so any URL that `psql` takes works here."""
    from psycopg import ProgrammingError, conninfo

    try:
        options = conninfo.conninfo_to_dict(url)
        parts = {key.upper(): options.pop(key, "") for key in ("user", "password", "host", "port")}
        return parts | {
            "ENGINE": "django.db.backends.postgresql",
            "NAME": options.pop("dbname"),
            "OPTIONS": {"connect_timeout": 5, **options},
        }
    except (ProgrammingError, KeyError):
        sys.exit("DATABASE_URL must be postgres://USER:PASSWORD@HOST/NAME, or unset for SQLite.")


def public_url(text: str) -> str:
    """The site's origin as a browser writes it, or "" for a site on this machine alone."""
    if not text:
        return ""
    try:
        parts = urlsplit(text.lower().rstrip("/"))
        has_extras = parts.path or parts.query or parts.fragment or parts.username
        if parts.scheme == "https" and parts.hostname and parts.port != 0 and not has_extras:
            return f"https://{parts.netloc.removesuffix(':443')}"
    except ValueError:
        pass
    sys.exit("GCSCREEN_PUBLIC_URL must be https://HOST or https://HOST:PORT, with no path.")

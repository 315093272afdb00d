import os
import secrets
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

KEY_FILE = "secret_key"


def secret_key(folder: Path, given: str) -> str:
    """The site's key, made on first use in a data folder that only its owner can open."""
    path = folder / KEY_FILE
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if given:
            return given
        with FileLock(folder / "locks" / KEY_FILE):
            if not path.exists():
                with written_whole(path) as draft:
                    draft.write_text(secrets.token_urlsafe(50))
        return path.read_text()
    except OSError as error:
        sys.exit(f"The data folder {folder} cannot be used: {error.strerror}.")


@contextmanager
def written_whole(path: Path, draft_name: str = "draft") -> Iterator[Path]:
    """A private draft that becomes `path` only once all of it is on the disk."""
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.parent) as folder:
        draft = Path(folder, draft_name)
        draft.touch(mode=0o600)
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(path)

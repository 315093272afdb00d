import os
import tempfile

_folder = tempfile.TemporaryDirectory(prefix="gcscreen-tests-")
os.environ["GCSCREEN_DATA_DIR"] = _folder.name

from gcscreen.settings import *  # noqa: E402, F403
from gcscreen.settings import DATA_DIR, DATABASES  # noqa: E402

SMS = {}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}

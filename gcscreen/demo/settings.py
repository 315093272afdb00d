"""The demo keeps to a folder of its own and to this computer, whatever the environment says."""

import os

os.environ["GCSCREEN_PUBLIC_URL"] = ""

from gcscreen.core.data_folder import secret_key
from gcscreen.core.environment import database
from gcscreen.settings import *  # noqa: F403
from gcscreen.settings import DATA_DIR as SITE_DIR

DEMO = True
MLLP = ""
SMS = {}
DATA_DIR = SITE_DIR / "demo"
SECRET_KEY = secret_key(DATA_DIR, "")
DATABASES = {"default": database("", DATA_DIR)}
ROOT_URLCONF = "gcscreen.demo.urls"
# Cookies ignore the port, so this keeps the demo from signing anyone out of a real site.
SESSION_COOKIE_NAME = "demo_session"

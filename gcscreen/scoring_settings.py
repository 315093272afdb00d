"""For `score`, which stores nothing. Loading the clinic's apps would double its time to start."""

from gcscreen.settings import *  # noqa: F403

INSTALLED_APPS = ["scoring"]

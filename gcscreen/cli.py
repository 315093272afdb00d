import io
import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    """Run a command, as `gcscreen NAME` or `python manage.py NAME`."""
    if sys.argv[1:2] == ["demo"]:
        os.environ["DJANGO_SETTINGS_MODULE"] = "gcscreen.demo.settings"
    settings = "scoring_settings" if sys.argv[1:2] == ["score"] else "settings"
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", f"gcscreen.{settings}")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    # Databases, backups and exports hold patients: only their owner may read them.
    os.umask(0o077)
    execute_from_command_line()

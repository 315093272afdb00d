from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils import timezone

from gcscreen.core.commands import SiteCommand
from gcscreen.operations.backups import back_up


class Command(SiteCommand):
    help = "Write a consistent copy of the site's database. The site can keep serving."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("out", type=Path, help="a file, or a folder to put a dated file in")

    def handle(self, *args: Any, out: Path, **options: Any) -> None:
        if out.is_dir():
            out /= f"gcscreen-{timezone.now():%Y%m%d-%H%M%S}.sqlite3"
        back_up(out)
        self.stderr.write(f"Backed up to {out}", self.style.SUCCESS)

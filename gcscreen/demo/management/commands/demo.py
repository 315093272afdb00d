from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from tqdm import tqdm

from gcscreen.clinics.models import Role, Staff
from gcscreen.demo.programme import PLACES, populate
from gcscreen.operations.management.commands import serve
from scoring.problems import Problem


class Command(serve.Command):
    help = "Serve synthetic patients from a database of their own."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--screenings", type=int, default=20_000, help="in a new demo")
        parser.add_argument("--clinics", type=int, default=len(PLACES), help="in a new demo")

    def prepare(self, **options: Any) -> None:
        if not settings.DEMO:
            raise Problem("The demo runs only as `gcscreen demo` or `python manage.py demo`.")
        if options["screenings"] < 0 or options["clinics"] < 1:
            raise Problem("--screenings cannot be negative, and --clinics must be 1 or more.")
        if not Staff.objects.exists():
            self.stderr.write("Making synthetic patients…", style_func=str)
            with tqdm(total=options["screenings"], disable=None, leave=False) as bar:
                populate(
                    options["screenings"],
                    options["clinics"],
                    lambda done, _: bar.update(done - bar.n),
                )

    def announce(self, address: str) -> None:
        self.stdout.write(f"The gcscreen demo is at {address}/ (Ctrl-C stops it)")
        self.stdout.write(f"Sign in with one click as: {', '.join(Role.values)}")
        self.stdout.write(
            f"All its patients are synthetic. To start afresh, delete {settings.DATA_DIR}"
        )

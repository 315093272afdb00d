from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from gcscreen.core.commands import SiteCommand, output_file
from gcscreen.reports.management.selecting import add_places, selection_from
from gcscreen.reports.returns.table import Return
from gcscreen.reports.returns.workbook import written
from scoring.problems import Problem


class Command(SiteCommand):
    help = "Writes the periodic return as a workbook. Work counts on the day that it was done."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("out", type=Path, help="an .xlsx file")
        add("--from", required=True, metavar="DATE", help="the first day, as 2026-01-01")
        add("--to", required=True, metavar="DATE", help="the last day, which is included")
        add_places(parser)

    def handle(self, out: Path, **options: Any) -> None:
        if out.suffix.lower() != ".xlsx":
            raise Problem(_("The name must end in .xlsx."))
        content = written(Return.of(selection_from(options)))
        with output_file(out) as file:
            file.write(content)
        self.stderr.write(_("The return is in %(path)s.") % {"path": out}, style_func=str)

import json
from argparse import ArgumentParser
from typing import Any

from gcscreen.core.commands import SiteCommand
from gcscreen.reports.management.selecting import add_places, selection_from
from gcscreen.reports.presenters.summary import report


class Command(SiteCommand):
    help = "Prints the dashboard's figures as JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add_places(parser)
        add("--from", default="", metavar="DATE", help="the first screening date, as 2026-03-01")
        add("--to", default="", metavar="DATE", help="the last screening date, which is included")

    def handle(self, *args: Any, **options: Any) -> str:
        return json.dumps(report(selection_from(options)), indent=2, ensure_ascii=False)

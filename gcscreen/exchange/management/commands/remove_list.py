from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from gcscreen.core.commands import SiteCommand
from gcscreen.exchange.management.progress import progress_bar
from gcscreen.exchange.register import wording
from gcscreen.register.models import RegisterList
from gcscreen.register.services import lists
from scoring.problems import Problem


class Command(SiteCommand):
    help = "Take a list off the register. People whom another list names stay."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("number", type=int, help="the number that import_register printed")

    def handle(self, number: int, **options: Any) -> str:
        if not (found := RegisterList.objects.filter(pk=number).first()):
            raise Problem(_("There is no list %(number)d.") % {"number": number})
        with progress_bar(" people") as progress:
            return wording.removal(lists.remove(found, progress))

from argparse import ArgumentParser
from typing import Any

from django.http import QueryDict
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.regions import Regions
from gcscreen.screening.queries.selection import Selection
from scoring.problems import Problem


def add_places(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--clinic", action="append", default=[], metavar="CODE", help="may be repeated")
    add("--region", default="", metavar="NAME", help="only the clinics in it")


def selection_from(options: dict[str, Any]) -> Selection:
    """What a command's `--clinic`, `--region`, `--from` and `--to` choose."""
    actor = Actor.of(None)
    actor.clinics_coded(Can.REPORT, options["clinic"])  # It names a code that is wrong.
    if options["region"] and not Regions().named(options["region"]):
        raise Problem(_("No region has the name “%(name)s”.") % {"name": options["region"]})
    chosen = {name: options[name] for name in ("clinic", "region", "from", "to")}
    return Selection.from_query(actor, Can.REPORT, QueryDict(urlencode(chosen, doseq=True)))

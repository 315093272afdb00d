from typing import Any

from django.http import QueryDict
from django.utils.http import urlencode
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.regions import Regions
from gcscreen.screening.queries.selection import Selection
from scoring.problems import Problem


def selection_from(options: dict[str, Any]) -> Selection:
    """What a command's `--clinic`, `--region`, `--from` and `--to` choose."""
    actor = Actor.of(None)
    codes = {clinic.code for clinic in actor.clinics(Can.REPORT)}
    if unknown := sorted(set(options["clinic"]) - codes):
        raise Problem(_("No clinic has the code “%(code)s”.") % {"code": unknown[0]})
    if options["region"] and not Regions().named(options["region"]):
        raise Problem(_("No region has the name “%(name)s”.") % {"name": options["region"]})
    chosen = {name: options[name] for name in ("clinic", "region", "from", "to")}
    return Selection.from_query(actor, Can.REPORT, QueryDict(urlencode(chosen, doseq=True)))

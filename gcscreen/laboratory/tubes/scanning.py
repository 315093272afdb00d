"""A rack of scanned numbers: which tube each one is, and what became of it."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from more_itertools import map_reduce

from gcscreen.clinics.access import Actor, Can
from gcscreen.screening.domain.tubes import GIVEN_UP, OUTSTANDING, TubeStatus
from gcscreen.screening.models import Tube
from gcscreen.screening.services.specimen_numbers import check_typing
from scoring.problems import Problem


class Scanned(NamedTuple):
    tube_ids: list[int]
    # Each number that names no one tube, and why.
    doubts: list[tuple[str, str]]


def identify(actor: Actor, numbers: Sequence[str]) -> Scanned:
    rows = Tube.objects.filter(number__in=numbers).order_by("drawn_on", "id")
    own = (tube for tube in rows if actor.can(Can.ENTER_RESULTS, tube.clinic_id))
    by_number, scanned = map_reduce(own, lambda tube: tube.number), Scanned([], [])
    for number in numbers:
        try:
            scanned.tube_ids.append(_one_of(number, by_number.get(number, [])).id)
        except Problem as problem:
            scanned.doubts.append((number, str(problem)))
    return scanned


def _one_of(number: str, tubes: list[Tube]) -> Tube:
    if not tubes:
        check_typing(number)
        raise Problem(_("No tube of your clinics has this number. It may not be entered yet."))
    possible = [tube for tube in tubes if tube.status in OUTSTANDING]
    possible = possible or [tube for tube in tubes if tube.status in GIVEN_UP] or tubes[-1:]
    if len(possible) > 1:
        raise Problem(_("Several tubes have this number. Tick the right one on the list."))
    return possible[0]


def left_behind(actor: Actor, arrived: Collection[Tube]) -> QuerySet[Tube]:
    """Tubes that were sent with these, and have not been scanned in."""
    together = Tube.objects.filter(shipment__in={tube.shipment for tube in arrived} - {None})
    ids = [
        id
        for id, clinic_id, status in together.values_list("id", "clinic", "status")
        if status == TubeStatus.SENT and actor.can(Can.ENTER_RESULTS, clinic_id)
    ]
    return Tube.objects.filter(id__in=ids).order_by("number")

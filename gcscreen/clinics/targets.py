"""The yearly targets that a programme gives its clinics."""

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.regions import Regions


def clinics_for(actor: Actor) -> list[Clinic]:
    """Whose targets the actor sets. They come from above: a clinic does not set its own."""
    regions = Regions().by_id
    return [
        clinic
        for clinic in actor.clinics(Can.MANAGE)
        if actor.can(Can.MANAGE, regions.get(clinic.region_id or 0))
    ]

"""The first two clinics' latest tubes, at every stage of their way."""

from datetime import timedelta

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.laboratory.tubes import services
from gcscreen.screening.domain.entries.tubes import GivingUp, Rejection
from gcscreen.screening.queries.tubes import outstanding


def move_tubes(clinics: list[Clinic]) -> None:
    actor = Actor.of(None)
    for clinic in clinics:
        Clinic.objects.filter(pk=clinic.pk).update(tracks_specimens=True)
        earlier = outstanding([clinic.pk]).filter(drawn_on__lt=clinic.today() - timedelta(1))
        ids = list(earlier.order_by("drawn_on", "id").values_list("id", flat=True))
        services.send(actor, ids)
        services.receive(actor, ids[1 : len(ids) // 2 + 1])
        if len(ids) > 4:
            services.reject(actor, ids[1:2], Rejection.HAEMOLYSED)
            services.give_up(actor, ids[-1:], GivingUp.LOST)

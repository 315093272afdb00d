"""Changing a clinic's settings. Each change is recorded, with who made it."""

from typing import Any

from django.db import transaction

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic


@transaction.atomic
def change_settings(actor: Actor, clinic_id: int, **settings: Any) -> None:
    clinic = Clinic.objects.select_for_update(no_key=True).get(pk=clinic_id)
    for name, after in settings.items():
        before = getattr(clinic, name)
        if before != after:
            Clinic.objects.filter(pk=clinic_id).update(**{name: after})
            clinic.setting_changes.create(
                by_id=actor.user_id, setting=name, before=_stored(before), after=_stored(after)
            )


def _stored(value: object) -> object:
    return value if value is None or isinstance(value, bool) else str(value)

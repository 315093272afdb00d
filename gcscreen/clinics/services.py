"""Changing a clinic's settings, targets and regions. Each change is recorded, with who made it."""

from typing import Any

from django.db import transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic, Region, SettingChange, Target
from gcscreen.clinics.regions import Regions
from scoring.problems import Problem

MOST_LEVELS = 8


@transaction.atomic
def change_settings(actor: Actor, clinic_id: int, **settings: Any) -> None:
    clinic = Clinic.objects.select_for_update(no_key=True).get(pk=clinic_id)
    for name, after in settings.items():
        _record(actor, clinic_id, name, getattr(clinic, name), after)
    Clinic.objects.filter(pk=clinic_id).update(**settings)


@transaction.atomic
def set_target(actor: Actor, clinic_id: int, year: int, name: str, wanted: int | None) -> None:
    target = Target.objects.select_for_update().get_or_create(clinic_id=clinic_id, year=year)[0]
    _record(actor, clinic_id, f"{name} {year}", getattr(target, name), wanted)
    Target.objects.filter(pk=target.pk).update(**{name: wanted})


@transaction.atomic
def save_region(actor: Actor, region: Region) -> None:
    """A new name or place is also recorded at each clinic inside it: it decides who sees them."""
    # The lock stops two people from making a ring at once.
    list(Region.objects.select_for_update().order_by("pk"))
    before = Regions()
    if region in before.path(region.parent_id):
        raise Problem(_("A region cannot be inside itself."), "parent")
    was = before.full_name(region.pk)
    region.save()
    after = Regions()
    if any(len(after.path(pk)) > MOST_LEVELS for pk in after.by_id):
        message = _("Regions can have at most %(most)d levels.") % {"most": MOST_LEVELS}
        raise Problem(message, "parent")
    _record(actor, None, "region", was, after.full_name(region.pk))
    for clinic in after.clinics_in(region, Clinic.objects.all()):
        old, new = before.full_name(clinic.region_id), after.full_name(clinic.region_id)
        _record(actor, clinic.pk, "region", old, new)


@transaction.atomic
def delete_region(actor: Actor, region: Region) -> None:
    _record(actor, None, "region", Regions().full_name(region.pk), "")
    try:
        region.delete()
    except ProtectedError:
        message = _("It has clinics or regions, or has had staff, so it cannot be deleted.")
        raise Problem(message) from None


def _record(
    actor: Actor, clinic_id: int | None, setting: str, before: object, after: object
) -> None:
    if before != after:
        SettingChange.objects.create(
            clinic_id=clinic_id,
            by_id=actor.user_id,
            setting=setting,
            before=_stored(before),
            after=_stored(after),
        )


def _stored(value: object) -> object:
    return value if value is None or isinstance(value, bool) else str(value)

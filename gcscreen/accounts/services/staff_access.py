"""Changes to someone's access. Each checks the actor's authority, and is recorded."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from gcscreen.accounts import authority
from gcscreen.accounts.models import AccessChange, Draft
from gcscreen.accounts.services import lockout, second_factor
from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Membership, Place, Region, Role, Staff, people
from scoring.problems import Problem

Kind = AccessChange.Kind


def record(by: int | None, staff: Staff, kind: str, held: Membership | None = None) -> None:
    role = {"role": held.role, **_at(held.place)} if held else {}
    AccessChange.objects.create(staff=staff, by_id=by, kind=kind, **role)


@transaction.atomic
def grant(actor: Actor, staff: Staff, roles: Iterable[tuple[str, Place]]) -> None:
    for role, place in roles:
        _require(authority.may_grant(actor, role, place))
        held, is_new = staff.memberships.get_or_create(role=role, **_at(place))
        if is_new:
            record(actor.user_id, staff, Kind.GRANTED, held)


def revoke(actor: Actor, held: Membership) -> None:
    _require(authority.may_revoke(actor, held))
    with _keeping_an_administrator():
        record(actor.user_id, held.staff, Kind.REVOKED, held)
        Membership.objects.filter(pk=held.pk).delete()
        if not held.staff.memberships.exists():
            raise Problem(
                _("That is their only role. Give them another first, or close the account.")
            )


def close(actor: Actor, staff: Staff) -> None:
    """End a leaver's sessions and links. Their name stays on what they did."""
    _require(authority.may_close(actor, staff))
    with _keeping_an_administrator():
        staff.is_active = False
        _void_password(staff)
        second_factor.remove_app(staff)
        record(actor.user_id, staff, Kind.LEFT)


@transaction.atomic
def reset(actor: Actor, staff: Staff, remove_app: bool = False) -> None:
    """End their sessions, password and links, ready for a new link. It reopens a closed account."""
    _require(authority.may_take_over(actor, staff))
    record(actor.user_id, staff, Kind.RESET if staff.is_active else Kind.RETURNED)
    staff.is_active = True
    _void_password(staff)
    lockout.forget_failures(staff)
    if remove_app and second_factor.has_app(staff):
        second_factor.remove_app(staff)
        record(actor.user_id, staff, Kind.APP_REMOVED)


@transaction.atomic
def unlock(actor: Actor, staff: Staff) -> None:
    _require(authority.may_unlock(actor, staff))
    lockout.forget_failures(staff)
    record(actor.user_id, staff, Kind.UNLOCKED)


def _void_password(staff: Staff) -> None:
    # Sessions and links are signed with the stored password, which this makes new and random.
    staff.set_unusable_password()
    staff.save(update_fields=["password", "is_active"])
    Draft.objects.filter(staff=staff).delete()


def _at(place: Place) -> dict[str, Any]:
    is_region = isinstance(place, Region)
    return {"region": place if is_region else None, "clinic_id": None if is_region else place}


def _require(is_allowed: bool) -> None:
    if not is_allowed:
        raise PermissionDenied


@contextmanager
def _keeping_an_administrator() -> Iterator[None]:
    roles = Membership.objects.filter(role=Role.ADMINISTRATOR)
    active = people().filter(is_active=True, pk__in=roles.values("staff"))
    able = active.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    with transaction.atomic():
        # The lock stops two administrators from removing each other at once.
        list(roles.select_for_update().order_by("pk"))
        needed = [some for some in (active, able) if some.exists()]
        yield
        if not all(some.exists() for some in needed):
            raise Problem(
                _("The programme needs an administrator who can sign in. Add another first.")
            )

"""Who may give or take which access."""

from django.db.models import Q, QuerySet

from gcscreen.clinics.access import ALLOWED, Actor, Can
from gcscreen.clinics.models import Membership, Place, Role, Staff, people


def may_grant(actor: Actor, role: str, place: Place) -> bool:
    """An administrator gives any role. A manager gives only what they can do there themselves."""
    needed = ALLOWED[role] | {Can.MANAGE}
    return actor.can(Can.ADMINISTER, None) or all(actor.can(each, place) for each in needed)


def may_revoke(actor: Actor, held: Membership) -> bool:
    needed = Can.ADMINISTER if held.role == Role.ADMINISTRATOR else Can.MANAGE
    return actor.can(needed, held.place)


def may_take_over(actor: Actor, staff: Staff) -> bool:
    """A reset link signs in as that person, so the actor must be able to give all their roles."""
    roles = [(held.role, held.place) for held in staff.memberships.all()]
    is_given = bool(roles) and all(may_grant(actor, *role) for role in roles)
    return staff.pk != actor.user_id and (is_given or actor.can(Can.ADMINISTER, None))


def who_may_take_over(staff: Staff) -> list[Staff]:
    """Those who can reset this person's password, starting with their own clinics' managers."""
    at_their_clinics = Q(clinic=None) | Q(clinic__in=staff.memberships.values("clinic"))
    leads = Membership.objects.filter(at_their_clinics, role__in=[Role.MANAGER, Role.ADMINISTRATOR])
    able = people().filter(is_active=True, pk__in=leads.values("staff")).order_by("name")
    actors = {each: Actor.of(each.pk) for each in able if each.has_usable_password()}
    found = [each for each, actor in actors.items() if may_take_over(actor, staff)]
    return sorted(found, key=lambda each: actors[each].can(Can.ADMINISTER, None))


def may_rename(actor: Actor, staff: Staff) -> bool:
    return may_take_over(actor, staff) or actor.can(Can.ADMINISTER, None)


def may_unlock(actor: Actor, staff: Staff) -> bool:
    """Unlocking opens nothing without the password, so a manager may unlock a clinician."""
    return staff.pk != actor.user_id and may_close(actor, staff)


def may_close(actor: Actor, staff: Staff) -> bool:
    return all(may_revoke(actor, held) for held in staff.memberships.all())


def managed_staff(actor: Actor) -> QuerySet[Staff]:
    if actor.can(Can.MANAGE, None):
        return people()
    return people().filter(pk__in=Membership.objects.filter(at_managed(actor)).values("staff"))


def at_managed(actor: Actor) -> Q:
    """Roles, or changes to them, at the clinics and regions that the actor manages."""
    return Q(clinic__in=actor.clinic_ids(Can.MANAGE)) | Q(region__in=actor.regions(Can.MANAGE))

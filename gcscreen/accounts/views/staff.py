"""The staff that a manager looks after."""

from django.core.paginator import Paginator
from django.db.models import Prefetch, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from gcscreen.accounts import authority, presenters
from gcscreen.accounts.services import links, lockout, second_factor
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import EVERYWHERE, Membership, Staff
from gcscreen.clinics.requests import Request, requires

PAGE_SIZE = 50


def _concerns(actor: Actor) -> Q:
    return EVERYWHERE | authority.at_managed(actor)


def _with_roles(actor: Actor) -> QuerySet[Staff]:
    """Staff, each with their `roles` at the clinics that the actor manages."""
    roles = Membership.objects.select_related("clinic", "region").order_by("clinic__name", "role")
    roles = roles.filter(_concerns(actor))
    return authority.managed_staff(actor).prefetch_related(Prefetch("memberships", roles, "roles"))


@requires(Can.MANAGE)
def staff_list(request: Request) -> HttpResponse:
    staff = _with_roles(request.actor).order_by("-is_active", "name", "pk")
    if find := request.GET.get("find", "").replace("\0", "").strip()[:100]:
        staff = staff.filter(Q(name__icontains=find) | Q(username__icontains=find))
    if clinic := request.actor.clinic(Can.MANAGE, request.GET.get("clinic", "")):
        staff = staff.filter(memberships__clinic=clinic).distinct()
    context = {
        "page": Paginator(staff, PAGE_SIZE).get_page(request.GET.get("page")),
        "clinics": request.actor.clinics(Can.MANAGE),
        "chosen": clinic,
        "locked": lockout.locked_usernames(),
    }
    return render(request, "accounts/staff_list.html", context)


@requires(Can.MANAGE)
def staff_member(request: Request, pk: int) -> HttpResponse:
    actor = request.actor
    staff = get_object_or_404(_with_roles(actor), pk=pk)
    roles = staff.roles  # type: ignore[attr-defined]
    changes = staff.access_changes.select_related("by", "clinic", "region").order_by("-pk")
    changes = changes.filter(_concerns(actor))
    link, may_take_over = links.link(actor, staff), authority.may_take_over(actor, staff)
    context = {
        "staff": staff,
        "roles": [(held, authority.may_revoke(actor, held)) for held in roles],
        "works_elsewhere": staff.memberships.count() > len(roles),
        "link": link and request.build_absolute_uri(link),
        "link_days": links.LASTS.days,
        "locked": lockout.locked_usernames(),
        "has_app": second_factor.has_app(staff),
        "may_take_over": may_take_over,
        "who_can_reset": "" if may_take_over else presenters.who_can_reset(staff),
        "may_rename": authority.may_rename(actor, staff),
        "may_unlock": authority.may_unlock(actor, staff),
        "may_close": authority.may_close(actor, staff),
        "changes": changes[:PAGE_SIZE],
    }
    return render(request, "accounts/staff_member.html", context)

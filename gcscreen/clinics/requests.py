"""The actor and working clinic of a request, and the permission check for views."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import redirect
from django.utils import timezone

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic, Staff

View = Callable[..., HttpResponseBase]
_NEED_NO_CLINIC = (Can.REPORT, Can.READ_QUARTERS, Can.MANAGE, Can.ADMINISTER)


class Request(HttpRequest):
    user: Staff
    actor: Actor
    # Where the user is working now. It is None if they may see no patients, or no clinic exists.
    clinic: Clinic


def actor_middleware(respond: Callable[[Any], HttpResponse]) -> Callable[[Any], HttpResponse]:
    def middleware(request: Any) -> HttpResponse:
        request.actor, request.clinic = Actor(None, []), None
        if request.user.is_authenticated:
            request.actor = Actor.of(request.user.pk)
            clinics = request.actor.clinics(Can.VIEW)
            chosen = request.session.get("clinic", request.user.last_clinic_id)
            request.clinic = min(clinics, key=lambda clinic: clinic.pk != chosen, default=None)
        with timezone.override(request.clinic.time_zone if request.clinic else None):
            return respond(request)

    return middleware


def requires(action: Can) -> Callable[[View], View]:
    """Refuse a user who may do this at no clinic. The view must still scope what it looks up."""

    def guard(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.actor.can_anywhere(action):
                raise PermissionDenied
            if request.clinic is None and action not in _NEED_NO_CLINIC:
                return redirect("home")
            return view(request, *args, **kwargs)

        return guarded

    return guard


def own_clinic(request: Request, pk: int, action: Can) -> Clinic:
    """The clinic that an address names. It is not found unless the user may do this there."""
    if clinic := request.actor.clinic(action, str(pk)):
        return clinic
    raise Http404

"""Lock-out is by username, since a whole hospital may share one address."""

from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone


def locked_usernames() -> set[str]:
    recent = AccessAttempt.objects.filter(
        attempt_time__gte=timezone.now() - settings.AXES_COOLOFF_TIME
    )
    totals = recent.values("username").annotate(failures=Sum("failures_since_start"))
    locked = totals.filter(failures__gte=settings.AXES_FAILURE_LIMIT)
    return {str(each["username"]) for each in locked}


def locked_page(request: HttpRequest, *_: Any) -> HttpResponse:
    minutes = settings.AXES_COOLOFF_TIME.seconds // 60
    return render(request, "accounts/locked.html", {"minutes": minutes}, status=429)

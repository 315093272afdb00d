"""What became of the texts that were taken for sending."""

from collections.abc import Collection
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone

from gcscreen.clinics.models import Clinic
from gcscreen.messaging.models import IN_FLIGHT, State, Text


class Download(NamedTuple):
    token: UUID
    by: str | None  # None for the command line.
    at: datetime
    size: int


def downloaded(clinics: Collection[Clinic]) -> QuerySet[Text]:
    """Those in a file that nobody has marked as sent."""
    return Text.objects.filter(clinic__in=clinics, is_open=True, download__isnull=False)


def downloads(clinic: Clinic) -> list[Download]:
    groups = downloaded([clinic]).values_list("download", "user__name")
    found = groups.annotate(first=Min("at"), size=Count("*")).order_by("first")
    return [Download(*each) for each in found]


def about_people_at(clinics: Collection[Clinic]) -> QuerySet[Text]:
    """These clinics' texts, less those to people who have since left them."""
    is_here = Q(patient__clinic__in=clinics) | Q(invited__clinic__in=clinics)
    return Text.objects.filter(is_here, clinic__in=clinics)


def troubles(clinics: Collection[Clinic]) -> QuerySet[Text]:
    """Those that failed, or may have."""
    in_flight = Q(state=State.SENDING, at__gt=timezone.now() - IN_FLIGHT)
    return about_people_at(clinics).filter(is_open=True, download=None).exclude(in_flight)

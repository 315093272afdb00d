"""Tubes that have no result yet. What is overdue follows from the date; nothing expires."""

from collections.abc import Collection
from datetime import date, timedelta

from django.db.models import QuerySet

from gcscreen.screening.domain.tubes import OUTSTANDING
from gcscreen.screening.models import Tube
from scoring.rules.blood import BLOOD_JOINS_WITHIN_DAYS

DAYS_TO_RESULT = 7


def outstanding(clinic_ids: Collection[int]) -> QuerySet[Tube]:
    return Tube.objects.filter(status__in=OUTSTANDING, clinic__in=clinic_ids)


def overdue_before(today: date) -> date:
    return today - timedelta(DAYS_TO_RESULT)


def overdue(clinic_ids: Collection[int], today: date) -> QuerySet[Tube]:
    return outstanding(clinic_ids).filter(drawn_on__lt=overdue_before(today))


def long_ago(today: date) -> date:
    """A laboratory may have used the number of an older tube again."""
    return today - timedelta(BLOOD_JOINS_WITHIN_DAYS)

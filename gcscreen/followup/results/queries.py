from datetime import timedelta

from django.db.models import Q, QuerySet

from gcscreen.clinics.models import Clinic
from gcscreen.screening.domain.codes import News
from gcscreen.screening.models import Screening

RECENT = timedelta(days=90)
UNDECIDED = ("answers", "blood", "repeat_blood", "decision")


def to_give(clinics: list[Clinic]) -> QuerySet[Screening]:
    """A result is for the patient's own clinic to give. An appointment is the unit's job too."""
    at_unit = Q(unit__in=clinics, step__in=("booked", "to_book")) & ~Q(to_tell=News.RESULT)
    own = Q(clinic__in=clinics, to_tell__isnull=False)
    today = min(clinic.today() for clinic in clinics)
    found = Screening.objects.filter(own | Q(at_unit, to_tell__isnull=False))
    return found.exclude(to_tell=News.APPOINTMENT, appointment__lt=today)


def recently_decided(clinics: list[Clinic]) -> QuerySet[Screening]:
    """Whether or not the patient has been told."""
    since = min(clinic.today() for clinic in clinics) - RECENT
    found = Screening.objects.filter(clinic__in=clinics, date__gte=since, changed=False)
    return found.exclude(step__in=UNDECIDED)

from django.db import transaction
from django.utils.translation import gettext as _

from gcscreen.appointments.models import Session
from gcscreen.clinics.models import Clinic
from gcscreen.screening.services.storage.places import lock_units
from scoring.problems import Problem


@transaction.atomic
def save_sessions(unit: Clinic, sessions: list[Session]) -> None:
    """Two that overlapped would offer one place twice."""
    lock_units([unit.pk])
    for session in sessions:
        others = Session.objects.filter(unit=unit, weekday=session.weekday).exclude(pk=session.pk)
        if other := others.filter(start__lt=session.end, end__gt=session.start).first():
            message = _("This overlaps %(session)s. For two lists at once, give it more rooms.")
            raise Problem(message % {"session": other}, "start")
        session.save()

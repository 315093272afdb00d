from datetime import timedelta

from django.db.models import Max, Q, QuerySet

from gcscreen.audit.models import Action, AuditEvent
from gcscreen.clinics.models import Clinic
from gcscreen.followup.domain import FollowUp
from gcscreen.patients.models import Patient
from gcscreen.screening.domain.codes import News
from gcscreen.screening.domain.followup_state import FollowupState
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


def is_good_news(state: FollowupState) -> bool:
    """Such a result is not told while a row waits that may hold a symptom or another result."""
    return state.is_result_untold and state.decision is not None and not state.decision.refer


def has_an_old_sheet(followup: FollowUp) -> bool:
    """Whether this screening has changed since its sheet was last opened for printing."""
    began = min(entry.origin.at for entry in followup.screening.entries if entry.origin.at)
    own = followup.patient.key[1]
    ids = [own, *Patient.objects.filter(merged_into=own).values_list("pk", flat=True)]
    opened = AuditEvent.objects.filter(
        action=Action.PRINT_RESULT, patient_id__in=ids, at__gte=began
    )
    latest = opened.aggregate(at=Max("at"))["at"]
    return latest is not None and followup.has_changed_since(latest)

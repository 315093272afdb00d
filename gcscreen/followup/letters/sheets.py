"""Letters as A4 pages, each in its reader's language."""

from functools import cache
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.formats import date_format

from gcscreen.clinics.models import Clinic
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.letters.wording import ClinicsWording
from gcscreen.followup.models import Stationery
from gcscreen.patients.models import RegisterPerson
from gcscreen.register.queries import details_of
from gcscreen.screening.domain.entries.notices import Letter
from scoring.explanation import Explanation
from scoring.fields import Values

_BY_STEP = {
    "to_book": Letter.PLEASE_BOOK,
    "missed": Letter.MISSED,
    "recall_gastroscopy": Letter.NEXT_GASTROSCOPY,
    "recall_screening": Letter.NEXT_SCREENING,
}


def letter_for(followup: FollowUp) -> Letter | None:
    """A passed appointment with nothing recorded may have been kept, so it has none."""
    if not followup.may_contact:
        return None
    if followup.booking_ahead:
        return Letter.APPOINTMENT
    letter = _BY_STEP.get(followup.step.name)
    # No later date may suggest that an alarm symptom can wait.
    is_recall = letter in (Letter.NEXT_GASTROSCOPY, Letter.NEXT_SCREENING)
    return None if followup.state.is_changed or (is_recall and followup.has_alarm) else letter


class Printer:
    """Make one for each run of letters. It reads each clinic's settings once."""

    def __init__(self) -> None:
        self.wording = ClinicsWording()
        self.stationery = cache(lambda id: Stationery.of(Clinic.objects.get(pk=id)))

    def to_patient(self, followup: FollowUp, letter: Letter) -> str:
        patient, booking, due = followup.patient, followup.booking_ahead, followup.step.due
        unit = self.stationery(followup.unit_id).clinic
        with language_of(patient.details):
            words = self.wording.filled(
                patient.clinic,
                letter,
                patient.details,
                unit=unit.name if unit.has_endoscopy else "",
                time=booking.when if booking else "",
                month=date_format(due, "YEAR_MONTH_FORMAT") if due else "",
            )
            return self.page("letters/to_patient.html", followup, letter=letter, words=words)

    def referral(self, followup: FollowUp) -> str:
        patient, screening = followup.patient, followup.screening
        grounds = (each for each in screening.entries if each.content is followup.state.grounds)
        with language_of(patient.details):
            return self.page(
                "letters/referral.html",
                followup,
                explanation=Explanation(screening.inputs, screening.assessment),
                grounds=next(grounds, None),
                words=self.wording.filled(patient.clinic, "referral", patient.details),
            )

    def invitation(self, clinic: Clinic, person: RegisterPerson) -> str:
        details, letter = details_of(person), Letter.INVITATION
        with language_of(details):
            words = self.wording.filled(clinic, letter, details)
            return _render(
                "letters/invitation.html", clinic=clinic, person=person, letter=letter, words=words
            )

    def page(self, template: str, followup: FollowUp, **context: Any) -> str:
        """About one screening, in the active language."""
        return _render(
            template,
            patient=followup.patient,
            screening=followup.screening,
            followup=followup,
            clinic=followup.patient.clinic,
            stationery=self.stationery(followup.unit_id),
            **context,
        )


def language_of(details: Values) -> translation.override:
    return translation.override(details.get("language") or translation.get_language())


def _render(template: str, **context: Any) -> str:
    return render_to_string(template, context | {"is_demo": settings.DEMO})

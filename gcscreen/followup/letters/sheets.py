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
    """Make one for each run of letters."""

    def __init__(self) -> None:
        self._wording = ClinicsWording()
        self._stationery = cache(lambda id: Stationery.of(Clinic.objects.get(pk=id)))

    def to_patient(self, followup: FollowUp, letter: Letter) -> str:
        patient, booking, due = followup.patient, followup.booking_ahead, followup.step.due
        unit = self._stationery(followup.unit_id).clinic
        with _language_of(patient.details):
            words = self._wording.filled(
                patient.clinic,
                letter,
                patient.details,
                unit=unit.name if unit.has_endoscopy else "",
                time=booking.when if booking else "",
                month=date_format(due, "YEAR_MONTH_FORMAT") if due else "",
            )
            context = {"letter": letter, "words": words}
            return _sheet("letters/to_patient.html", self._about(followup) | context)

    def referral(self, followup: FollowUp) -> str:
        patient, screening = followup.patient, followup.screening
        grounds = (each for each in screening.entries if each.content is followup.state.grounds)
        with _language_of(patient.details):
            context = {
                "explanation": Explanation(screening.inputs, screening.assessment),
                "grounds": next(grounds, None),
                "words": self._wording.filled(patient.clinic, "referral", patient.details),
            }
            return _sheet("letters/referral.html", self._about(followup) | context)

    def invitation(self, clinic: Clinic, person: RegisterPerson) -> str:
        details = details_of(person)
        with _language_of(details):
            context = {
                "clinic": clinic,
                "person": person,
                "letter": Letter.INVITATION,
                "words": self._wording.filled(clinic, Letter.INVITATION, details),
            }
            return _sheet("letters/invitation.html", context)

    def _about(self, followup: FollowUp) -> dict[str, Any]:
        return {
            "patient": followup.patient,
            "screening": followup.screening,
            "followup": followup,
            "clinic": followup.patient.clinic,
            "stationery": self._stationery(followup.unit_id),
        }


def _language_of(details: Values) -> translation.override:
    return translation.override(details.get("language") or translation.get_language())


def _sheet(template: str, context: dict[str, Any]) -> str:
    return render_to_string(template, context | {"is_demo": settings.DEMO})

"""Answers from patients' phones that nobody has confirmed yet."""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from gcscreen.clinics.models import Clinic
from gcscreen.patients.domain.names import is_same_name
from gcscreen.patients.models import Patient
from gcscreen.screening.models import Questionnaire
from scoring.fields import Values


def answered(clinics: Collection[Clinic]) -> QuerySet[Questionnaire]:
    return Questionnaire.objects.filter(clinic__in=clinics, answered_at__isnull=False)


def waiting(clinics: Collection[Clinic]) -> QuerySet[Questionnaire]:
    """They stay until someone confirms or discards them: they may hold an alarm symptom."""
    return answered(clinics).filter(Q(discarded_at=None) | Q(awaits_clinician=True))


def waiting_from(clinic: Clinic, person: Values) -> list[Questionnaire]:
    """Those with this person's resident ID, or their name and birth date."""
    if "birth_date" not in person:
        return []
    same_day = waiting([clinic]).filter(answers__birth_date=person["birth_date"])
    return [each for each in same_day.order_by("answered_at") if _are_from(each.answers, person)]


def patients_with_alarms(clinics: Collection[Clinic]) -> set[int]:
    """The IDs of those whose waiting answers hold an alarm symptom."""
    with_symptoms = ~Q(answers__symptoms="none") | Q(typed__has_key="symptoms")
    found = set()
    for link in waiting(clinics).filter(with_symptoms):
        if link.is_urgent and link.answers:
            born = link.answers.get("birth_date")
            patients = Patient.objects.filter(birth_date=born, clinic=link.clinic_id)
            for id, name, number in patients.values_list("id", "name", "national_id"):
                if _are_from(link.answers, {"name": name, "national_id": number or ""}):
                    found.add(id)
    return found


def _are_from(answers: Values | None, person: Values) -> bool:
    answers = answers or {}
    if "national_id" in answers and person.get("national_id"):
        return answers["national_id"] == person["national_id"].upper()
    return is_same_name(answers.get("name", ""), person.get("name", ""))

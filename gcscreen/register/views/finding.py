"""Who is at the desk: what the register and the clinic's patients know of an ID or a name."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request, requires
from gcscreen.patients.domain.keys import spellings
from gcscreen.patients.domain.names import is_same_name
from gcscreen.patients.domain.register_numbers import is_like_a_number
from gcscreen.patients.models import RegisterPerson
from gcscreen.register import queries
from gcscreen.register.domain.likeness import sound_alike
from gcscreen.register.models import Match
from gcscreen.screening.domain.carry_forward import carried
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.queries.questionnaires import waiting_from
from gcscreen.screening.queries.selection import unindexed
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.patient_index import concerned, ids_in_use
from gcscreen.screening.services.matching.which_screening import joinable
from gcscreen.screening.services.storage import store
from gcscreen.screening.views.base import clinic_of_form
from scoring.fields import FIELDS, Values
from scoring.problems import Problem
from scoring.records import with_resident_id

MOST_SUGGESTED = 5
_TYPED = ("national_id", "name", "birth_date")
# In a list, a number this short is a row number and not a patient's ID.
_ROW_NUMBER_LENGTH = 5


@require_POST
@requires(Can.REGISTER)
def find_person(request: Request) -> HttpResponse:
    """The intake form asks this by POST, so that no ID reaches an address or a log."""
    actor, clinic = request.actor, clinic_of_form(request, Can.REGISTER)
    typed = _typed(request)
    person = _on_register(
        actor.clinics(Can.REGISTER), clinic, typed, request.POST.get("number", "")
    )
    patient = _patient(clinic, typed, person)
    fills = _from_resident_id(typed)
    context: dict[str, Any] = {"person": person, "patient": patient}
    if person:
        queries.seen(actor, [person], Action.VIEW)
        fills |= values_at(clinic, person) | {"number": person.number}
        context["is_of_age"] = queries.is_of_age(person)
    if patient:
        audit(actor.user_id, Action.VIEW, [patient.key])
        fills |= patient.details
        context["screening"] = max(joinable(patient), key=lambda each: each.date, default=None)
        context["known_history"] = carried(patient, clinic.today()).get("known_history", "")
    if not (person or patient):
        context["suggested"] = queries.seen(actor, _named(clinic, typed))
        context["is_unknown_number"] = is_like_a_number(typed.get("national_id", ""))
    if "has_answers" not in request.POST:
        context["answers"] = waiting_from(clinic, typed | fills)
    context["is_named_apart"] = not sound_alike(typed.get("name", ""), fills.get("name", ""))
    return render(request, "register/found.html", context | {"fills": fills, "clinic": clinic})


def values_at(clinic: Clinic, person: RegisterPerson) -> Values:
    return queries.details_of(person) | {"patient_id": _patient_id_for(person, clinic)}


def _typed(request: Request) -> Values:
    typed = {}
    for name in _TYPED:
        with suppress(Problem):
            if value := FIELDS[name].parse(request.POST.get(name, "")):
                typed[name] = value
    return typed


def _from_resident_id(typed: Values) -> Values:
    with suppress(Problem):
        held = with_resident_id({"national_id": typed.get("national_id", "")})
        return {name: held[name] for name in ("birth_date", "sex") if name in held}
    return {}


def _on_register(
    clinics: list[Clinic], here: Clinic, typed: Values, last_found: str
) -> RegisterPerson | None:
    found = queries.find(clinics, typed["national_id"]) if "national_id" in typed else []
    if (
        not found
        and is_like_a_number(last_found)
        and not is_like_a_number(typed.get("national_id", ""))
    ):
        # The nurse may be adding the ID that the register lacks.
        held = _from_resident_id(typed)
        found = [
            each
            for each in queries.find(clinics, last_found)
            if not each.national_id and held.items() <= (held | queries.details_of(each)).items()
        ]
    return min(found, key=lambda each: each.clinic_id != here.pk, default=None)


def _patient(clinic: Clinic, typed: Values, person: RegisterPerson | None) -> PatientRecord | None:
    number = (person and person.national_id) or typed.get("national_id")
    ids = concerned([Change(clinic.pk, {"national_id": number})]) if number else set()
    if person and not ids:
        ids = set(Match.objects.filter(person=person).values_list("patient_id", flat=True))
    found = [each for each in store.load(ids) if each.clinic.pk == clinic.pk]
    return found[0] if len(found) == 1 else None


def _patient_id_for(person: RegisterPerson, clinic: Clinic) -> str:
    """The list's ID if it is unique, because the laboratory may use it. Else the register's."""
    code = person.listed_id
    if not code or person.clinic_id != clinic.pk:
        return person.number
    is_row_number = code.isdecimal() and len(code) <= _ROW_NUMBER_LENGTH and code[0] != "0"
    is_shared = RegisterPerson.objects.filter(listed_id=code).count() > 1
    return person.number if is_row_number or is_shared or ids_in_use({(clinic.pk, code)}) else code


def _named(clinic: Clinic, typed: Values) -> Sequence[RegisterPerson]:
    """Those whom the nurse may choose from, when nothing but a name finds them."""
    if not (name := typed.get("name")):
        return []
    found = RegisterPerson.objects.alias(at=unindexed("clinic_id"))
    found = found.filter(name_key__in=spellings(name), at=clinic.pk)
    if born := typed.get("birth_date"):
        found = found.filter(birth_date=born) | found.filter(birth_date=None)
    if "national_id" in typed:
        found = found.filter(national_id=None)
    people = sorted(found, key=lambda each: (not each.birth_date, bool(each.screened_on), each.pk))
    return [each for each in people if is_same_name(name, each.name)][:MOST_SUGGESTED]

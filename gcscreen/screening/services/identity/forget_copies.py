"""What an erasure removes outside the patient's record. Other people's typing and rows stay."""

import re

from django.db.models import Q
from django.urls import reverse

from gcscreen.accounts.models import Draft
from gcscreen.patients.domain.names import is_same_name
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.models import Questionnaire, RemovedPatient, Transfer, WaitingRow
from gcscreen.screening.services import waiting
from gcscreen.screening.services.identity.marks import Marks, known_as
from scoring.fields import FIELDS, IDENTIFYING, Values
from scoring.problems import Problem

_WHO = ("patient_id", "national_id", "name")
_NOT_IDENTIFYING = tuple(FIELDS.keys() - IDENTIFYING)


class Copies:
    def __init__(self, patient: PatientRecord) -> None:
        self._patient, self._known, self._marks = patient, known_as(patient), Marks.of(patient)
        self._screening_ids = [screening.id for screening in patient.screenings]

    def forget(self) -> None:
        self._forget_rows()
        pages = [reverse("screening", args=[id]) for id in self._screening_ids]
        for link in filter(self._is_their_link, Questionnaire.objects.all()):
            pages.append(reverse("questionnaire_code", args=[link.pk]))
            link.delete()
        for draft in Draft.objects.all():
            is_their_page = draft.path.startswith(tuple(pages))
            if is_their_page or any(map(self._is_their_form, draft.forms.values())):
                draft.delete()

    def _forget_rows(self) -> None:
        clinic_id, patient_id = self._patient.key
        near = Q(clinic=clinic_id) | Q(resident_id__in=self._known["national_id"])
        near |= Q(hold=Hold.NO_TUBE)
        about = []
        for row in WaitingRow.objects.filter(near).exclude(data=""):
            change = waiting.statement_of(row).change
            at = clinic_id if clinic_id in change.among else row.clinic_id
            about += [row.pk] * self._marks.may_be_in(change.values, at)
        WaitingRow.objects.filter(Q(pk__in=about) | Q(patient=patient_id)).delete()
        Transfer.objects.filter(patient=patient_id).delete()
        RemovedPatient.objects.filter(clinic=clinic_id, code__in=self._patient.ids).update(code="")

    def _is_their_link(self, link: Questionnaire) -> bool:
        answers = link.answers or {}
        return link.earlier_screening_id in self._screening_ids or any(
            self._describe_them(values, link.clinic_id)
            for values in (link.typed | answers, answers | link.typed)
        )

    def _is_their_form(self, form: dict[str, list[str]]) -> bool:
        values = {name: typed[0] for name, typed in form.items() if typed and typed[0]}
        if not values.keys().isdisjoint(_WHO):
            clinic_id = values.get("at_clinic", "")
            return self._describe_them(values, int(clinic_id) if clinic_id.isdecimal() else None)
        # A grid of results, for one, names people under other keys.
        typed = {text.upper() for key, text in values.items() if not key.endswith(_NOT_IDENTIFYING)}
        typed |= {cell.strip() for text in typed for cell in re.split(r"[\t\n]", text)}
        return any(typed & self._known[name] for name in (*_WHO, "specimen_id"))

    def _describe_them(self, values: Values, clinic_id: int | None) -> bool:
        """Patients give no ID on their phones, so a birth date tells them from a namesake."""
        born = self._patient.details.get("birth_date")
        if self._marks.are_surely_in(_without(values, "name"), clinic_id):
            return "name" not in values or "national_id" in values or self._is_their_name(values)
        if not self._is_their_name(values):
            return False
        if values.get("phone", "").upper() in self._known["phone"]:
            return True
        is_here = clinic_id in (None, self._patient.clinic.pk)
        is_their_birthday = born is None or _birth_date(values) in ("", born)
        return is_here and is_their_birthday and "patient_id" not in values

    def _is_their_name(self, values: Values) -> bool:
        return any(is_same_name(values.get("name", ""), name) for name in self._known["name"])


def _without(values: Values, name: str) -> Values:
    return {each: value for each, value in values.items() if each != name}


def _birth_date(values: Values) -> str:
    try:
        return FIELDS["birth_date"].parse(values.get("birth_date", ""))
    except Problem:
        return ""

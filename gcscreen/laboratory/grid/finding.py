"""Which screening an ID in the grid means. The matching is that of files and messages."""

from collections.abc import Collection
from typing import NamedTuple

from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.domain.tubes import TubeRecord, tubes_of
from gcscreen.screening.services import specimen_numbers
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.patient_index import (
    PatientIndex,
    concerned,
    resident_id_in,
)
from gcscreen.screening.services.matching.which_clinic import holders_of
from gcscreen.screening.services.matching.which_screening import is_near, joinable, match
from gcscreen.screening.services.storage import store
from scoring.fields import Values
from scoring.problems import Problem
from scoring.rules.blood import BLOOD_JOINS_WITHIN_DAYS


class Sample(NamedTuple):
    patient: PatientRecord
    screening: ScreeningRecord
    tube: TubeRecord | None


class Finder:
    """A specimen ID is looked for at all of the actor's clinics, and a patient's ID at this one."""

    def __init__(self, actor: Actor, clinic: Clinic, identifiers: Collection[str]) -> None:
        self._clinic, self._today = clinic, clinic.today()
        self._holders = {
            number: [id for at, id in found if actor.can(Can.ENTER_RESULTS, at)]
            for number, found in holders_of(identifiers).items()
        }
        ids = concerned([change for each in identifiers for change in self._naming(each, {})])
        ids.update(id for found in self._holders.values() for id in found)
        self._patients = {patient.id: patient for patient in store.load(ids)}
        self._index = PatientIndex(self._patients.values())

    def find(self, identifier: str, results: Values) -> Sample:
        """With no results yet, a patient's ID means their latest screening. Raises Problem."""
        found = self._by_specimen(identifier.upper())
        for change in self._naming(identifier, results):
            patient = self._index.find(change)
            if patient and patient not in (sample.patient for sample in found):
                found += self._by_patient(patient, change, has_results=bool(results))
        if len(found) > 1:
            raise Problem(_("More than one screening has this ID. Use the patient's page."))
        if not found:
            specimen_numbers.check_typing(identifier)
            message = _("No single screening in the last %(days)d days has this ID.")
            raise Problem(message % {"days": BLOOD_JOINS_WITHIN_DAYS})
        return found[0]

    def _naming(self, identifier: str, results: Values) -> list[Change]:
        dated = results | {"screening_date": self._today.isoformat()}
        kinds = ["patient_id"] + ["national_id"] * bool(resident_id_in({"national_id": identifier}))
        return [Change(self._clinic.pk, dated | {kind: identifier}, by_hand=True) for kind in kinds]

    def _by_specimen(self, number: str) -> list[Sample]:
        patients = (
            self._patients[id] for id in self._holders.get(number, ()) if id in self._patients
        )
        return [
            Sample(patient, screening, tube)
            for patient in patients
            for screening in joinable(patient)
            if (tube := tubes_of(screening).numbered(number))
            and not tube.is_struck_out
            # A laboratory may use its own numbers again.
            and (
                (self._today - tube.drawn_on).days <= BLOOD_JOINS_WITHIN_DAYS
                or specimen_numbers.is_ours(number)
            )
        ]

    def _by_patient(
        self, patient: PatientRecord, change: Change, has_results: bool
    ) -> list[Sample]:
        recent = [each for each in joinable(patient) if is_near(each, self._today.isoformat())]
        if not recent:
            return []
        screening = match(patient, change) if has_results else recent[-1]
        assert screening  # Blood results alone never start a screening.
        tubes = tubes_of(screening)
        if len(awaited := [tube for tube in tubes if tube.is_outstanding]) > 1:
            raise Problem(_("This patient has more than one tube. Give the specimen ID."))
        return [Sample(patient, screening, awaited[0] if awaited else tubes.current)]

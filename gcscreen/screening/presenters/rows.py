"""Screenings as a list's rows. Only a page's are loaded, so a row can show anything on record."""

from dataclasses import dataclass
from datetime import date

from gcscreen.clinics.models import Clinic, recall_months
from gcscreen.screening.domain.entries.decisions import Call
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.pathway import Step, may_contact, play, steps
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.domain.surveillance import Played
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.worklists import RECALL_STEPS
from gcscreen.screening.services.storage import store


@dataclass
class Row:
    id: int
    clinic_id: int
    patient_id: int
    patient: PatientRecord
    screening: ScreeningRecord
    state: FollowupState
    step: Step
    today: date
    # Of all the patient's screenings.
    played: Played
    steps: list[Step]
    # Another clinic's endoscopy unit.
    unit: Clinic | None = None
    # What follows the address of the screening's page.
    query: str = ""

    @property
    def code(self) -> str:
        return self.patient.details.get("patient_id", "")

    @property
    def may_contact(self) -> bool:
        return may_contact(self.patient, self.played)

    @property
    def calls(self) -> list[Call]:
        return self.screening.entries.of_kind(Call)

    @property
    def days_waiting(self) -> int | None:
        start = (self.step.name in RECALL_STEPS and self.step.due) or self.step.since
        is_waiting = self.step.name != "closed" and start <= self.today
        return (self.today - start).days if is_waiting else None


def screening_rows(ids: list[int]) -> list[Row]:
    """In this order. It checks no permission and audits nothing."""
    if not ids:
        return []
    patient_ids = Screening.objects.filter(id__in=ids).values_list("patient_id", flat=True)
    months, found = recall_months(), {}
    for patient in store.load(set(patient_ids)):
        played, today = play(patient), patient.clinic.today()
        all_steps = steps(patient, played, months)
        for (screening, state), step in zip(played, all_steps, strict=True):
            assert screening.id is not None
            found[screening.id] = Row(
                screening.id,
                *patient.key,
                patient,
                screening,
                state,
                step,
                today,
                played,
                all_steps,
            )
    rows = [found[id] for id in ids if id in found]
    units = Clinic.objects.in_bulk({row.state.unit_id or 0 for row in rows})
    for row in rows:
        row.unit = units.get(row.state.unit_id)
    return rows

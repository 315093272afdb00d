"""Any selection of screenings as rows of text. Each patient is audited before leaving."""

from collections.abc import Iterator
from itertools import chain, repeat

from django.utils.crypto import salted_hmac
from more_itertools import chunked

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic, Staff
from gcscreen.core.rows import among
from gcscreen.exchange import history_column
from gcscreen.exchange.exports.columns import DERIVED, Stored, Subject, columns
from gcscreen.exchange.exports.writers import csv_lines
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.selection import Selection
from gcscreen.screening.queries.worklists import unmatched_rows
from gcscreen.screening.services.spool import CHUNK
from gcscreen.screening.services.storage import store
from scoring.fields import Values

# Some screenings, each as its patient's ID and its own.
Chunk = list[tuple[int, int]]


class Export:
    """The caller has checked that the actor may."""

    def __init__(self, actor: Actor, identified: bool) -> None:
        self._user_id, self._identified = actor.user_id, identified
        self._names = list(columns(identified))
        self._codes = dict(Clinic.objects.values_list("id", "code"))
        self._staff = {member.pk: str(member) for member in Staff.objects.all()}

    def rows(self, chunk: Chunk) -> Iterator[list[str]]:
        patient_ids, screening_ids = map(set, zip(*chunk, strict=True))
        patients = store.load(patient_ids)
        found = Screening.objects.filter(among("id", screening_ids))
        stored = {row[0]: Stored._make(row[1:]) for row in found.values_list("id", *Stored._fields)}
        unmatched = unmatched_rows().filter(among("patient_id", patient_ids))
        waiting = set(unmatched.values_list("patient", flat=True))
        action = Action.EXPORT_IDENTIFIED if self._identified else Action.EXPORT
        audit(self._user_id, action, (patient.key for patient in patients))
        for patient in patients:
            for screening in patient.screenings:
                if its_own := stored.get(screening.id):
                    state, follows = FollowupState(screening), patient.clinic.follows_h_pylori
                    subject = Subject(screening, state, its_own, follows, patient.id in waiting)
                    yield self._row(patient, subject)

    def csv(self, chunk: Chunk) -> bytes:
        return csv_lines(self.rows(chunk))

    def _row(self, patient: PatientRecord, subject: Subject) -> list[str]:
        screening = subject.screening
        values = {**screening.inputs, **patient.details, **finding_of(subject.state)}
        values["clinic"] = patient.clinic.code
        for name, column in DERIVED.items():
            if (value := column.value(subject)) is not None:
                values[name] = str(value)
        if self._identified:
            values["history"] = history_column.written(patient, screening, self._codes, self._staff)
        else:
            values["pseudonym"] = _pseudonym(patient.id)
        return list(map(values.get, self._names, repeat("")))


def chunks_of(selection: Selection) -> list[Chunk]:
    pairs = sorted(selection.screenings().values_list("patient_id", "id").iterator())
    return list(chunked(pairs, CHUNK))


def exported(actor: Actor, selection: Selection, identified: bool) -> Iterator[list[str]]:
    """A row for each screening, without the header."""
    return chain.from_iterable(map(Export(actor, identified).rows, chunks_of(selection)))


def finding_of(state: FollowupState, with_cancer: bool = True) -> Values:
    """The gastroscopy with the most severe finding, and what is known of a cancer."""
    exam = state.exams[state.findings.index(state.finding)] if state.exams else None
    values = {"finding": state.finding, **(state.cancer if with_cancer else {})}
    if exam and not exam.is_undated:
        values["gastroscopy_date"] = exam.date.isoformat()
    return values


def _pseudonym(patient_id: int | None) -> str:
    # The letter keeps a spreadsheet from taking it for a number.
    return "P" + salted_hmac("pseudonym", str(patient_id), algorithm="sha256").hexdigest()[:15]

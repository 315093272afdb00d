"""Statements applied to patients' records in memory: when they arrive, and again after an undo."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from django.utils.translation import gettext as _

from gcscreen.clinics.models import Clinic
from gcscreen.screening.domain.field_groups import ANSWERS, RESULTS
from gcscreen.screening.domain.holds import FINAL_HOLDS, Hold, Unmatched
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from gcscreen.screening.services.applying.amend import amend
from gcscreen.screening.services.applying.remarks import ONLY_GROW, added_to
from gcscreen.screening.services.applying.restored_results import note_withdrawal
from gcscreen.screening.services.changes import Change, Outcome, Statement, Status
from gcscreen.screening.services.matching.past_values import differing, same
from gcscreen.screening.services.matching.patient_index import PatientIndex
from gcscreen.screening.services.matching.same_person import contradictions
from gcscreen.screening.services.matching.stale_values import to_withdraw
from gcscreen.screening.services.matching.which_screening import joinable, match
from gcscreen.screening.services.matching.which_tube import awaits, from_its_tube, note_rejection
from scoring.fields import FIELDS, Values
from scoring.problems import Problem

# Shared, because a large import keeps every row's outcome.
_NOTHING: Values = {}


@dataclass(slots=True)
class Result:
    """What came of one statement. It has a screening if it joined one."""

    statement: Statement
    status: Status
    patient: PatientRecord | None = None
    screening: ScreeningRecord | None = None
    problem: Problem | None = None
    replaced: Values = field(default_factory=dict)
    left_out: tuple[str, ...] = ()
    is_safer: bool = False

    @classmethod
    def waiting(
        cls, statement: Statement, hold: Hold, field: str = "", patient: PatientRecord | None = None
    ) -> "Result":
        return cls(statement, "waiting", patient, None, Unmatched(hold, field))

    @property
    def patient_id(self) -> int | None:
        return self.patient.id if self.patient else None

    @property
    def screening_id(self) -> int | None:
        return self.screening.id if self.screening else None

    @property
    def hold(self) -> Hold | None:
        return self.problem.hold if isinstance(self.problem, Unmatched) else None

    @property
    def may_match_later(self) -> bool:
        return self.hold is not None and self.hold not in FINAL_HOLDS

    def outcome(self) -> Outcome:
        """Call it once the records have their IDs."""
        patient, problem = self.patient, self.problem
        words = str(problem or "")
        if patient and self.hold is Hold.SOMEONE_ELSE:
            words += " " + _("This ID belongs to %(patient)s.") % {"patient": patient.described}
        return Outcome(
            self.statement.change.ref,
            self.status,
            self.screening_id,
            words,
            (problem.field,) if problem and problem.field else (),
            self.replaced or _NOTHING,
            self.left_out,
            self.hold,
            self.patient_id,
            self.statement.id,
            self.screening.assessment.recommendation if self.screening else "",
            self.is_safer,
        )


class Planner:
    def __init__(
        self,
        clinics: Mapping[int, Clinic],
        index: PatientIndex,
        was_erased: Callable[[Change], bool] = lambda change: False,
    ) -> None:
        self.clinics, self.index, self.was_erased = clinics, index, was_erased
        self._days: dict[tuple[int, datetime], date] = {}
        self._given: dict[tuple[int | None, ScreeningRecord], Values] = {}

    def apply(self, statement: Statement, seen: Values | None = None) -> Result:
        """Find its patient and screening, and join it to them."""
        change, patient = statement.change, None
        try:
            if change.screening_id:
                patient, screening = self._named_outright(change)
                _check_unseen_edits(screening.inputs | patient.details, change.values, seen)
                return self.join(statement, patient, screening)
            if change.among:
                raise Unmatched(Hold.NO_TUBE, "specimen_id")
            patient = self.index.find(change)
            if patient is None and not change.by_hand and self.was_erased(change):
                raise Unmatched(Hold.ERASED)
            if patient and not change.is_edit and (found := contradictions(patient, change.values)):
                raise Unmatched(Hold.SOMEONE_ELSE, found[0])
            record = patient or PatientRecord(self.clinics[change.clinic_id], {})
            matched = match(record, change)
            if matched and not ANSWERS.isdisjoint(matched.inputs):
                _check_unseen_edits(matched.inputs, change.values, seen)
            return self.join(statement, record, matched)
        except Problem as problem:
            status: Status = "waiting" if isinstance(problem, Unmatched) else "refused"
            return Result(statement, status, patient, None, problem.with_traceback(None))

    def join(
        self, statement: Statement, patient: PatientRecord, screening: ScreeningRecord | None
    ) -> Result:
        """With no screening, it starts one. Raises Problem."""
        change = said = statement.change
        if patient.entries and patient.is_erased:
            raise Problem(_("This patient's details were erased."))
        if screening and change.withdrawn:
            change = _as_erasure(patient, screening, statement)
        elif any(map(change.values.get, ONLY_GROW)):
            change = added_to(screening, change)
        if screening:
            change = change if said.withdrawn else from_its_tube(screening, change)
            _check_not_by_specimen_alone(screening, said, change.values, self._today(statement))
            self._check_earlier_rows(screening, statement)
        before, earlier = _size(patient), screening and screening.assessment
        applied = statement if change is said else statement.saying(change)
        joined, replaced, stale = amend(patient, screening, applied, self._today(statement))
        if said.withdrawn:
            note_withdrawal(joined, statement.origin())
        if said.rejects:
            note_rejection(joined, statement, self._today(statement))
        key = statement.import_id, joined
        self._given[key] = self._given[key] | said.values if key in self._given else said.values
        doubt = Unmatched(Hold.OLD_VALUE, stale.doubted) if stale.doubted else None
        status: Status = "waiting" if doubt else "unchanged"
        if _size(patient) != before:
            status = "changed" if screening else "new"
            self.index.add(patient)
        is_safer = bool(earlier and replaced and joined.assessment.is_milder_than(earlier))
        return Result(statement, status, patient, joined, doubt, replaced, stale.left_out, is_safer)

    def settle(self, results: dict[int, Result], among: Iterable[int], after: int) -> list[Result]:
        """Try waiting statements again, until no more join. Returns those that did.

        `after` is the present place in the order of all that was said.
        """
        pending = [id for id in among if results[id].may_match_later]
        joined: list[Result] = []
        while True:
            before = len(joined)
            for id in pending:
                result = self.apply(results[id].statement)
                if result.screening:
                    result.statement.joined_after = after
                    joined.append(result)
                if result.status != "refused":
                    results[id] = result
            pending = [id for id in pending if results[id].may_match_later]
            if len(joined) == before:
                return joined

    def end_batch(self) -> None:
        """Later statements are no longer compared with the rows that came with these."""
        self._given.clear()

    def _named_outright(self, change: Change) -> tuple[PatientRecord, ScreeningRecord]:
        patient = self.index.by_screening.get(change.screening_id)
        if patient is None or patient.clinic.pk != change.clinic_id:
            raise Problem(_("There is no such screening."))
        screening = patient.screening(change.screening_id or 0)
        if screening not in joinable(patient):
            raise Problem(_("This screening was entered in error."))
        code = change.values.get("patient_id")
        holders = self.index.with_id(change.clinic_id, code) if code else []
        if code == "" or any(holder is not patient for holder in holders):
            raise Problem(_("Another patient has this ID."), "patient_id")
        return patient, screening

    def _check_earlier_rows(self, screening: ScreeningRecord, statement: Statement) -> None:
        earlier, change = self._given.get((statement.import_id, screening)), statement.change
        if earlier and not change.is_deliberate:
            for name in (ANSWERS | RESULTS - {"placeholders"}).intersection(change.values, earlier):
                if not same(name, change.values[name], earlier[name]):
                    raise Problem(_("An earlier row gives this screening another value."), name)

    def _today(self, statement: Statement) -> date:
        """The clinic's date when it was said."""
        key = statement.change.clinic_id, statement.at
        if key not in self._days:
            self._days[key] = self.clinics[key[0]].date_at(statement.at)
        return self._days[key]


def _as_erasure(patient: PatientRecord, screening: ScreeningRecord, statement: Statement) -> Change:
    names = to_withdraw(patient, screening, statement)
    if names is None:
        raise Unmatched(Hold.NOTHING_TO_WITHDRAW)
    if names and statement.change.cancels_order and not statement.change.by_hand:
        raise Unmatched(Hold.ORDER_CANCELLED)
    return statement.change.but(values=dict.fromkeys(sorted(names), ""), by_hand=True)


def _check_not_by_specimen_alone(
    screening: ScreeningRecord, said: Change, values: Values, said_on: date
) -> None:
    """Analysers use the same small numbers every day."""
    is_named = said.screening_id or said.values.keys() & {"patient_id", "national_id", "name"}
    if not is_named and screening.date > said_on:
        raise Unmatched(Hold.UNKNOWN_SPECIMEN)
    if (
        not is_named
        and differing(screening.inputs, values).keys() & RESULTS & screening.inputs.keys()
        and not awaits(screening, said.values.get("specimen_id", ""))
    ):
        raise Unmatched(Hold.SPECIMEN_ALONE, "specimen_id")


def _check_unseen_edits(held: Values, values: Values, seen: Values | None) -> None:
    if seen is None:
        return
    for name in differing(held, values):
        if not same(name, held.get(name, ""), seen.get(name, "")):
            message = _("The record now holds “%(value)s” here, which this form did not show.")
            raise Problem(message % {"value": FIELDS[name].kind.show(held.get(name, ""))}, name)


def _size(patient: PatientRecord) -> int:
    return len(patient.entries) + sum(len(screening.entries) for screening in patient.screenings)

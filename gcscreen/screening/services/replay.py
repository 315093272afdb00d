"""A patient's record derived again from what was said, in the order that it was said.

Statements are matched afresh, unless a person chose their place. What people recorded stays with
its screening. If nothing starts that screening any more, it is kept with only who and when.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

from gcscreen.screening.domain.carry_forward import carry_forward
from gcscreen.screening.domain.codes import Cause
from gcscreen.screening.domain.entries.assessments import Assessed, Retraction
from gcscreen.screening.domain.entries.links import Elsewhere
from gcscreen.screening.domain.entries.moves import Joined, MovedHere, Transferred
from gcscreen.screening.domain.entries.person import Details, Merge, MovedAway
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.domain.patient_record import (
    Entries,
    Entry,
    Origin,
    PatientRecord,
    ScreeningRecord,
)
from gcscreen.screening.domain.twins import absorb
from gcscreen.screening.services.applying.amend import amend_details, personalised
from gcscreen.screening.services.applying.restored_results import restore_results
from gcscreen.screening.services.identity.hand_over import personalise
from gcscreen.screening.services.matching.patient_index import PatientIndex
from gcscreen.screening.services.matching.same_person import contradictions
from gcscreen.screening.services.matching.which_screening import joinable
from gcscreen.screening.services.planner import Planner, Result
from gcscreen.screening.services.storage.statements import Placed
from scoring.problems import Problem
from scoring.rules.registry import VERSIONS

# An entry that a person recorded, and the screening that it is on.
Recorded = tuple[Entry, ScreeningRecord | None]
Source = Placed | Recorded
_MOVES = (Merge, MovedAway, MovedHere, Transferred)


class Replay:
    """`placed` are the former record's statements, and those that wait with no patient ID."""

    def __init__(self, former: PatientRecord, placed: Iterable[Placed]) -> None:
        self.former = former
        self.patients: list[PatientRecord] = []
        # By the ID of each statement that was tried.
        self.results: dict[int, Result] = {}
        # Where each former screening went.
        self.screenings: dict[int | None, tuple[PatientRecord, ScreeningRecord]] = {}
        # Those that are there only because people have worked on them.
        self.kept: set[ScreeningRecord] = set()
        self._heir: PatientRecord | None = None
        # News from linked records that came before anything registered the patient.
        self._heard: list[Entry] = []
        self._index = PatientIndex()
        self._planner = Planner({former.clinic.pk: former.clinic}, self._index)
        self._placed = {each.statement.id: each for each in placed}
        # Each source of a screening that was joined to another: the entry that joined them.
        self._joins = {
            id: entry.id
            for screening in former.screenings
            for entry in sorted(screening.entries, key=lambda each: -each.place)
            if isinstance(entry.content, Joined)
            for id in entry.content.sources
        }
        # Such screenings until they are joined, by that entry's ID.
        self._twins: dict[int | None, ScreeningRecord] = {}
        entries = (entry for _screening, log in former.logs() for entry in log)
        moves = (each.place for each in entries if isinstance(each.content, _MOVES))
        self._last_move = max(moves, default=0)
        for _source, together in groupby(self._sources(), self._arrival):
            self._take(list(together))

    def _sources(self) -> list[Source]:
        recorded = [
            (entry, screening)
            for screening, entries in self.former.logs()
            for entry in entries
            if not entry.is_derived
        ]
        placed = list(self._placed.values())
        if any(each.is_pinned for each in placed) or any(e.content.is_work for e, _ in recorded):
            # People's work must never land on somebody else who gave the same ID.
            placed = [
                each
                for each in placed
                if each.patient_id or not contradictions(self.former, each.statement.change.values)
            ]
        return sorted([*placed, *recorded], key=self._place)

    def _place(self, source: Source) -> tuple[int, int]:
        if not isinstance(source, Placed):
            return source[0].id or 0, 0
        id, joined_after = source.statement.id, source.statement.joined_after
        # A pinned statement cannot wait again. No other could join a record that was elsewhere.
        after = (joined_after or 0) if source.is_pinned else self._last_move
        return (after, id) if after > id else (id, 0)

    def _arrival(self, source: Source) -> object:
        """Statements of one import arrived together. Anything else came alone."""
        if isinstance(source, Placed) and not source.statement.change.by_hand:
            return "import", source.statement.import_id
        return self._place(source)

    def _take(self, sources: list[Source]) -> None:
        """What one import or one person said, then whatever was waiting for it."""
        said = [each.statement.id for each in sources if isinstance(each, Placed)]
        for source in sources:
            if isinstance(source, Placed):
                self._note(self._pinned(source) if source.is_pinned else self._matched(source))
            else:
                self._record(*source)
        for among in (said, self.results):
            unpinned = [id for id in among if not self._placed[id].is_pinned]
            for result in self._planner.settle(
                self.results, unpinned, after=self._place(sources[-1])[0]
            ):
                self._note(result)
            self._planner.end_batch()
            for patient in self.patients:
                carry_forward(patient)

    def _matched(self, placed: Placed) -> Result:
        placed.statement.joined_after = None
        result = self._planner.apply(placed.statement)
        if result.status == "refused":
            return Result.waiting(placed.statement, Hold.AFTER_UNDO, patient=result.patient)
        return result

    def _pinned(self, placed: Placed) -> Result:
        statement = placed.statement
        try:
            if placed.screening_id is None:
                patient = self._patient(statement.id)
                amend_details(patient, statement)
                self._index.add(patient)
                return Result(statement, "changed", patient)
            patient, screening = self._screening(placed.screening_id, statement.id, placed)
            chosen = statement.saying(statement.change.but(screening_id=placed.screening_id))
            join = self._joins.get(statement.id)
            planner = Planner(self._planner.clinics, PatientIndex()) if join else self._planner
            result = planner.join(chosen, patient, screening)
        except Problem:
            return Result.waiting(statement, Hold.AFTER_UNDO)
        if join and result.screening:
            self._twins[join], result.patient = result.screening, self._heir
            result.screening.id = placed.screening_id
        return result

    def _note(self, result: Result) -> None:
        """The first record that a former statement joins inherits that one's ID."""
        self.results[result.statement.id] = result
        placed, patient, screening = (
            self._placed[result.statement.id],
            result.patient,
            result.screening,
        )
        if not (patient and screening):
            return
        if patient not in self.patients:
            self.patients.append(patient)
        if placed.patient_id and not self._heir:
            self._inherit(patient)
        if result.statement.id in self._joins:
            return
        if placed.screening_id and placed.screening_id not in self.screenings:
            self.screenings[placed.screening_id] = patient, screening
            screening.id = screening.id or placed.screening_id

    def _record(self, entry: Entry, former: ScreeningRecord | None) -> None:
        assert entry.id is not None
        if former and isinstance(entry.content, Joined):
            self._join(entry, entry.content, former)
            return
        is_there = self._found(former.id, entry.id) if former else self._heir
        if not (is_there or entry.content.is_work):
            if isinstance(entry.content, Elsewhere):
                self._heard = [entry]
            return
        if former:
            assert former.id is not None
            _patient, screening = self._screening(former.id, entry.id)
            assert screening is not None
            entries, before = screening.entries, former.entries
        else:
            patient = self._patient(entry.id)
            entries, before = patient.entries, self.former.entries
        if not isinstance(entry.content, Retraction) or _finds_target(
            entry.content, before, entries
        ):
            entries.append(entry)
            if former and screening and isinstance(entry.content, Retraction):
                restore_results(screening, entry.content.entry, entry.origin._replace(note=""))
        if isinstance(entry.content, Merge):
            patient.details = entry.content.other | patient.details
            for each in patient.screenings:
                personalise(each, patient, entry.origin)
        if not former:
            self._index.add(patient)

    def _join(self, entry: Entry, joined: Joined, former: ScreeningRecord) -> None:
        """If an undo has left only one of the two screenings, there is nothing to join."""
        assert entry.id is not None
        theirs, mine = self._twins.pop(entry.id, None), self._found(former.id, entry.id)
        if theirs is None:
            return
        personalise(theirs, self._patient(entry.id), entry.origin)
        if mine:
            absorb(mine, theirs, entry.origin, joined.sources)
            mine.entries[-1].id = entry.id
            self._index.add(self._patient(entry.id))
            if theirs in self.kept:
                self.kept.add(mine)
        else:
            self._put(former, entry.id, theirs)

    def _found(self, former_id: int | None, place: int) -> ScreeningRecord | None:
        if join := self._joins.get(place):
            return self._twins.get(join)
        return self.screenings[former_id][1] if former_id in self.screenings else None

    def _put(self, former: ScreeningRecord, place: int, screening: ScreeningRecord) -> None:
        patient, screening.id = self._patient(place), screening.id or former.id
        if join := self._joins.get(place):
            self._twins[join] = screening
            return
        self.screenings[former.id] = patient, screening
        if screening not in patient.screenings:
            patient.screenings.append(screening)
        self._index.add(patient)

    def _patient(self, place: int) -> PatientRecord:
        """The former patient, as people knew them at that place in the order."""
        if self._heir:
            return self._heir
        merged = {each.other.get("patient_id") for each in self.former.entries.of_kind(Merge)}
        later = (
            each.old
            for each, origin in self.former.entries.with_origins(Details)
            if (origin.statement_id or 0) >= place and each.old.get("patient_id") not in merged
        )
        details = next((each for each in later if "patient_id" in each), self.former.details)
        holders = self._index.with_id(self.former.clinic.pk, details["patient_id"])
        patient = holders[0] if holders else PatientRecord(self.former.clinic, details)
        if not holders:
            self.patients.append(patient)
            self._index.add(patient)
        self._inherit(patient)
        return patient

    def _inherit(self, patient: PatientRecord) -> None:
        self._heir, patient.id, patient.revision = patient, self.former.id, self.former.revision
        patient.entries[:0] = self._heard
        if "patient_id" not in patient.details:
            patient.details = {**patient.details, "patient_id": self.former.details["patient_id"]}
            self._index.add(patient)

    def _screening(
        self, former_id: int, place: int, placed: Placed | None = None
    ) -> tuple[PatientRecord, ScreeningRecord | None]:
        """Where a former screening went. None if this statement is enough to start it."""
        is_apart = place in self._joins
        if former_id in self.screenings and not is_apart:
            return self.screenings[former_id]
        patient, former = self._patient(place), self.former.screening(former_id)
        if is_apart:
            twin = self._found(former_id, place)
            patient = replace(patient, screenings=[twin] if twin else [])
            if twin:
                return patient, twin
        visit = _visit(former, place)
        screening = next(
            (each for each in joinable(patient) if str(each.date) == visit["screening_date"]), None
        )
        if screening is None:
            values = placed.statement.change.values if placed else {}
            has_age = "birth_date" in patient.details or values.keys() & {"age", "birth_date"}
            is_start = values.get("screening_date") == visit["screening_date"]
            if is_start and has_age:
                return patient, None
            screening = ScreeningRecord(former.date)
            origin = Origin(cause=None if is_start else Cause.UNDO, at=former.entries[0].origin.at)
            rule = VERSIONS[former.assessment.rule]
            screening.assess(personalised(visit, patient.details), origin, rule)
            if not is_start:
                self.kept.add(screening)
        self._put(former, place, screening)
        return patient, screening


def _visit(former: ScreeningRecord, place: int) -> dict[str, str]:
    """Its date at that place in the order, and the age as last known for that date."""
    states = former.entries.with_origins(Assessed)
    earlier = [each for each, origin in states if 0 < (origin.statement_id or 0) <= place]
    dated = (earlier[-1] if earlier else states[0][0]).inputs["screening_date"]
    ages = [
        each.inputs["age"] for each, _origin in states if each.inputs["screening_date"] == dated
    ]
    return {"screening_date": dated, "age": ages[-1]}


def _finds_target(retraction: Retraction, before: Entries, entries: Entries) -> bool:
    """An entry that was derived again takes the ID that the retraction names."""
    target = next((each for each in before if each.id == retraction.entry), None)
    if target is None or not target.is_derived:
        return target in entries
    twins = (
        each for each in reversed(entries) if each.id is None and each.content == target.content
    )
    if twin := next(twins, None):
        twin.id = target.id
    return twin is not None

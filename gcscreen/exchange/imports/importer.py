"""Checking a file against the stored records, and storing it whole or not at all."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from django.utils import timezone
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.exchange.imports import services
from gcscreen.exchange.imports.changes import ChangeMaker, Clinics
from gcscreen.exchange.imports.duplicates import duplicate_remarks
from gcscreen.exchange.imports.sources import source_of
from gcscreen.exchange.models import HeldRow, Import, State, Upload
from gcscreen.laboratory.rejections import rejection_in
from gcscreen.screening.domain.entries.base import labelled
from gcscreen.screening.domain.entries.tubes import Rejected
from gcscreen.screening.services import bulk
from gcscreen.screening.services.bulk import Progress
from gcscreen.screening.services.changes import Change, Outcome
from gcscreen.screening.services.identity.marks import Marks
from gcscreen.screening.services.matching.erased_keys import LateResults
from scoring.fields import FIELDS, Values
from scoring.problems import Problem, check_limit
from scoring.reading.rows import Row
from scoring.rules.assessment import is_alarming

MAX_WAITING = 20_000
MAX_KEPT_REFUSED = 20_000


class Importer:
    def __init__(
        self,
        actor: Actor,
        import_: Import,
        content: Path | bytes,
        clinics: Clinics,
        erased: Sequence[Marks] = (),
    ) -> None:
        """The rows of the `erased` are left out."""
        self._erased, self.left_out = erased, 0
        self.actor, self.import_ = actor, import_
        self.source = source_of(content, import_)
        self.maker = ChangeMaker(clinics, import_.clinic)
        self._unread: list[Outcome] = []
        self._urgent: set[int] = set()
        # Why each row with an open warning is held, by its number.
        self._held: dict[int, str] = {}

    @contextmanager
    def checked(self, progress: Progress) -> Iterator[None]:
        """Work out every row's outcome. Nothing is stored unless the body calls `store`."""
        self.source.check_columns(has_clinic=bool(self.import_.clinic))
        changes = self._changes(progress)
        if not self.import_.clinic:
            changes = self.maker.at_their_clinics(changes)
        with bulk.staged(self.actor, changes, self.import_.pk, progress) as staged:
            self._staged = staged
            self._count()
            yield

    def store(self, skip_refused: bool, claim: Callable[[], object] = lambda: None) -> None:
        """`claim` runs in the same transaction, and can stop it by raising."""
        message = _("Over %(limit)s rows match nobody. Import their questionnaires first.")
        check_limit(self.import_.counts["waiting"], MAX_WAITING, message)
        message = _("Over %(limit)s rows are held for a remark. Map or ignore its column.")
        check_limit(self.import_.counts["held"], MAX_WAITING, message)
        self.check_refused(skip_refused)
        before, rows = self.set_aside, self.held_rows()
        with self._staged.publish():
            self._count()
            claim()
            self.check_refused(skip_refused)
            rows = rows if before == self.set_aside else self.held_rows()
            self.import_.state, self.import_.at = State.IMPORTED, timezone.now()
            # These are for the preview, and may quote a patient's details.
            self.import_.columns, self.import_.remarks = [], []
            services.keep(self.import_, self.maker.clinic_ids, rows)
            refused = (
                (Change(row.clinic_id, row.values, row.number), row.reason)
                for row in rows
                if row.status == "refused" and row.clinic_id
            )
            services.list_alarms(self.actor, self.import_, refused)
            Upload.objects.filter(for_import=self.import_).delete()

    def holds_the_erased(self) -> bool:
        return any(self._is_marked(row.record) for row in self.source)

    def check_refused(self, skip_refused: bool) -> None:
        if (count := self.import_.counts["refused"]) and not skip_refused:
            raise Problem(_("Nothing was stored. Refused rows: %(count)d.") % {"count": count})

    def columns(self) -> list[tuple[str, str, str]]:
        """Example cells are left out if they could be an erased person's."""
        found = self.source.columns()
        may_quote = not (self._erased or self.left_out)
        return found if may_quote else [(title, target, "") for title, target, _cell in found]

    def likely_duplicates(self, most: int | None = None) -> list[str]:
        return duplicate_remarks(self._staged, most)

    def is_urgent(self, outcome: Outcome) -> bool:
        return outcome.ref in self._urgent

    def status_of(self, outcome: Outcome) -> str:
        if outcome.hold:
            return "held" if outcome.ref in self._held else "waiting"
        return outcome.status

    def reason(self, outcome: Outcome) -> str:
        if self.status_of(outcome) == "held":
            return self._held[outcome.ref]
        return outcome.problem and self.source.describe(Problem(outcome.problem, *outcome.fields))

    @property
    def sound(self) -> Iterator[Outcome]:
        """The outcomes of the rows that were not set aside."""
        return (outcome for outcome in self._staged.outcomes if not outcome.problem)

    def held_rows(self) -> list[HeldRow]:
        """The rows that were set aside, as the file has them. It reads the file again."""
        refused = [outcome for outcome in self.set_aside if outcome.status == "refused"]
        dropped = {each.ref for each in refused[MAX_KEPT_REFUSED:] if not self.is_urgent(each)}
        chosen = [each for each in self.set_aside if each.ref not in dropped]
        outcomes = {outcome.ref: outcome for outcome in chosen[: MAX_KEPT_REFUSED + MAX_WAITING]}
        return [
            self.row_for(row, outcomes[row.number], lines)
            for row, lines in self.source.picked(outcomes)
        ]

    def row_for(self, row: Row, outcome: Outcome, lines: Sequence[list[str]] = ()) -> HeldRow:
        reason, (tube_alone, rejection) = self.reason(outcome), rejection_in(row)
        if rejection and not reason:
            row, reason = tube_alone, labelled(Rejected.title, rejection.label)
        return HeldRow(
            for_import=self.import_,
            clinic_id=self._clinic_id(row.record),
            number=row.number,
            status=self.status_of(outcome),
            reason=reason,
            is_urgent=self.is_urgent(outcome),
            values={name: value for name, value in row.record.items() if name in FIELDS},
            lines=lines,
            recommendation=outcome.recommendation,
            is_safer=outcome.is_safer,
            replaced=outcome.replaced,
            patient_id=outcome.patient_id,
            screening_id=outcome.screening_id,
        )

    def _changes(self, progress: Progress) -> Iterator[Change]:
        answers, late = self.import_.answers, LateResults()
        settings = {"register_new": True} if answers.get("register_new") else {}
        settings |= {"assumes_sound": True} if answers.get("samples") == "sound" else {}
        for done, row in enumerate(self.source, 1):
            row, rejection = rejection_in(row)
            number, record, problems = row.number, row.record, row.problems
            if (self._erased and self._is_marked(record)) or (
                late and late.include(record, self._clinic_id(record), "register_new" in settings)
            ):
                self.left_out += 1
                continue
            if "symptoms" in record and is_alarming(record):
                self._urgent.add(number)
            try:
                if row.is_held:
                    self._held[number] = " ".join(problems)
                elif problems:
                    raise Problem(" ".join(problems))
                change = self.source.change(row, self.maker)
                change = change.but(rejects=rejection) if rejection else change
                yield change.but(**settings) if settings else change
            except Problem as problem:
                self._unread.append(
                    Outcome(number, "refused", None, str(problem), (problem.field,))
                )
            if not done % 2000:
                progress(done, 0)
        # A second table in the file may have added columns.
        self.import_.titles = self.source.titles

    def _is_marked(self, record: Values) -> bool:
        clinic_id = self._clinic_id(record)
        return any(marks.are_surely_in(record, clinic_id) for marks in self._erased)

    def _clinic_id(self, record: Values) -> int | None:
        try:
            return self.maker.clinic_id(record)
        except Problem:
            return None

    def _count(self) -> None:
        self.import_.counts = Counter(
            self.status_of(each) if each.ref in self._held else each.status
            for each in self._staged.outcomes
        )
        self.import_.counts["refused"] += len(self._unread)
        others = [outcome for outcome in self._staged.outcomes if outcome.problem]
        self.set_aside = sorted(
            self._unread + others, key=lambda outcome: (not self.is_urgent(outcome), outcome.ref)
        )

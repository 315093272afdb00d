"""A large import: worked out with no lock held, then stored whole in one short transaction."""

from collections.abc import Callable, Collection, Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, compress, count

from django.db import IntegrityError, connection, transaction
from django.db.models import F, Max
from django.db.models.expressions import RawSQL
from django.utils import timezone

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.core.derived import require_current
from gcscreen.core.locks import exclusively
from gcscreen.core.parallel import in_processes, is_worth_sharing, rare_collection
from gcscreen.core.rows import put, reserve_ids
from gcscreen.core.staging import Stage
from gcscreen.patients.models import Patient
from gcscreen.screening import models
from gcscreen.screening.counts import tally
from gcscreen.screening.models import Entry, Screening, Tally, WaitingRow
from gcscreen.screening.services import waiting
from gcscreen.screening.services.changes import Change, Outcome, Statement
from gcscreen.screening.services.chunks import Chunk, Planned, work_out
from gcscreen.screening.services.identity import persons
from gcscreen.screening.services.plan import as_received, plan
from gcscreen.screening.services.spool import Spool

Progress = Callable[[int, int], object]
# The ID of each patient whose staged rows are out of date, and those of their screenings.
Stale = dict[int, list[int]]


@contextmanager
def staged(
    actor: Actor,
    changes: Iterable[Change],
    import_id: int | None,
    progress: Progress = lambda *_: None,
) -> Iterator["Staged"]:
    """Work the changes out, outside any transaction. Leaving without `publish` stores nothing."""
    with (
        rare_collection(),
        closing(Spool(changes)) as spool,
        closing(Staged(actor, import_id, spool)) as work,
    ):
        work.stage(progress)
        yield work


class Staged:
    def __init__(self, actor: Actor, import_id: int | None, spool: Spool) -> None:
        self._actor, self._import_id, self._spool = actor, import_id, spool
        self._stage, self._repeated = Stage(), Stage("repeated")
        self._spans = spool.spans()
        self._outcomes: list[list[Outcome]] = []
        self._movements = tally.Movements()
        self._saved = persons.Saved()
        self._clinic_ids: set[int] = set()
        self._last_patient_id = Patient.objects.aggregate(last=Max("id"))["last"] or 0

    def stage(self, progress: Progress) -> None:
        done = 0
        with closing(self._planned()) as chunks:
            for outcomes, writes, repeated, clinic_ids in chunks:
                self._outcomes.append(outcomes)
                self._clinic_ids |= clinic_ids
                self._movements.extend(writes.movements)
                self._saved.extend(writes.saved)
                self._repeated.add(repeated)
                for rows in writes.tables:
                    self._stage.add(rows)
                done += len(outcomes)
                progress(done, self._spool.size)

    def close(self) -> None:
        self._stage.close()
        self._repeated.close()

    def _planned(self) -> Generator[Planned]:
        spool, work = self._spool, partial(work_out, self._actor, self._import_id)
        if not is_worth_sharing(spool.size):
            return (work(Chunk(spool.encoded(span))) for span in self._spans)
        chunks = (
            Chunk(spool.encoded(span), reserve_ids(Patient, spool.strangers(span)))
            for span in self._spans
        )
        return in_processes(work, chunks)

    @property
    def outcomes(self) -> Iterator[Outcome]:
        """One for each change, by patient. Publishing may revise them."""
        return chain.from_iterable(self._outcomes)

    def new_patients(self, columns: Iterable[str]) -> list[tuple]:
        """These columns of the patients whom publishing would register."""
        if not self._spans:
            return []
        with connection.cursor() as cursor:
            listed = ", ".join(columns)
            cursor.execute(f"SELECT {listed} FROM {self._stage.table(Patient)} WHERE revision = 1")
            return cursor.fetchall()

    @contextmanager
    def publish(self) -> Iterator[None]:
        """Store it all. The body runs in the same transaction, and can abort it by raising."""
        counts = self._movements.rows()
        counted = set(Tally.objects.values_list("clinic_id", flat=True).distinct())
        self._stage.survey()
        # One import at a time, or two that share patients would each wait for the other.
        with exclusively("publish"), transaction.atomic():
            # These need no lock on their patients, so staff can go on saving to them.
            self._stage.publish_first(Entry, models.Statement)
            stale = self._publish_all_but_stale()
            self._mark_repeated()
            put(counts)
            require_current()
            if stale:
                put(self._movements.taken_back(set(chain(*stale.values()))).rows())
                self._store_afresh(stale)
            self._saved.tell_other_records()
            if self._import_id:
                waiting.add(self._waiting_rows())
            yield
        tally.compact(counts._replace(values=[row for row in counts.values if row[2] in counted]))
        waiting.retry_at(self._clinic_ids, self._actor.user_id)

    def _publish_all_but_stale(self) -> Stale:
        stale = self._take_out_stale()
        while True:
            try:
                with transaction.atomic():
                    self._stage.publish()
                return stale
            except IntegrityError:
                # Someone registered one of these patients just now.
                if not (more := self._take_out_stale()):
                    raise
                stale |= more

    def _mark_repeated(self) -> None:
        """Raise their revisions, so that any import staged earlier works them out again."""
        if self._spans:
            repeated = RawSQL(f"SELECT id FROM {self._repeated.table(Patient)}", ())
            Patient.objects.filter(id__in=repeated).update(revision=F("revision") + 1)

    def _take_out_stale(self) -> Stale:
        """Unstage the patients whom someone has changed, registered or removed since."""
        if not self._spans:
            return {}
        patients = Patient._meta.db_table
        staged, screenings = self._stage.table(Patient), self._stage.table(Screening)
        repeated = self._repeated.table(Patient)
        named = f"SELECT id FROM {staged} UNION ALL SELECT id FROM {repeated}"
        with connection.cursor() as cursor:
            if connection.features.has_select_for_update:
                cursor.execute(
                    f"SELECT count(*) FROM (SELECT 1 FROM {patients}"
                    f" WHERE id IN ({named}) ORDER BY id FOR NO KEY UPDATE) locked"
                )
            cursor.execute(
                f"SELECT s.id FROM {staged} s LEFT JOIN {patients} p"
                " ON p.code = s.code AND p.clinic_id = s.clinic_id"
                " WHERE coalesce(p.revision, 0) <> s.revision - 1 OR p.id <> s.id"
                f" UNION SELECT r.id FROM {repeated} r LEFT JOIN {patients} p ON p.id = r.id"
                " WHERE coalesce(p.revision, 0) <> r.revision"
                # Someone new to the file, whom another has registered under a different ID.
                f" UNION SELECT s.id FROM {staged} s CROSS JOIN {patients} p"
                " WHERE s.revision = 1 AND p.national_id = s.national_id"
                " AND p.clinic_id = s.clinic_id AND p.id > %s"
                # Two IDs in the file that lead to one patient.
                f" UNION SELECT id FROM ({named}) named GROUP BY id HAVING count(*) > 1",
                [self._last_patient_id],
            )
            stale: Stale = {id: [] for (id,) in cursor.fetchall()}
            if stale:
                cursor.execute(f"SELECT id, patient_id FROM {screenings}")
                for id, patient_id in cursor.fetchall():
                    stale.get(patient_id, []).append(id)
        self._stage.drop(Patient, stale)
        self._repeated.drop(Patient, stale)
        return stale

    def _store_afresh(self, patient_ids: Collection[int]) -> None:
        """Work out again, under the lock, the changes that were staged for these patients."""
        for span, outcomes in zip(self._spans, self._outcomes, strict=True):
            is_stale = [outcome.patient_id in patient_ids for outcome in outcomes]
            if any(is_stale):
                changes = self._spool.read(span, only=is_stale)
                revised, writes = plan(self._actor, changes, self._import_id, lock=True)
                writes.put()
                for place, result in zip(compress(count(), is_stale), revised, strict=True):
                    outcomes[place] = result.outcome()

    def _waiting_rows(self) -> Iterator[WaitingRow]:
        """Read again from the spool, so that a file of them never fills the memory."""
        clinics, now = Clinic.objects.in_bulk(self._clinic_ids), timezone.now()
        for span, outcomes in zip(self._spans, self._outcomes, strict=True):
            held = [(each, each.hold) for each in outcomes if each.hold]
            changes = self._spool.read(span, [bool(each.hold) for each in outcomes]) if held else []
            for change, (outcome, hold) in zip(changes, held, strict=True):
                said = as_received(change, clinics[change.clinic_id])
                statement = Statement(
                    outcome.statement_id, said, now, self._actor.user_id, self._import_id
                )
                yield waiting.row_for(statement, hold, "".join(outcome.fields), outcome.patient_id)

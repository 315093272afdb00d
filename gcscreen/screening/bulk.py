"""A large import: worked out with no lock held, then stored whole in one short transaction."""

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager

from django.db import connection, transaction

from gcscreen.clinics.access import Actor
from gcscreen.core.rows import Rows, put
from gcscreen.core.staging import Stage
from gcscreen.patients.models import Patient
from gcscreen.screening import tally
from gcscreen.screening.changes import Change, Outcome
from gcscreen.screening.models import Tally
from gcscreen.screening.planner import plan
from gcscreen.screening.spool import Spool

Progress = Callable[[int, int], object]


@contextmanager
def staged(
    actor: Actor, changes: Iterable[Change], batch: int | None, progress: Progress = lambda *_: None
) -> Iterator["Staged"]:
    """Work the changes out, outside any transaction. Leaving without `publish` stores nothing."""
    with _rare_collection(), closing(Spool(changes)) as spool, closing(Stage()) as stage:
        yield Staged(actor, batch, spool, stage, progress)


@contextmanager
def _rare_collection() -> Iterator[None]:
    """Searching each chunk's objects for cycles, which they lack, takes a fifth of the time."""
    usual = gc.get_threshold()
    gc.set_threshold(500_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


class Staged:
    def __init__(
        self, actor: Actor, batch: int | None, spool: Spool, stage: Stage, progress: Progress
    ) -> None:
        self._actor, self._batch, self._spool, self._stage = actor, batch, spool, stage
        self._spans = spool.spans()
        self._outcomes: dict[int, list[Outcome]] = {}
        self._movements: dict[int, tally.Movements] = {}
        done = 0
        for chunk in range(len(self._spans)):
            self._plan(chunk, lock=False)
            done += len(self._outcomes[chunk])
            progress(done, spool.size)

    @property
    def outcomes(self) -> Iterator[Outcome]:
        """One for each change, by patient. Publishing may revise them."""
        return (outcome for chunk in self._outcomes.values() for outcome in chunk)

    @contextmanager
    def publish(self) -> Iterator[None]:
        """Store it all. The body runs in the same transaction, and can abort it by raising."""
        counts = self._counts()
        counted = set(Tally.objects.values_list("clinic_id", flat=True).distinct())
        self._stage.survey()
        with transaction.atomic():
            if stale := self._stale_chunks():
                for chunk in stale:
                    self._stage.drop(chunk)
                    self._plan(chunk, lock=True)
                counts = self._counts()
            self._stage.publish()
            put(counts)
            yield
        tally.compact(counts._replace(values=[row for row in counts.values if row[2] in counted]))

    def _plan(self, chunk: int, lock: bool) -> None:
        changes = self._spool.read(self._spans[chunk])
        self._outcomes[chunk], writes = plan(self._actor, changes, self._batch, lock)
        self._movements[chunk] = writes.movements
        for rows in writes.tables:
            self._stage.add(chunk, rows)

    def _counts(self) -> Rows:
        movements = tally.Movements()
        for each in self._movements.values():
            movements.extend(each)
        return movements.rows()

    def _stale_chunks(self) -> set[int]:
        """Those with a patient whom someone has changed or registered since they were staged."""
        patients = Patient._meta.db_table
        staged = self._stage.name_of(patients)
        if staged is None:
            return set()
        with connection.cursor() as cursor:
            if connection.features.has_select_for_update:
                cursor.execute(
                    f"SELECT 1 FROM {patients} WHERE id IN (SELECT id FROM {staged})"
                    " ORDER BY id FOR NO KEY UPDATE"
                )
            cursor.execute(
                f"SELECT DISTINCT s.chunk FROM {staged} s LEFT JOIN {patients} p"
                " ON p.code = s.code AND p.clinic_id = s.clinic_id"
                " WHERE coalesce(p.revision, 0) <> s.revision - 1 OR p.id <> s.id"
            )
            return {chunk for (chunk,) in cursor.fetchall()}

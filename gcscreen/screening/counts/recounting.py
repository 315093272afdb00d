"""One piece of a rebuild: compare what is stored with what follows, and mend it if asked."""

from collections.abc import Iterator
from contextlib import closing, nullcontext
from datetime import date
from typing import cast

from django.db import transaction
from django.db.models import F
from more_itertools import chunked, sliced

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.core.parallel import rare_collection
from gcscreen.core.rows import Rows, put
from gcscreen.core.staging import Stage
from gcscreen.patients.models import Patient
from gcscreen.screening.counts import tally
from gcscreen.screening.counts.dimensions import DIMENSIONS
from gcscreen.screening.models import Examination, Screening, Tally
from gcscreen.screening.services.storage import store

PATIENTS_AT_ONCE = 2000
PROFILES_AT_ONCE = 50_000


def patients(ids: range, mend: bool) -> int:
    """How many of these patients' rows differed. The work is done before any lock is taken."""
    with rare_collection(), closing(Stage()) as stage:
        as_read: dict[int | None, int] = {}
        with_news = []
        for some in sliced(ids, PATIENTS_AT_ONCE):
            records = store.load(some)
            for rows in store.writes(records, None, action=None).tables:
                stage.add(rows)
            as_read |= {record.id: record.revision for record in records}
            with_news += [record.key for record in records if record.is_changed]
        stage.drop_unchanged(ignoring="revision")
        if not (differing := stage.owners(Patient)):
            return 0
        stage.survey()
        with transaction.atomic() if mend else nullcontext():
            # Whoever has saved a patient meanwhile has worked that patient out again too.
            wrong = {id for id, revision in _revisions(differing, mend) if as_read[id] == revision}
            if mend:
                stage.drop(Patient, differing - wrong)
                stage.publish()
                _note_changed([key for key in with_news if key[1] in wrong])
        return len(wrong)


def _revisions(ids: set[int], lock: bool) -> Iterator[tuple[int, int]]:
    for some in chunked(sorted(ids), PATIENTS_AT_ONCE):
        found = Patient.objects.filter(id__in=some).order_by("id").values_list("id", "revision")
        yield from found.select_for_update(no_key=True) if lock else found


def _note_changed(keys: list[tuple[int, int]]) -> None:
    """These patients have gained an entry: their earlier records now lead to a new assessment."""
    Patient.objects.filter(id__in=[key[1] for key in keys]).update(revision=F("revision") + 1)
    audit(None, Action.CHANGE, keys)


def counts(clinic_id: int, mend: bool) -> bool:
    """Whether a clinic's counts differed from those of its screenings and gastroscopies."""
    kept = Tally.objects.filter(
        topic__in=[*tally.TOPICS, tally.GASTROSCOPIES],
        yearly__in=(False, True),
        clinic_id=clinic_id,
    )
    with tally.held_still():
        right = _counted(clinic_id)
        differs = set(right) != set(tally.summed(list(kept.values_list(*tally.COLUMNS))))
        if differs and mend:
            kept.delete()
            put(Rows(Tally, tally.COLUMNS, right))
    return differs


def _counted(clinic_id: int) -> list[tuple]:
    done = tally.Movements()
    for day, marks in Examination.objects.filter(unit=clinic_id).values_list("date", "marks"):
        done.add_gastroscopy(None, clinic_id, cast(date, day), marks, +1)
    counted = list(done.rows().values)
    profiles = Screening.objects.filter(clinic=clinic_id).values_list("date", "profile")
    for some in chunked(profiles.iterator(PROFILES_AT_ONCE), PROFILES_AT_ONCE):
        movements = tally.Movements()
        for day, profile in some:
            if len(profile) == len(DIMENSIONS):
                movements.add(None, clinic_id, day, profile, +1)
        counted = list(tally.summed([*counted, *movements.rows().values]))
    return counted

"""Working out again all that follows from the entries: each patient's rows, then the counts."""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from django.db import transaction
from django.db.models import Max, QuerySet
from django.dispatch import Signal
from django.utils.translation import gettext as _
from more_itertools import chunked

from gcscreen.clinics.models import Clinic
from gcscreen.core import derived
from gcscreen.core.locks import exclusively
from gcscreen.core.models import Derivation
from gcscreen.core.parallel import in_processes, is_worth_sharing
from gcscreen.patients.models import Patient
from gcscreen.screening.counts import recounting, tally
from gcscreen.screening.counts.recounting import PATIENTS_AT_ONCE
from gcscreen.screening.models import Screening, Tally
from gcscreen.screening.services.identity import persons
from gcscreen.screening.services.storage import store

# Patients in one transaction. Smaller ones would write the same pages of each index many times.
STEP = 40_000
PROGRESS_EVERY_SECONDS = 5
# Sent with `mend`, for later apps' derived tables. Each answers how many patients' rows differed.
recounted = Signal()


class Differences(NamedTuple):
    """Where the stored tables did not equal what follows from the entries."""

    patients: int
    clinics: list[str]


def bring_up_to_date() -> None:
    """Rebuild what another version stored. No page is served, and nothing saved, until it ends."""
    with exclusively("rebuild"):
        if derived.is_current():
            return
        begun = Derivation.objects.filter(fingerprint=derived.fingerprint())
        if not begun.exists():
            with tally.held_still():
                Tally.objects.all().delete()
                Derivation.objects.all().delete()
                Derivation.objects.create(fingerprint=derived.fingerprint(), resume_at=0)
        for ids, _differing in _patients(begun.get().resume_at or 0, mend=True):
            begun.update(resume_at=ids.stop)
        persons.recount(mend=True)
        _counts(mend=True)
        begun.update(resume_at=None)


def recount(mend: bool) -> Differences:
    """Compare every derived table with the entries. The site can keep serving."""
    with exclusively("rebuild"):
        derived.require_current()
        patients = sum(differing for _ids, differing in _patients(0, mend))
        patients += persons.recount(mend)
        patients += sum(int(found or 0) for _app, found in recounted.send(None, mend=mend))
        return Differences(patients, _counts(mend))


def counts_are_right() -> bool:
    return not any(recount(mend=False))


def refresh(
    screenings: QuerySet[Screening], progress: Callable[[int, int], object] = lambda *_: None
) -> None:
    """Work out these screenings' patients again after a setting has changed, as ordinary saves."""
    patient_ids = sorted(set(screenings.values_list("patient_id", flat=True)))
    for done, chunk in enumerate(chunked(patient_ids, PATIENTS_AT_ONCE)):
        with transaction.atomic():
            patients = store.load(chunk, lock=True)
            store.save(patients, None, action=None)
        progress(done * PATIENTS_AT_ONCE + len(patients), len(patient_ids))


def _patients(first: int, mend: bool) -> Iterator[tuple[range, int]]:
    """Each range of IDs as it is finished, in order, and how many of its patients differed."""
    last = Patient.objects.aggregate(last=Max("id"))["last"] or -1
    steps = [range(start, min(start + STEP, last + 1)) for start in range(first, last + 1, STEP)]
    each = in_processes if len(steps) > 1 and is_worth_sharing(Patient.objects.count()) else map
    results = each(partial(recounting.patients, mend=mend), steps)
    shown_at = time.monotonic()
    for ids, differing in zip(steps, results, strict=True):
        yield ids, differing
        if time.monotonic() - shown_at >= PROGRESS_EVERY_SECONDS:
            shown_at, share = time.monotonic(), f"{ids[-1] / last:.0%}"
            print(_("Working out steps and counts: %(share)s") % {"share": share}, file=sys.stderr)


def _counts(mend: bool) -> list[str]:
    """The codes of the clinics whose counts differed."""
    clinics = Clinic.objects.order_by("code").values_list("id", "code")
    return [code for clinic_id, code in clinics if recounting.counts(clinic_id, mend)]

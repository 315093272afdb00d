"""Files and rows hold patients' details, so they are kept no longer than they are needed."""

from datetime import timedelta
from typing import Any

import msgspec
from django.db.models import QuerySet
from django.utils import timezone

from gcscreen.exchange.models import DRAFTS, HeldRow, Import, State, Upload
from gcscreen.jobs.models import Job
from gcscreen.jobs.queue import enqueue
from gcscreen.screening.domain.patient_record import PatientRecord
from gcscreen.screening.services.identity.marks import Marks, known_as
from gcscreen.screening.services.unmatched import forget_settled

DRAFTS_KEPT = timedelta(days=7)
ROWS_KEPT = timedelta(days=30)


def discard(imports: QuerySet[Import]) -> None:
    """Those that are not stored. Their jobs go too, since a failure may quote the file."""
    drafts = imports.filter(state__in=DRAFTS)
    Job.objects.filter(pk__in=list(drafts.values_list("job", flat=True))).delete()
    drafts.delete()


def forget_old(**_signal: Any) -> None:
    now = timezone.now()
    discard(Import.objects.filter(at__lt=now - DRAFTS_KEPT))
    HeldRow.objects.filter(for_import__at__lt=now - ROWS_KEPT).delete()
    forget_settled()


def forget_patient(patient: PatientRecord, **_signal: Any) -> None:
    marks, known = Marks.of(patient), known_as(patient)
    codes = {code for code in known["patient_id"] if len(code) > 4}
    words = known["name"] | known["national_id"] | codes
    for word in words:
        Import.objects.filter(clinics=patient.clinic, source__icontains=word).update(source="…")
    rows = HeldRow.objects.only("for_import", "clinic", "values").iterator()
    theirs = [row for row in rows if marks.may_be_in(row.values, row.clinic_id)]
    HeldRow.objects.filter(id__in=[row.pk for row in theirs]).delete()
    for draft in Import.objects.filter(state__in=DRAFTS).select_for_update():
        shown = [row for row in theirs if row.for_import_id == draft.pk]
        quoted = str([draft.columns, draft.remarks, draft.questions]).upper()
        is_quoted = any(word in quoted for word in words | known["phone"])
        own_rows = sum(marks.are_surely_in(row.values, row.clinic_id) for row in shown)
        if own_rows and own_rows == sum(draft.counts.values()):
            discard(Import.objects.filter(pk=draft.pk))
        else:
            _leave_out(draft, marks, is_shown=bool(shown) or is_quoted)


def _leave_out(draft: Import, marks: Marks, is_shown: bool) -> None:
    """Only a job has time to read the upload. Until then, marks keep the person's rows out."""
    # Every command loads this module as it starts, and few need the file readers.
    from gcscreen.exchange.imports import tasks

    for upload in Upload.objects.filter(for_import=draft).only("erased"):
        upload.erased.append(msgspec.to_builtins(marks))
        upload.save(update_fields=["erased"])
    # A running job has not read the new marks, and a failed job may quote the file.
    if is_shown or not (draft.job and draft.job.is_done):
        draft.columns, draft.remarks = [], []
        if draft.is_busy and draft.state == State.IMPORTING:
            tasks.start(tasks.store, draft, draft.user_id, State.IMPORTING)
        else:
            tasks.start(tasks.check, draft, draft.user_id, State.CHECKING)
    enqueue(tasks.empty_upload, None, import_id=draft.pk)

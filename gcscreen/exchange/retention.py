"""Files and rows hold patients' details, so they are kept no longer than they are needed."""

from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from gcscreen.exchange.models import DRAFTS, Batch, HeldRow
from gcscreen.screening.chart import Chart
from scoring.fields import Record

DRAFTS_KEPT = timedelta(days=7)
ROWS_KEPT = timedelta(days=30)


def forget_old(**_signal: Any) -> None:
    now = timezone.now()
    Batch.objects.filter(state__in=DRAFTS, at__lt=now - DRAFTS_KEPT).delete()
    old = HeldRow.objects.filter(is_open=False, batch__at__lt=now - ROWS_KEPT)
    old.filter(fingerprint="").delete()
    # What is left says only that the row was dealt with, should it be sent again.
    old.exclude(values={}).update(values={}, lines=[], reason="")


def forget_patient(chart: Chart, **_signal: Any) -> None:
    """An upload cannot be edited, so each that awaits import and could hold the patient goes."""
    here = Q(clinic=chart.clinic) | Q(clinic=None)
    Batch.objects.filter(here, state__in=DRAFTS).delete()
    known = [chart.details, *(case.inputs for case in chart.cases)]
    known += [event.data["old"] for event in chart.events if event.kind == "details"]
    marks = {
        field: {record[field] for record in known if field in record}
        for field in ("patient_id", "national_id", "specimen_id", "name", "phone")
    }
    rows = HeldRow.objects.filter(here).values_list("id", "values").iterator()
    HeldRow.objects.filter(id__in=[id for id, values in rows if _is_about(values, marks)]).delete()
    for mark in marks["name"] | marks["patient_id"]:
        Batch.objects.filter(clinics=chart.clinic, source__contains=mark).update(source="…")


def _is_about(values: Record, marks: dict[str, set[str]]) -> bool:
    matching = {field for field, known in marks.items() if values.get(field) in known}
    if "patient_id" in matching or "national_id" in matching or matching >= {"name", "phone"}:
        return True
    # Under another ID, the same name or a reused specimen number is somebody else.
    return bool(matching) and ("patient_id" not in values or matching >= {"name", "specimen_id"})

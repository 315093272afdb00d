"""The rows of `screening/table.html`, worded here because a template takes three times as long."""

from collections.abc import Iterable
from datetime import date
from functools import lru_cache
from typing import Any

from django.db.models import F
from django.urls import reverse
from django.utils.formats import date_format
from django.utils.translation import get_language

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.screening.labels import STEPS
from gcscreen.screening.models import Screening
from gcscreen.screening.worklists import RECALL_STEPS
from scoring.options import RECOMMENDATIONS, SEX

PAGE_SIZE = 25
Row = dict[str, Any]
_COLUMNS = (
    "id", "patient_id", "clinic_id", "unit_id", "age", "date", "recommendation", "tier",
    "score_min", "score_max", "routine", "step", "since", "due", "next_call", "changed",
)  # fmt: skip
_JOINED = {
    **{name: F(f"patient__{name}") for name in ("code", "name", "sex", "phone")},
    "clinic_name": F("clinic__name"),
}


def table_rows(actor: Actor, ids: Iterable[int], worked_at: Clinic | None = None) -> list[Row]:
    """These screenings in this order, audited. The actor may see them all.

    `worked_at` is the clinic whose worklist they are on.
    """
    ids = list(ids)
    found = {
        row["id"]: row for row in Screening.objects.filter(id__in=ids).values(*_COLUMNS, **_JOINED)
    }
    rows = [found[id] for id in ids if id in found]
    audit(actor.user_id, Action.LIST, ((row["clinic_id"], row["patient_id"]) for row in rows))
    language, today = get_language(), worked_at and worked_at.today()
    for row in rows:
        if worked_at and today:
            start = (row["step"] in RECALL_STEPS and row["due"]) or row["since"]
            row["days_waiting"] = str((today - start).days)
            row["is_referred_in"] = row["clinic_id"] != worked_at.pk
        row |= _words(language, row["sex"], row["recommendation"], row["step"])
        row |= {name: _day(language, row[name]) for name in ("date", "due", "next_call")}
        row |= {"url": reverse("screening", args=[row["id"]]), "score": _score(row)}
        row["age"] = str(row["age"])
    return rows


def _score(row: Row) -> str:
    if not row["tier"] and row["recommendation"] not in ("incomplete", "refer"):
        return "–"
    return "–".join(map(str, dict.fromkeys((row["score_min"], row["score_max"]))))


@lru_cache(maxsize=1024)
def _words(language: str, sex: str, recommendation: str, step: str) -> dict[str, str]:
    advice, status = RECOMMENDATIONS[recommendation], STEPS[step]
    return {"sex": str(SEX.get(sex, "")), "advice": str(advice), "status": str(status)}


@lru_cache(maxsize=8192)
def _day(language: str, day: date | None) -> str:
    return date_format(day) if day else ""

"""Rows that have come before, as most do in a file that is sent again with a few more.

Where one statement made a patient's whole record, saying the same again can change nothing. So
that record need not be loaded. Any other row is planned in the usual way.
"""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Max, Min
from django.db.models.functions import Coalesce

from gcscreen.core.rows import one_of
from gcscreen.screening.models import Entry, Statement
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.matching.patient_index import concerned
from gcscreen.screening.services.storage.statements import decode_change


class Repeat(NamedTuple):
    patient_id: int
    revision: int
    screening_id: int
    recommendation: str


def among(changes: Sequence[Change]) -> dict[int, Repeat]:
    """By place in the list. The changes must be as received."""
    said = _sole_statements({each.values.get("patient_id", "").upper() for each in changes})
    found = {}
    for place, change in enumerate(changes):
        if earlier := said.get((change.clinic_id, change.values.get("patient_id"))):
            data, repeat = earlier
            if decode_change(data).but(ref=change.ref) == change:
                found[place] = repeat
    others = [each for place, each in enumerate(changes) if place not in found] if found else []
    may_change = concerned(others) if others else set()
    return {place: each for place, each in found.items() if each.patient_id not in may_change}


def _sole_statements(codes: set[str]) -> dict[tuple[int, str | None], tuple[str, Repeat]]:
    """By clinic and patient ID: the statement from which all of that patient's entries come."""
    entries = Entry.objects.filter(one_of("patient__code_key", codes)).values("patient")
    # An entry that a person recorded has no statement.
    firsts = entries.annotate(first=Min(Coalesce("statement_id", 0)))
    sole = firsts.filter(first=Max("statement_id")).values("first")
    rows = Statement.objects.filter(id__in=sole, is_pinned=False).values_list(
        "patient__clinic", "patient__code", "data", "patient", "patient__revision", "screening",
        "screening__recommendation",
    )  # fmt: skip
    return {row[:2]: (row[2], Repeat._make(row[3:])) for row in rows if row[-1]}

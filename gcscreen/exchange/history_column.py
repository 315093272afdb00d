"""What followed a screening, as one cell of JSON that another site can read back."""

from collections.abc import Callable, Mapping
from itertools import takewhile
from typing import Any

import msgspec
from django.utils.translation import gettext as _
from more_itertools import constrained_batches

from gcscreen.screening.domain.codes import Cause
from gcscreen.screening.domain.entries import KINDS
from gcscreen.screening.domain.entries.assessments import Assessed
from gcscreen.screening.domain.entries.findings import Finding
from gcscreen.screening.domain.entries.person import Consent
from gcscreen.screening.domain.patient_record import Entry, PatientRecord, ScreeningRecord
from gcscreen.screening.services.changes import Noted
from scoring.problems import Problem

# A history that is too long for one cell of a workbook goes on in the next columns.
COLUMNS = ("history", *(f"history_{number}" for number in range(2, 900)))


class _Item(msgspec.Struct, omit_defaults=True):
    kind: str
    data: dict[str, Any]
    note: str
    cause: Cause | None = None


def written(
    patient: PatientRecord,
    screening: ScreeningRecord,
    clinics: Mapping[int, str],
    staff: Mapping[int, str],
) -> str:
    """Blank where the row's other columns say it all."""
    in_force = [*screening.entries.in_force(), *patient.entries.in_force()]
    entries = [entry for entry in in_force if entry.content.is_exported]
    if patient.is_erased:
        entries.append(Entry(Consent(on=screening.date, given=False)))
    if [type(entry.content) for entry in entries] in ([Assessed], [Assessed, Finding]):
        return ""
    return msgspec.json.encode([_item(entry, clinics, staff) for entry in entries]).decode()


def _item(entry: Entry, clinics: Mapping[int, str], staff: Mapping[int, str]) -> _Item:
    data, origin = entry.content.exported(), entry.origin
    if data.get("unit"):
        data["unit"] = clinics[data["unit"]]
    # The other site has other accounts, so the author and time go in the note.
    signature = ""
    if origin.at and origin.user_id and not origin.import_id:
        signature = f"({staff[origin.user_id]}, {origin.at:%Y-%m-%d %H:%M} UTC)"
    return _Item(entry.content.kind(), data, f"{origin.note} {signature}".strip(), origin.cause)


def in_parts(history: str, longest: int) -> list[str]:
    """Each is a history of its own, no longer than `longest`."""
    if len(history) <= longest:
        return [history]
    items = (bytes(item).decode() for item in msgspec.json.decode(history, type=list[msgspec.Raw]))
    parts = constrained_batches(items, longest - 1, get_len=lambda item: len(item) + 1)
    return [f"[{','.join(part)}]" for part in parts]


def in_row(row: Mapping[str, str], clinic_id_of: Callable[[str], int]) -> tuple[Noted, ...]:
    parts = takewhile(lambda name: name in row, COLUMNS)
    return tuple(noted for name in parts for noted in read(row[name], clinic_id_of))


def read(text: str, clinic_id_of: Callable[[str], int]) -> tuple[Noted, ...]:
    try:
        items = msgspec.json.decode(text, type=list[_Item])
        return tuple(_noted(item, clinic_id_of) for item in items)
    except Problem as problem:
        raise Problem(str(problem), "clinic" if problem.field == "clinic" else "history") from None
    except (msgspec.DecodeError, RecursionError, ValueError, TypeError, KeyError, AttributeError):
        raise Problem(_("This is not a history as an export writes it."), "history") from None


def _noted(item: _Item, clinic_id_of: Callable[[str], int]) -> Noted:
    kind = KINDS[item.kind]
    if not kind.is_exported or "\0" in item.note:
        raise ValueError(item.kind)
    if item.data.get("unit"):
        item.data["unit"] = clinic_id_of(item.data["unit"])
    return Noted(kind.checked(item.data), item.note, item.cause)

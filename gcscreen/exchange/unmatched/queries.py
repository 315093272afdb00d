"""The rows that wait for a person, and the screenings that each may belong to."""

from collections.abc import Iterable

from django.db.models import Q, QuerySet

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor, Can
from gcscreen.exchange.models import Import
from gcscreen.exchange.unmatched.presenters import UnmatchedRow
from gcscreen.patients.queries.search import by_identifier, by_name
from gcscreen.screening.domain.holds import Hold
from gcscreen.screening.models import Screening, Tube, WaitingRow

MAX_CANDIDATES = 10


def listed_rows(actor: Actor, status: str = WaitingRow.Status.WAITING) -> QuerySet[WaitingRow]:
    here = WaitingRow.objects.filter(clinic__in=actor.clinic_ids(Can.ENTER_RESULTS))
    rows = here.filter(status=status, is_repeat=False).exclude(data="")
    # It takes effect by itself when the result that it withdraws is attached.
    rows = rows.exclude(hold=Hold.NOTHING_TO_WITHDRAW)
    # It may be another clinic's, so it is for the laboratory to settle.
    rows = rows.filter(~Q(hold=Hold.NO_TUBE) | Q(clinic__in=actor.clinic_ids(Can.IMPORT)))
    rows = rows.filter(~Q(hold=Hold.OUTREACH) | Q(clinic__in=actor.clinic_ids(Can.REGISTER)))
    return rows.order_by("-is_urgent", "statement_id")


def opened(actor: Actor, rows: Iterable[WaitingRow]) -> list[UnmatchedRow]:
    """Seeing a row that names a patient is a read of that patient."""
    rows = list(rows)
    named = [(row.clinic_id, row.patient_id) for row in rows if row.patient_id]
    audit(actor.user_id, Action.LIST, named)
    return presented(rows)


def presented(rows: list[WaitingRow]) -> list[UnmatchedRow]:
    imports = Import.objects.filter(id__in={row.import_id for row in rows})
    sources = dict(imports.values_list("id", "source"))
    return [UnmatchedRow(row, sources.get(row.import_id, "")) for row in rows]


def candidates(actor: Actor, unmatched: UnmatchedRow, query: str = "") -> list[int]:
    """Screenings to offer: those that a search finds, or else those that resemble the row."""
    row, values = unmatched.row, {} if query else unmatched.values
    possible = unmatched.change.among or [row.clinic_id]
    clinic_ids = {id for id in possible if actor.can(Can.ENTER_RESULTS, id)}
    here = Q(clinic__in=clinic_ids)
    patient_ids = [row.patient_id] if row.patient_id and not query else []
    for text in filter(None, (query, *map(values.get, ("patient_id", "national_id", "phone")))):
        patient_ids += by_identifier(text, here)
    patient_ids += by_name(query or values.get("name", ""), here, MAX_CANDIDATES)
    specimen = (query or values.get("specimen_id", "")).upper()
    found = []
    tubes = Tube.objects.filter(number=specimen).values_list("screening", flat=True)
    by_specimen = Q(specimen_id=specimen), Q(id__in=list(tubes) if specimen else [])
    for resembling in (Q(patient__in=patient_ids), *by_specimen):
        # Asked for the clinic too, SQLite would walk through all of that clinic's screenings.
        held = Screening.objects.filter(resembling).exclude(profile="").order_by("-date")
        own = [id for id, clinic in held.values_list("id", "clinic") if clinic in clinic_ids]
        found += own[:MAX_CANDIDATES]
    return list(dict.fromkeys(found))

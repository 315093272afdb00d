import unicodedata
from collections.abc import Iterator
from itertools import product

from django.db.models import Exists, OuterRef, Q
from django.http import HttpResponse
from django.shortcuts import redirect, render

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.patients.models import Patient
from gcscreen.patients.queries.search import (
    by_birth_date,
    by_ending,
    by_identifier,
    by_name,
    on_register,
)
from gcscreen.screening.models import FurtherId, Screening, Tube
from gcscreen.screening.queries.selection import unindexed
from gcscreen.screening.views.lists import ScreeningList

LONGEST_QUERY, PAGE_SIZE = 100, 25


@requires(Can.VIEW)
def search(request: Request) -> HttpResponse:
    """By POST, so that no name reaches an address bar or a log."""
    typed = request.POST.get("query", "").replace("\0", "")[:LONGEST_QUERY]
    query = " ".join(unicodedata.normalize("NFKC", typed).split())
    clinic_ids = request.actor.clinic_ids(Can.VIEW)
    exact, similar = _find(query, request.actor) if query else ([], [])
    patient_ids = list(dict.fromkeys(exact + similar))
    screenings = Screening.objects.filter(patient_id__in=patient_ids[:PAGE_SIZE])
    latest = dict(screenings.order_by("date").values_list("patient_id", "id"))
    if exact and len(patient_ids) == len(latest) == 1:
        return redirect("screening", latest[exact[0]])
    others = [id for id in patient_ids[:PAGE_SIZE] if id not in latest]
    unscreened = list(Patient.objects.filter(id__in=others).select_related("clinic"))
    found = [latest[id] for id in patient_ids if id in latest]
    table = ScreeningList(request=request).table(found, is_plain=True)
    listed = on_register(query, clinic_ids, PAGE_SIZE) if query else []
    for named in (unscreened, listed):
        audit(request.actor.user_id, Action.LIST, [(each.clinic_id, each.pk) for each in named])
    context = {
        "on_register": listed,
        "unscreened": unscreened,
        "may_erase": request.actor.can_anywhere(Can.ADMINISTER),
        "query": query,
        "rows": table.rows,
        "table": table,
        "has_more": len(patient_ids) > PAGE_SIZE,
        "may_register": request.actor.can(Can.REGISTER, request.clinic.pk),
    }
    return render(request, "screening/search.html", context)


def _find(query: str, actor: Actor) -> tuple[list[int], list[int]]:
    clinic_ids, scopes = actor.clinic_ids(Can.VIEW), list(_scopes(actor))
    further = FurtherId.objects.filter(
        key__in=[query.upper(), FurtherId.of_specimen(query)]
    ).values_list("clinic_id", "patient_id")
    holders = Screening.objects.filter(specimen_id=query.upper()).values_list(
        "clinic_id", "patient_id"
    )
    tubes = Tube.objects.filter(number=query.upper()).values_list("clinic_id", "patient_id")
    exact = [id for scope in scopes for id in by_identifier(query, scope)]
    exact += [id for clinic, id in (*further, *holders, *tubes) if clinic in clinic_ids]
    finders = product((by_birth_date, by_ending, by_name), scopes)
    return exact, [id for find, scope in finders for id in find(query, scope, PAGE_SIZE + 1)]


def _scopes(actor: Actor) -> Iterator[Q]:
    """The actor's clinics' own patients, then those referred to their endoscopy units.

    Asked as one condition, these would keep PostgreSQL from testing the clinic in the index.
    """
    clinic_ids = actor.clinic_ids(Can.VIEW)
    yield Q(clinic__in=clinic_ids)
    if actor.can(Can.VIEW, None):
        return
    referred_in = Screening.objects.filter(unit__in=clinic_ids).exclude(clinic__in=clinic_ids)
    if referring := set(referred_in.values_list("clinic_id", flat=True).distinct()):
        # The clinic narrows each index first, so that few patients need the second test.
        theirs = Screening.objects.filter(patient=OuterRef("pk")).alias(at=unindexed("unit_id"))
        yield Q(Exists(theirs.filter(at__in=clinic_ids)), clinic__in=referring)

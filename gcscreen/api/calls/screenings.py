from typing import Any

from django.db.models import Q
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from ninja import Query

from gcscreen.api import examples, presenters
from gcscreen.api.answers import Detail, Page, Summary
from gcscreen.api.calls.router import under
from gcscreen.api.filters import Filters, selected
from gcscreen.api.request_schemas import SEARCH_KEYS, one, takes
from gcscreen.api.requests import Call, json_object, require, respond
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.core.ids import is_id
from gcscreen.exchange.imports.receiving import check_count
from gcscreen.screening.counts.dimensions import value_in
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.listing import listed
from gcscreen.screening.queries.lookup import open_screening
from gcscreen.screening.services.matching.patient_index import patients_with_ids
from scoring.fields import FIELDS
from scoring.problems import Problem

get = under("Reading", "get")
post = under("Reading", "post")


@get(
    "/screenings",
    url_name="screenings",
    summary=gettext_noop("List screenings"),
    description=gettext_noop("In order of ID. For the next page, send next_after as after."),
    response=Page,
)
def list_screenings(request: Call, filters: Query[Filters]) -> HttpResponse:
    found = selected(request, Can.VIEW, filters).screenings().filter(id__gt=filters.after)
    ids = list(found.order_by("id").values_list("id", flat=True)[: filters.limit + 1])
    rows = listed(request.actor, ids[: filters.limit])
    same = ("id", "recommendation", "score_min", "score_max", "step", "due")
    summaries = [
        Summary(
            **{name: getattr(row, name) for name in same},
            appointment_time=row.due_time,
            patient_id=row.patient.code,
            screening_date=row.date,
            rule_code=value_in(row.profile, "rule"),
            tier=row.tier or None,
        )
        for row in rows
    ]
    return respond(Page(screenings=summaries, next_after=ids[-2] if ids[filters.limit :] else None))


@post(
    "/screenings/search",
    summary=gettext_noop("Read a batch of screenings"),
    description=gettext_noop(
        "By any of three kinds of ID. It is a POST so that none is in an address."
    ),
    response=list[Detail],
    openapi_extra=takes(one("Search"), examples.SEARCH),
)
def search_screenings(request: Call) -> HttpResponse:
    require(request, Can.VIEW)
    asked = json_object(request)
    ids, codes, specimens = (_identifiers(asked.pop(name, [])) for name in SEARCH_KEYS)
    if asked or not all(map(is_id, ids)):
        raise Problem(_("Send lists called ids, patient_ids or specimen_ids."))
    check_count(len(ids + codes + specimens))
    people = patients_with_ids({(request.clinic.pk, code.upper()) for code in codes})
    found = Screening.objects.filter(
        Q(id__in=ids)
        | Q(patient__in=people)
        | Q(specimen_id__in=[each.upper() for each in specimens])
    )
    own = [id for id, clinic in found.values_list("id", "clinic") if clinic == request.clinic.pk]
    return respond(presenters.details(presenters.opened(request.actor, own, Action.VIEW).values()))


def _identifiers(sent: Any) -> list[str]:
    if not isinstance(sent, list) or not all(isinstance(each, str) for each in sent):
        raise Problem(_("Send lists called ids, patient_ids or specimen_ids."))
    check_count(len(sent))
    return list(filter(None, map(FIELDS["patient_id"].parse, sent)))


@get(
    "/screenings/{int:id}",
    url_name="screening",
    summary=gettext_noop("Read a screening"),
    response=Detail,
)
def read_screening(request: Call, id: int) -> HttpResponse:
    require(request, Can.VIEW)
    patient, screening = open_screening(request.actor, id)
    return respond(presenters.details([(Screening.objects.get(pk=id), patient, screening)])[0])

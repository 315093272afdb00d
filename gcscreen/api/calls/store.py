from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from gcscreen.api import examples, presenters, records
from gcscreen.api.answers import Stored
from gcscreen.api.calls.router import IN_ORDER, under
from gcscreen.api.request_schemas import many, one, takes
from gcscreen.api.requests import Call, json_list, json_object, require, respond
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.exchange.imports.receiving import Receipt, receive
from gcscreen.screening.domain.field_groups import FINDINGS, H_PYLORI, RESULTS
from scoring.problems import Problem

HTTP_STATUS = {"new": 201, "changed": 200, "unchanged": 200, "waiting": 202, "refused": 422}
# A record of these kinds must hold one of these fields.
_NEEDS = {"Result": RESULTS, "Finding": FINDINGS, "HPylori": H_PYLORI}

post = under("Storing", "post")


def stored(request: Call, receipts: Sequence[Receipt]) -> list[Stored]:
    ids = {receipt.screening_id for receipt in receipts if receipt.screening_id}
    found = presenters.opened(request.actor, ids, Action.LIST)
    return [
        Stored(
            **presenters.assessed(found[each.screening_id][2].assessment)
            if each.screening_id
            else presenters.unassessed(each.sent.values),
            status=each.status,
            id=each.screening_id,
            problems=presenters.faults(each.problems),
            notes=list(each.notes),
            replaced=list(each.replaced),
        )
        for each in receipts
    ]


def _store(request: Call, kind: str, contents: list[Any]) -> list[Stored]:
    sent = [records.read(each, kind, request.clinic, n) for n, each in enumerate(contents, 1)]
    for each in sent:
        if kind in _NEEDS and _NEEDS[kind].isdisjoint(each.values) and not each.problems:
            each.problems.append(Problem(_("This holds no result or finding.")))
    with transaction.atomic():
        return stored(
            request, receive(request.actor, request.clinic, sent, request.auth.staff.name)
        )


def _add_calls(
    name: str, kind: str, action: Can, example: Any, words: tuple[str, str, str]
) -> None:
    summary, batch_summary, description = words

    @post(
        f"/{name}",
        url_name=name,
        operation_id=f"store_{kind.lower()}",
        summary=summary,
        description=description,
        response=dict.fromkeys(HTTP_STATUS.values(), Stored),
        openapi_extra=takes(one(kind), example),
    )
    def single(request: Call) -> HttpResponse:
        require(request, action)
        (answer,) = _store(request, kind, [json_object(request)])
        return respond(answer, HTTP_STATUS[answer.status])

    @post(
        f"/{name}/batch",
        url_name=f"{name}_batch",
        operation_id=f"store_{name}",
        summary=batch_summary,
        description=IN_ORDER,
        response=list[Stored],
        openapi_extra=takes(many(kind), [example]),
    )
    def batch(request: Call) -> HttpResponse:
        require(request, action)
        return respond(_store(request, kind, json_list(request)))


_add_calls("screenings", "Screening", Can.REGISTER, examples.SCREENING, (
    gettext_noop("Store a screening"),
    gettext_noop("Store a batch of screenings"),
    gettext_noop(
        "A screening is a patient ID and a screening date. A field left out stays as it is."),
))  # fmt: skip
_add_calls("results", "Result", Can.ENTER_RESULTS, examples.RESULT, (
    gettext_noop("Store blood results"),
    gettext_noop("Store a batch of blood results"),
    gettext_noop(
        "Matched by specimen or patient ID. If no single screening fits, it waits for a person."),
))  # fmt: skip
_add_calls("findings", "Finding", Can.ENTER_FINDINGS, examples.FINDING, (
    gettext_noop("Store a final finding"),
    gettext_noop("Store a batch of findings"),
    gettext_noop("It joins the patient's screening that awaits it."),
))  # fmt: skip
_add_calls("h_pylori", "HPylori", Can.ENTER_RESULTS, examples.H_PYLORI, (
    gettext_noop("Store an H. pylori test or treatment"),
    gettext_noop("Store a batch of H. pylori tests and treatments"),
    gettext_noop("It never changes the score or the referral."),
))  # fmt: skip

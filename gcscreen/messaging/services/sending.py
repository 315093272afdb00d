"""The worker's round: each text that is due goes to the gateway, once."""

import logging
from datetime import datetime, time, timedelta
from itertools import islice
from typing import Any

from django.utils import timezone
from more_itertools import interleave_longest

from gcscreen.clinics.access import Actor
from gcscreen.clinics.models import Clinic
from gcscreen.core.locks import exclusively
from gcscreen.jobs.models import Job
from gcscreen.jobs.models import State as JobState
from gcscreen.messaging.gateways import site_gateway
from gcscreen.messaging.gateways.base import NO_ANSWER, Gateway
from gcscreen.messaging.models import State, Text
from gcscreen.messaging.queries.due import Due, Outbox
from gcscreen.messaging.services.taking import record_sent, take
from scoring.problems import Problem

DAYTIME = time(9), time(19)
# After so many failures in a row the gateway rests, or an outage would use up every text.
FAILURES_BEFORE_REST, REST = 3, timedelta(hours=1)

logger = logging.getLogger(__name__)


def is_daytime(now: datetime) -> bool:
    return DAYTIME[0] <= now.time() < DAYTIME[1]


def resting_until() -> datetime | None:
    """A person ends the rest sooner by dealing with the failures."""
    asked = Text.objects.filter(download=None).exclude(state=State.RESTORED)
    latest = asked.order_by("-pk")[:FAILURES_BEFORE_REST]
    failed = [at for at, is_open in latest.values_list("at", "is_open") if is_open]
    is_resting = len(failed) == FAILURES_BEFORE_REST and failed[0] + REST > timezone.now()
    return failed[0] + REST if is_resting else None


def send_due(**kwargs: Any) -> None:
    try:
        gateway = site_gateway()
    except Problem as problem:
        logger.error("No text can be sent. %s", problem)
        return
    if gateway is None:
        return
    with exclusively("texts", wait=False) as held:
        if held and not resting_until():
            _send_round(gateway)


def _send_round(gateway: Gateway) -> None:
    """Clinics take turns. Finding texts and sending them are both slow, so each gives way."""
    queues: list[list[tuple[Clinic, Due]]] = []
    for clinic in Clinic.objects.filter(sends_texts=True):
        if queues and _is_a_job_waiting():
            return
        queues.append(_queue(gateway, clinic))
    for clinic, due in interleave_longest(*queues):
        state = _send(gateway, clinic, due)
        must_rest = state is State.REFUSED and resting_until()
        if state in (State.THROTTLED, State.UNKNOWN) or must_rest or _is_a_job_waiting():
            return


def _is_a_job_waiting() -> bool:
    return Job.objects.filter(state=JobState.QUEUED).exists()


def _queue(gateway: Gateway, clinic: Clinic) -> list[tuple[Clinic, Due]]:
    if not is_daytime(clinic.now()):
        return []
    outbox = Outbox(clinic)
    sendable = (each for each in outbox.due() if not gateway.obstacle(each.message))
    return [(clinic, each) for each in islice(sendable, outbox.left_today)]


def _send(gateway: Gateway, clinic: Clinic, seen: Due) -> State | None:
    if not is_daytime(clinic.now()):
        return None
    if not (taken := take(clinic, [seen], state=State.SENDING)):
        return None
    ((text, due),) = taken
    try:
        answer = gateway.send(due.message)
    except Exception:
        logger.exception("The gateway's library failed")
        answer = NO_ANSWER
    row = Text.objects.filter(pk=text.pk)
    if answer.state is State.SENT:
        record_sent(Actor.of(None), row)
    else:
        row.filter(state=State.SENDING).update(state=answer.state, code=answer.code)
    return answer.state

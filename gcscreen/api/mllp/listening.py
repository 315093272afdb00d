"""Answering the messages that come to the ports."""

import logging
import threading
import time
from functools import partial

from django.db import close_old_connections
from django.utils.translation import gettext as _

from gcscreen.api import keys
from gcscreen.api.mllp.ports import Port
from gcscreen.api.models import ApiKey
from gcscreen.api.requests import MAX_BYTES, seconds_until_allowed
from gcscreen.clinics.access import Actor, Can
from gcscreen.core.faults import in_plain_words
from gcscreen.exchange.imports.inbox import Inbox
from gcscreen.laboratory.hl7 import acknowledging as ack
from gcscreen.laboratory.hl7.mllp import Limits, Listener
from scoring.problems import Problem

LIMITS = Limits(frame_bytes=MAX_BYTES)

logger = logging.getLogger(__name__)


def describe(port: Port) -> str:
    host, number, *_rest = port.listening.getsockname()
    if key := _key_for_results(port.secret):
        return f"MLLP at {host}:{number} is for clinic {key.clinic.code}, as {key.staff.name}"
    return f"MLLP at {host}:{number} refuses all: its key is not in use, or may not send results"


def listen(ports: list[Port], limits: Limits = LIMITS) -> None:
    """Until any of the ports is shut."""
    has_ended = threading.Event()

    def run(port: Port) -> None:
        Listener(port.listening, partial(_answer, port), port.senders, limits).run()
        has_ended.set()

    for port in ports:
        threading.Thread(target=run, args=[port], daemon=True).start()
    has_ended.wait()


def _answer(port: Port, data: bytes) -> str:
    try:
        close_old_connections()
        # Found again for each message, so that revoking the key stops the port at once.
        if not (key := _key_for_results(port.secret)):
            return ack.rejections(data, _("This key may not do this."), ack.APPLICATION_ERROR)
        # MLLP has no answer for "too fast", so an analyser over its rate gets a late one.
        time.sleep(seconds_until_allowed(key))
        keys.note_use(key)
        inbox = Inbox(Actor.of(key.staff_id), key.clinic, key.staff.name)
        return inbox.answer_hl7(data, port.encoding)
    except Problem as problem:
        return ack.rejections(data, str(problem))
    except Exception as error:
        logger.exception("MLLP: a message could not be taken")
        return ack.rejections(data, in_plain_words(error), ack.APPLICATION_ERROR)


def _key_for_results(secret: str) -> ApiKey | None:
    key = keys.find(secret)
    return key if key and Actor.of(key.staff_id).can(Can.ENTER_RESULTS, key.clinic_id) else None

"""Any provider that Apprise knows, given as its URL with {phone} for the recipient."""

import logging
import re
import time
from http import HTTPStatus
from io import StringIO
from typing import Any
from urllib.parse import quote

from django.utils.translation import gettext as _

from gcscreen.messaging.domain.wording import Message
from gcscreen.messaging.gateways import base
from gcscreen.messaging.gateways.base import NO_ANSWER, Answer
from gcscreen.messaging.models import State
from scoring.problems import Problem

RECIPIENT = "{phone}"
# Only to check the URL's form. Nothing is sent to it.
_ANY_NUMBER = "+8610000000000"
# Apprise tells why it failed only in its log, where its providers give the HTTP status like this.
_STATUS = re.compile(r"\berror=(\d{3})\b")


class ThroughApprise:
    def __init__(self, url: str) -> None:
        self._url = url
        self._free_at = 0.0
        service = self._service(_ANY_NUMBER) if RECIPIENT in url else None
        if service is None:
            raise Problem(
                _("GCSCREEN_SMS_GATEWAY must be “alibaba”, or an Apprise URL with {phone} in it.")
            )
        self.name = str(service.service_name)

    def obstacle(self, message: Message) -> str:
        return ""

    def send(self, message: Message) -> Answer:
        service = self._service(message.number)
        if service is None:
            return Answer(State.REFUSED)
        time.sleep(max(0, self._free_at - time.monotonic()))
        # Despite its name, this is the pause that the provider wants, in seconds.
        self._free_at = time.monotonic() + service.request_rate_per_sec
        log, service.logger = StringIO(), logging.Logger("one text", logging.WARNING)
        service.logger.addHandler(logging.StreamHandler(log))
        # Retries belong to the Apprise class, and not to one service's own `notify`.
        if service.notify(body=message.text):
            return Answer(State.SENT)
        found = _STATUS.search(log.getvalue())
        return _answer(int(found[1])) if found else NO_ANSWER

    def _service(self, number: str) -> Any:
        from apprise import Apprise, OverflowMode

        # Its messages quote numbers, and URLs with their keys.
        logger = logging.getLogger("apprise")
        logger.disabled, logger.propagate = True, False
        service = Apprise.instantiate(self._url.replace(RECIPIENT, quote(number)))
        if service is not None:
            service.socket_connect_timeout = service.socket_read_timeout = base.TIMEOUT_SECONDS
            service.overflow_mode, service.redirects = OverflowMode.UPSTREAM, False
        return service


def _answer(status: int) -> Answer:
    code = f"HTTP {status}"
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        return Answer(State.THROTTLED, code)
    is_in_doubt = status >= HTTPStatus.INTERNAL_SERVER_ERROR or status < HTTPStatus.BAD_REQUEST
    return Answer(State.UNKNOWN if is_in_doubt else State.REFUSED, code)

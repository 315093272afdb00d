"""Alibaba Cloud SMS. It sends only templates that it has approved, with our values filled in."""

import json
import logging
import re
from collections.abc import Mapping
from functools import cached_property
from http import HTTPStatus
from importlib.util import find_spec
from typing import Any

from django.conf import settings
from django.utils.translation import gettext as _

from gcscreen.messaging.domain.phones import MAINLAND
from gcscreen.messaging.domain.wording import Message
from gcscreen.messaging.gateways import base
from gcscreen.messaging.gateways.base import NO_ANSWER, Answer
from gcscreen.messaging.models import State
from gcscreen.screening.domain.entries.notices import Topic
from scoring.problems import Problem

ENDPOINT = "https://dysmsapi.aliyuncs.com"
LONGEST_VALUE = 35
_ENDPOINT = re.compile(r"https://[\w.-]+(:\d+)?|http://127\.0\.0\.1:\d+")
_THROTTLED = re.compile(r"Throttling.*|isv\.(BUSINESS|DAY|MONTH)_LIMIT_.*")
# Its own faults, which say nothing of whether the text went.
_IN_DOUBT = ("isp.SYSTEM_ERROR", "isp.GATEWAY_ERROR", "isp.UNKNOWN")
_CODE = re.compile(r"[A-Za-z][A-Za-z._]{1,59}")


class Alibaba:
    name = "Alibaba Cloud SMS"

    def __init__(self, variables: Mapping[str, str]) -> None:
        # With both keys given, the SDK never looks for credentials of its own.
        for name in ("KEY_ID", "KEY_SECRET", "SIGNATURE", "TEMPLATES"):
            if not variables.get(name):
                raise Problem(_("%(variable)s is not set.") % {"variable": f"GCSCREEN_SMS_{name}"})
        self._variables = variables
        self._templates = _templates(variables["TEMPLATES"])
        self._endpoint = variables.get("ENDPOINT") or ENDPOINT
        if not _ENDPOINT.fullmatch(self._endpoint):
            raise Problem(_("GCSCREEN_SMS_ENDPOINT must be https://HOST."))
        if not find_spec("alibabacloud_dysmsapi20170525"):
            raise Problem(_("Alibaba Cloud's library is missing. Install gcscreen[alibaba]."))

    def obstacle(self, message: Message) -> str:
        if (message.topic, message.language) not in self._templates:
            return _("The gateway has no template for this text in this language.")
        if not message.number.startswith(MAINLAND):
            return _("The gateway sends only to mobile numbers in mainland China.")
        if not message.blanks["phone"]:
            return _("The gateway's template needs the clinic's phone number.")
        if any(len(value) > LONGEST_VALUE for value in message.blanks.values()):
            words = _("The gateway takes a clinic's name or phone of at most %(limit)d characters.")
            return words % {"limit": LONGEST_VALUE}
        return ""

    def send(self, message: Message) -> Answer:
        from alibabacloud_dysmsapi20170525.models import SendSmsRequest
        from darabonba.exceptions import ResponseException, UnretryableException

        request = SendSmsRequest(
            phone_numbers=message.number.removeprefix(MAINLAND),
            sign_name=self._variables["SIGNATURE"],
            template_code=self._templates[message.topic, message.language],
            template_param=json.dumps(message.blanks, ensure_ascii=False),
        )
        try:
            response = self._client.send_sms(request)
        except ResponseException as error:
            return _answer(error.status_code, error.code)
        except UnretryableException:
            return NO_ANSWER
        return _answer(response.status_code, response.body and response.body.code)

    @cached_property
    def _client(self) -> Any:
        from alibabacloud_dysmsapi20170525.client import Client
        from alibabacloud_tea_openapi.utils_models import Config
        from darabonba.policy.retry import RetryOptions

        # With DEBUG=sdk in the environment, it would print each number and the key's ID.
        logging.getLogger("darabonba-core").disabled = True
        protocol, host = self._endpoint.split("://")
        milliseconds = int(base.TIMEOUT_SECONDS * 1000)
        config = Config(
            access_key_id=self._variables["KEY_ID"],
            access_key_secret=self._variables["KEY_SECRET"],
            protocol=protocol,
            endpoint=host,
            connect_timeout=milliseconds,
            read_timeout=milliseconds,
            retry_options=RetryOptions({"retryable": False}),
        )
        return Client(config)


def _answer(status: int, code: str | None) -> Answer:
    """A refusal usually comes with the status 200."""
    code = code if code and _CODE.fullmatch(code) and code != "None" else ""
    if code == "OK":
        return Answer(State.SENT)
    if _THROTTLED.fullmatch(code) or status == HTTPStatus.TOO_MANY_REQUESTS:
        return Answer(State.THROTTLED, code)
    if not code or code in _IN_DOUBT or status >= HTTPStatus.INTERNAL_SERVER_ERROR:
        return Answer(State.UNKNOWN, code)
    return Answer(State.REFUSED, code)


def _templates(text: str) -> dict[tuple[str, str], str]:
    found = {}
    for item in text.replace(",", " ").split():
        name, _equals, code = item.partition("=")
        topic, _dot, language = name.partition(".")
        if not (topic in Topic.values and language in dict(settings.LANGUAGES) and code):
            raise Problem(
                _("GCSCREEN_SMS_TEMPLATES must hold items such as reminder.zh-hans=SMS_123.")
            )
        found[topic, language] = code
    return found

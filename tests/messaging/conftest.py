from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from django.utils import timezone

from gcscreen.messaging.models import TextSettings
from tests.messaging.stand_in import StandIn


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """`clock("2026-04-20 21:00")` sets the time at the clinic."""

    def clock(text):
        moment = datetime.fromisoformat(text).replace(tzinfo=ZoneInfo("Asia/Shanghai"))
        monkeypatch.setattr(timezone, "now", lambda: moment)

    clock("2026-04-14 10:00")
    return clock


@pytest.fixture
def clinic(clinic):
    clinic.sends_texts, clinic.has_register, clinic.phone = True, True, "0571-5550123"
    clinic.save()
    TextSettings.objects.create(clinic=clinic, language="en")
    return clinic


@pytest.fixture(params=["alibaba", "apprise"])
def gateway(request, settings, monkeypatch):
    """The site's gateway is a stand-in on loopback, with made-up keys."""
    for name in ("HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy"):
        monkeypatch.delenv(name, raising=False)
    with StandIn(request.param) as stand_in:
        settings.SMS = stand_in.variables
        yield stand_in

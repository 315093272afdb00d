import time

import pytest

from tests.people import make_staff


@pytest.fixture
def nurse(clinic):
    return make_staff("nurse", clinic)


@pytest.fixture
def wait(monkeypatch):
    """`wait(minutes)` moves `time.time` on."""

    def wait(minutes):
        before = time.time
        monkeypatch.setattr(time, "time", lambda: before() + minutes * 60)

    return wait

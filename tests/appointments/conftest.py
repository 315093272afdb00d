import pytest

from tests.appointments.diaries import open_diary
from tests.exchange.conftest import import_file  # noqa: F401


@pytest.fixture
def unit(clinic):
    return open_diary(clinic)

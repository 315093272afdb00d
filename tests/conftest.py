import pytest
from hypothesis import settings

from tests.paths import PUBLIC

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def public():
    if not PUBLIC.is_dir():
        pytest.skip("other people's test files are not in ../shared/public")
    return PUBLIC

import pytest
from django.utils import translation
from hypothesis import settings

from gcscreen.clinics.models import Clinic, Region
from tests.paths import PUBLIC
from tests.people import force_sign_in, make_staff

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def public():
    if not PUBLIC.is_dir():
        pytest.skip("other people's test files are not in ../shared/public")
    return PUBLIC


@pytest.fixture
def clinic(db):
    east = Region.objects.create(name="East")
    return Clinic.objects.create(code="A", name="Riverside Clinic", region=east)


@pytest.fixture
def other_clinic(db):
    west = Region.objects.create(name="West")
    return Clinic.objects.create(code="B", name="Hillside Clinic", region=west)


@pytest.fixture
def sign_in(client, clinic):
    """`sign_in("nurse")` gives the test client as a new member of staff, at `clinic` by default."""

    def sign_in(role, at=clinic):
        client.staff = make_staff(role, at)
        force_sign_in(client, client.staff)
        return client

    return sign_in


@pytest.fixture(autouse=True)
def in_english():
    """A request leaves its language active in the test's thread."""
    yield
    translation.deactivate()

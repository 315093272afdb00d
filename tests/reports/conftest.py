import pytest
from django.db import transaction

from gcscreen.demo.programme import populate
from tests.reports.cohort import derivation_rows, store


def _kept_for_the_module(blocker, fill):
    with blocker.unblock(), transaction.atomic():
        fill()
        yield
        transaction.set_rollback(True)


@pytest.fixture(scope="module")
def derivation(django_db_setup, django_db_blocker):
    yield from _kept_for_the_module(django_db_blocker, lambda: store(derivation_rows()))


@pytest.fixture(scope="module")
def programme(django_db_setup, django_db_blocker):
    """Four clinics over two years, with people at every stage."""
    yield from _kept_for_the_module(django_db_blocker, lambda: populate(2500, clinics=4))


@pytest.fixture(scope="module")
def small_programme(django_db_setup, django_db_blocker):
    yield from _kept_for_the_module(django_db_blocker, lambda: populate(1000, clinics=4))

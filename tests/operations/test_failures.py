import errno
import logging
from unittest.mock import Mock

import pytest
from django.core.management import CommandError
from django.db import IntegrityError, OperationalError
from django.db.migrations.recorder import MigrationRecorder

from gcscreen.clinics.models import Clinic
from gcscreen.core.commands import SiteCommand
from gcscreen.operations.logs import PrivateFormatter

pytestmark = pytest.mark.django_db
NAME = "Zhang Wei"


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(PrivateFormatter())
    return caplog


@pytest.fixture
def failing(client, monkeypatch):
    def get(error, accept="text/html"):
        monkeypatch.setattr("gcscreen.operations.views.Job.objects.filter", Mock(side_effect=error))
        client.raise_request_exception = False
        return client.get("/health/", {"name": NAME}, HTTP_ACCEPT=accept)

    return get


@pytest.mark.parametrize(
    ("error", "status", "words"),
    [
        (OperationalError(NAME), 503, "cannot use its database"),
        (OSError(errno.ENOSPC, NAME), 503, "disk is full"),
        (KeyError(NAME), 500, "could not finish"),
    ],
)
def test_a_failure_is_told_plainly_and_logged_without_its_message(
    failing, log, error, status, words
):
    page, answer = failing(error), failing(error, "*/*")
    assert page.status_code == answer.status_code == status
    assert words in page.text and words in answer.json()["detail"]
    assert f"{status} from health\n  {type(error).__name__}" in log.text
    assert "views.py" in log.text
    assert "Zhang" not in page.text + answer.text + log.text


def test_a_database_error_is_logged_by_its_code(log):
    Clinic.objects.create(code=NAME)
    with pytest.raises(IntegrityError) as caught:
        Clinic.objects.create(code=NAME)
    logging.getLogger("library").error(f"Cannot save {NAME}", exc_info=caught.value)
    logging.getLogger("library").warning("Odd value %s", NAME)
    assert "SQLITE_CONSTRAINT_UNIQUE" in log.text or "23505" in log.text
    assert "Zhang" not in log.text


def test_an_unknown_address_is_not_logged(client, log):
    assert "Page not found" in client.get(f"/{NAME}").text
    assert "404 from no page" in log.text
    assert "Zhang" not in log.text


def test_an_expired_form_says_so(client):
    client.handler.enforce_csrf_checks = True
    assert "This form has expired" in client.post("/language/").text


def test_a_command_reports_a_database_error_without_its_message():
    class Command(SiteCommand):
        def handle(self, **options):
            raise OperationalError(NAME)

    with pytest.raises(CommandError, match=r"^The server cannot use its database[^Z]*$"):
        Command().execute(force_color=False, no_color=False)


def test_a_database_from_a_later_release_is_refused():
    MigrationRecorder.Migration.objects.create(app="screening", name="9999_later")
    with pytest.raises(CommandError, match="newer gcscreen"):
        SiteCommand().execute(force_color=False, no_color=False)

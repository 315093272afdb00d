"""Every URL, as nobody, as another clinic's staff and as each role."""

from types import SimpleNamespace

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from gcscreen.audit.models import AuditEvent
from gcscreen.clinics.models import Membership
from tests.access.rules import ADMINISTRATOR, ANONYMOUS, EVERYONE
from tests.every_url import RULES
from tests.people import force_sign_in, make_staff, screen

SECRETS = {"name": "Ouyang Xiu", "patient_id": "ZX90417", "phone": "10055501234"}


def url_names(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            inner = f"{prefix}{pattern.namespace}:" if pattern.namespace else prefix
            yield from url_names(pattern.url_patterns, inner)
        else:
            yield f"{prefix}{pattern.name or pattern.pattern}"


def test_every_url_has_a_rule():
    assert set(url_names(get_resolver().url_patterns)) == set(RULES)


@pytest.mark.parametrize("name", sorted(RULES))
def test_a_url_answers_only_those_it_should(name, clinic, other_clinic):
    rule = RULES[name]
    world = SimpleNamespace(
        clinic=clinic, screening=screen(clinic, symptoms="dysphagia", **SECRETS)
    )
    url = reverse(name, args=rule.args(world))

    def visit(staff):
        """The status, and whether the patient was shown. It leaves no trace."""
        with transaction.atomic():
            client = Client()
            if staff:
                force_sign_in(client, staff)
            audited = AuditEvent.objects.count()
            response = client.get(url) if rule.post is None else client.post(url, rule.post)
            shows_patient = any(
                secret.encode() in response.getvalue() for secret in SECRETS.values()
            )
            assert not shows_patient or AuditEvent.objects.count() > audited, "not audited"
            transaction.set_rollback(True)
        to_sign_in = response.get("Location", "").startswith(reverse("sign_in")) and not staff
        return 401 if to_sign_in else response.status_code, shows_patient

    for role in (ANONYMOUS, *EVERYONE):
        status, shows_patient = visit(None if role == ANONYMOUS else make_staff(role, clinic))
        if role in rule.roles:
            assert status < 400, role
        else:
            assert status in (401, 403, 404), role
        assert not (shows_patient and role in (ANONYMOUS, "reports")), role

    outsider = make_staff("nurse", other_clinic)
    for role in set(EVERYONE) - {"nurse", ADMINISTRATOR}:
        Membership.objects.create(staff=outsider, clinic=other_clinic, role=role)
    status, shows_patient = visit(outsider)
    assert not shows_patient
    if rule.is_owned:
        assert status == (403 if rule.roles == (ADMINISTRATOR,) else 404)

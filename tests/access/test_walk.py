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
from tests.people import follow, force_sign_in, make_staff, resident_id, screen

SECRETS = {"name": "Ouyang Xiu", "patient_id": "ZX90417", "phone": "10055501234"}
TELL_OF_A_LINK = {"screening", "screen_again", "unlink"}
LIST_ALL_CLINICS = {"book", "decide", "edit_clinic", "link", "transfer", "transfer_many"}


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


@pytest.mark.parametrize("name", sorted(RULES))
def test_a_link_reveals_only_that_and_where_the_person_is_followed_up(name, clinic, other_clinic):
    rule, person = RULES[name], {"national_id": resident_id(), "name": SECRETS["name"]}
    hidden = {"patient_id": "ZX90417", "phone": "10055501234", "specimen_id": "SP7731"}
    hidden |= {"pg1": "73.519", "remark": "lives at the mill", "screening_date": "2023-11-19"}
    theirs = screen(other_clinic, **person, **hidden)
    follow(theirs, ("decision", {"on": "2023-11-20", "refer": True}), note="a private note")
    ours = screen(clinic, **person)
    url = reverse(name, args=rule.args(SimpleNamespace(clinic=clinic, screening=ours)))
    staff = make_staff("nurse", clinic)
    for role in set(EVERYONE) - {"nurse", ADMINISTRATOR}:
        Membership.objects.create(staff=staff, clinic=clinic, role=role)
    client = Client()
    force_sign_in(client, staff)

    def visit(url):
        response = client.get(url) if rule.post is None else client.post(url, rule.post)
        return response.status_code, response.getvalue()

    _status, page = visit(url)
    for secret in (*hidden.values(), "a private note", "Nov. 19, 2023", "19 Nov 2023"):
        assert secret.encode() not in page
    reads = AuditEvent.objects.filter(user_id=staff.pk, patient_id=theirs.patient_id)
    told = ["view_linked"] if name in TELL_OF_A_LINK else []
    assert list(reads.values_list("action", flat=True)) == told
    if name not in LIST_ALL_CLINICS:
        assert (other_clinic.name.encode() in page) == bool(told)
    if url.startswith(own_page := reverse("screening", args=[ours.pk])):
        assert visit(url.replace(own_page, reverse("screening", args=[theirs.pk])))[0] in (403, 404)

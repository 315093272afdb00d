"""What middleware adds to a request, and the audit pages over three million events.

Run with `python -m benchmarks.accounts` on an empty database, which it fills.
"""

import os
import timeit
from collections.abc import Callable

import django
from django.core.management import call_command
from django.db import connection
from django.test import Client, RequestFactory

EVENTS = 3_000_000
CLINICS = 115
# The first clinic's events are many and all old, which tempts a planner to scan the rest.
FILL = f"""
    WITH RECURSIVE series(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM series WHERE n < {EVENTS})
    INSERT INTO audit_auditevent (at, action, user_id, clinic_id, patient_id)
    SELECT CURRENT_TIMESTAMP, CASE WHEN n % 11 = 0 THEN 'view' ELSE 'list' END, n % 7 + 1,
        CASE WHEN n < {EVENTS // 5} THEN 1 ELSE n % {CLINICS - 1} + 2 END, n % 50000
    FROM series
"""


def run() -> None:
    from django.core.handlers.wsgi import WSGIHandler

    from gcscreen.clinics.models import Clinic, Staff
    from gcscreen.demo.programme import populate

    call_command("migrate", verbosity=0)
    if Clinic.objects.exists():
        raise SystemExit("The database is not empty.")
    populate(200, CLINICS)
    with connection.cursor() as cursor:
        cursor.execute(FILL)
        cursor.execute("ANALYZE")
    client, site = Client(SERVER_NAME="localhost"), WSGIHandler()
    for place, clinic in {"one clinic": Clinic.objects.first(), "every clinic": None}.items():
        manager = Staff.objects.create_user(place)
        manager.memberships.create(role="manager", clinic=clinic)
        client.force_login(manager, "django.contrib.auth.backends.ModelBackend")
        factory = RequestFactory(SERVER_NAME="localhost")
        factory.cookies = client.cookies
        _time(f"all middleware, {place}", lambda f=factory: site.get_response(f.get("/session/")))
    for query in ("clinic=1", "clinic=2", "clinic=1&action=erase", "clinic=2&action=erase"):
        _time(f"/audit/?{query}", lambda query=query: client.get(f"/audit/?{query}"))
    _time("/audit/patients/1/", lambda: client.get("/audit/patients/1/"))


def _time(name: str, request: Callable) -> None:
    assert request().status_code == 200
    print(f"{name:34}{min(timeit.repeat(request, number=1, repeat=20)) * 1000:7.1f} ms")


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gcscreen.settings")
    django.setup()
    run()

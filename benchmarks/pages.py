"""Every page that a GET opens, and the searches and saves: python -m benchmarks.pages

It adds records to the database that GCSCREEN_DATA_DIR names, which the demo's `populate` filled.
"""

import json
import os
import resource
import secrets
from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import Any

import django

REPEATS = 9


def run() -> dict[str, float]:
    """The median milliseconds of each, through Django's whole request cycle."""
    from django.test import Client
    from django.urls import reverse

    from gcscreen.clinics.models import Clinic, Membership
    from gcscreen.screening.models import Screening
    from gcscreen.screening.worklists import WORKLISTS
    from tests.every_url import page_urls
    from tests.people import P, force_sign_in, make_staff

    staff = make_staff("administrator", None)
    Membership.objects.create(staff=staff, role="clinician")
    client = Client(headers={"Host": "localhost"})
    force_sign_in(client, staff)
    clinic = Clinic.objects.get(code="D001")
    screening = Screening.objects.filter(clinic=clinic, step="treatment").latest("date")
    urls = page_urls(screening)
    urls |= {f"worklist: {name}": reverse("worklist", args=[name]) for name in WORKLISTS}
    requests: dict[str, Callable[[], Any]] = {
        name: lambda url=url: client.get(url)
        for name, url in urls.items()
        if client.get(url).status_code == 200
    }
    patient = screening.patient
    for kind, query in {"ID": patient.code, "phone": patient.phone, "name": "Zhang"}.items():
        requests[f"search by {kind}"] = lambda query=query: client.post(
            "/search/", {"query": query}
        )
    requests["live score"] = lambda: client.post(reverse("preview"), P)

    def register() -> None:
        new = {name: secrets.token_hex(8) for name in ("patient_id", "name")}
        assert client.post(reverse("intake"), P | new | {"consent": "yes"}).status_code == 302

    times = {name: _median_ms(work) for name, work in (requests | {"save": register}).items()}
    return times | {"memory, MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024}


def _median_ms(work: Callable[[], Any]) -> float:
    times = []
    for _ in range(REPEATS):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    return round(1000 * median(times), 1)


if __name__ == "__main__":
    if "GCSCREEN_DATA_DIR" not in os.environ:
        raise SystemExit("This adds patients. Name a scratch database with GCSCREEN_DATA_DIR.")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gcscreen.settings")
    django.setup()
    print(json.dumps(run(), indent=2))

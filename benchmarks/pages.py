"""Every page that a GET opens, and the searches and saves. It adds patients to the site."""

import secrets

from django.test import Client
from django.urls import reverse

from benchmarks.dashboards import mid_month_dates
from benchmarks.sizes import Requests

BY_CLINIC = ("home", "register", "register_people", "tubes", "results_to_give", "lab_run")


def requests() -> Requests:
    from gcscreen.clinics.models import Clinic, Membership
    from gcscreen.screening.models import Screening
    from gcscreen.screening.queries.worklists import WORKLISTS
    from tests.every_url import page_urls
    from tests.people import P, force_sign_in, make_staff

    staff = make_staff("administrator", None)
    Membership.objects.create(staff=staff, role="clinician")
    client = Client(headers={"Host": "localhost"})
    force_sign_in(client, staff)
    clinic = Clinic.objects.get(code="D001")
    screening = Screening.objects.filter(clinic=clinic, step="treatment").latest("date")
    urls, dates = page_urls(screening), mid_month_dates()
    urls |= {f"worklist: {name}": reverse("worklist", args=[name]) for name in WORKLISTS}
    urls |= {
        f"{name}, mid-month": f"{url}?{dates}"
        for name, url in urls.items()
        if name.startswith("dashboard")
    }
    # The rest are for all 115 clinics at once, but most staff work at one.
    urls |= {
        f"{name}, one clinic": f"{url}?clinic={clinic.code}"
        for name, url in urls.items()
        if name in BY_CLINIC or name.startswith("worklist: ")
    }
    found: Requests = {
        name: lambda _, url=url: client.get(url)
        for name, url in urls.items()
        if client.get(url).status_code == 200
    }
    patient = screening.patient
    searches = {
        "ID": patient.code,
        "phone": patient.phone,
        "last digits": patient.phone[-4:],
        "birth date": str(patient.birth_date),
        "name": "Zhang",
        "given name": "Wei",
    }
    for kind, query in searches.items():
        found[f"search by {kind}"] = lambda _, query=query: client.post(
            "/search/", {"query": query}
        )

    def register(_turn: int) -> None:
        new = {name: secrets.token_hex(8) for name in ("patient_id", "name")}
        assert client.post(reverse("intake"), P | new | {"consent": "yes"}).status_code == 302

    return found | {"live score": lambda _: client.post(reverse("preview"), P), "save": register}

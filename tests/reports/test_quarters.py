"""The reports-only role, which must learn nothing about any one person."""

import csv
import io
import re
from datetime import UTC, date, datetime, timedelta
from itertools import pairwise, product

import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st

from gcscreen.api import keys
from gcscreen.clinics.models import Membership
from gcscreen.reports.domain import quarters
from gcscreen.screening.models import Screening
from tests.every_url import page_urls
from tests.people import P, screen
from tests.reports.cohort import store
from tests.reports.reading import signed_in

MEDIUM = P | {"g17": "9.0"}
HIGH = MEDIUM | {"pickled_food": "regular", "fried_food": "regular", "hp_igg": "90"}
NORMAL = {"finding": "normal_or_non_atrophic", "gastroscopy_date": "2026-04-02"}
CANCER = NORMAL | {"finding": "gastric_cancer", "cancer_stage": "early"}
# Each count is one short of rounding up, so that one more person would show in any live figure.
COHORT = [P] * 20 + [MEDIUM | NORMAL] * 20 + [HIGH | CANCER] * 4
FILTERS = ["", "clinic=A", "region=East", "to=2026-03-30", "from=2026-03-31", "sex=male"]


@pytest.fixture(autouse=True)
def set_today(monkeypatch):
    def set_today(day):
        noon = datetime.fromisoformat(f"{day}T04:00").replace(tzinfo=UTC)
        monkeypatch.setattr("django.utils.timezone.now", lambda: noon)

    set_today("2026-08-01")
    return set_today


def add(people, prefix="", clinic="A"):
    store([row | {"clinic": clinic, "patient_id": f"{prefix}{n}"} for n, row in enumerate(people)])


def rows(client):
    text = client.get("/dashboard/quarters.csv").content.decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(text)))


def key_for_reports(clinic):
    secret = keys.new_secret()
    keys.issue(clinic, "Health bureau", "reports", None, secret)
    return Client(headers={"Authorization": f"Bearer {secret}"})


def everything(reader, key, urls):
    """Every address, and those of reports under each filter, as the role and as its key."""

    def content(response):
        text = response.getvalue().decode()
        main = response.get("Location") or text.partition("<main")[2] or text
        return re.sub(
            r'<dialog.*?</dialog>|csrfmiddlewaretoken"\s+value="\w+"', "", main, flags=re.S
        )

    open_to_reader = [url for url in urls if reader.get(url).status_code < 400]
    assert "/dashboard/quarters/" in open_to_reader
    asked = [(reader, url) for url in open_to_reader if url not in ("/session/", "/account/app/")]
    asked += [(key, "/api/v1/report"), (key, "/api/v1/screenings")]
    return {
        (url, query): content(client.get(f"{url}?{query}"))
        for (client, url), query in product(asked, FILTERS)
        if not query or url.startswith(("/dashboard/", "/api/"))
    }


def test_nothing_that_the_role_can_fetch_changes_with_one_person(client, clinic, set_today):
    urls = [url for name, url in page_urls(screen(clinic)).items() if name != "openapi"]
    add(COHORT[Screening.objects.count() :])  # Some pages have needed a patient of their own.
    reader, key = signed_in(client, "reports"), key_for_reports(clinic)
    before = everything(reader, key, urls)
    assert '"screenings":40' in before["/api/v1/report", ""]

    screen(clinic, HIGH | CANCER, patient_id="entered late")
    screen(clinic, P | CANCER)  # A finding for someone who is in the table already.
    screen(clinic, HIGH, patient_id="this quarter", screening_date="2026-07-30")
    assert everything(reader, key, urls) == before

    table = rows(reader)
    set_today("2029-01-01")
    assert rows(signed_in(client, "reports")) == table


def test_a_table_holds_rounded_counts_and_no_rate_or_total(client, clinic, other_clinic):
    add([P] * 57 + [MEDIUM | NORMAL] * 35 + [HIGH | CANCER] * 7)
    add([HIGH | CANCER] * 19, clinic="B")
    assert rows(signed_in(client, "reports")) == [
        {
            **{"quarter": "2026-Q1", "clinic": "A", "clinic_name": "Riverside Clinic"},
            **{"screenings": "100", "low": "60", "medium": "40", "high": "10", "referred": "40"},
            **{"scoped": "40", "cancers": "10", "early_cancers": "", "fixed_on": "2026-08-01"},
        }
    ]
    assert "%" not in client.get("/dashboard/", follow=True).text.partition("<h1>")[2]


def test_a_quarter_waits_90_days_for_its_findings(client, clinic, set_today):
    add(COHORT)
    set_today(date(2026, 3, 31) + timedelta(90))
    assert rows(signed_in(client, "reports")) == []
    set_today(date(2026, 3, 31) + timedelta(91))
    assert len(rows(signed_in(client, "reports"))) == 1


def test_a_large_late_file_gives_a_new_table_but_not_within_90_days(client, clinic, set_today):
    add(COHORT)
    first = rows(signed_in(client, "reports"))
    add(COHORT, "late")
    assert rows(client) == first
    set_today("2026-11-01")
    assert [row["screenings"] for row in rows(signed_in(client, "reports"))] == ["90"]


def test_a_keys_dates_only_choose_among_whole_quarters(clinic):
    add(COHORT)
    key = key_for_reports(clinic)
    found = {
        query: len(key.get(f"/api/v1/report?{query}").json()["quarters"])
        for query in ("from=2026-01-01&to=2026-03-31", "to=2026-03-30", "from=2026-01-02")
    }
    assert list(found.values()) == [1, 0, 0]


def test_exact_figures_stop_at_the_clinics_whose_patients_one_may_see(sign_in, other_clinic):
    client = sign_in("nurse")
    Membership.objects.create(staff=client.staff, clinic=None, role="reports")
    add([P] * 2)
    add(COHORT, clinic="B")
    assert client.get("/dashboard/report.json").json()["screenings"] == 2
    for url in ("report.json", "patients/", "overview/tiers.csv"):
        assert client.get(f"/dashboard/{url}?clinic=B").status_code == 404
    assert [row["clinic"] for row in rows(client)] == ["B"]


@given(st.lists(st.integers(0, 60), min_size=4, max_size=4))
def test_a_shown_count_is_never_of_few_people_or_of_nearly_all(numbers):
    nested = ("early_cancers", "cancers", "scoped", "screenings")
    exact = dict.fromkeys(quarters.COLUMNS, 0) | dict(zip(nested, sorted(numbers), strict=True))
    shown = quarters.protect(exact)
    for part, whole in pairwise(nested):
        if shown[part] is not None:
            assert 5 <= exact[part] <= exact[whole] - 5
            assert shown[part] % 10 == 0 and abs(shown[part] - exact[part]) <= 5

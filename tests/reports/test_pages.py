from datetime import timedelta
from random import Random

import pytest

from gcscreen.reports.presenters.dashboards import PAGES
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.domain.entries import KINDS
from gcscreen.screening.services.changes import Change, Noted
from gcscreen.screening.services.submit import submit_one
from tests.people import SYSTEM, P, screen
from tests.reports.cohort import store
from tests.reports.reading import keyed, page_text, signed_in, table

pytestmark = pytest.mark.django_db
REFERRED = P | {"g17": "9.0"}
NORMAL = {"finding": "normal_or_non_atrophic", "gastroscopy_date": "2026-04-02"}


def follow(clinic, *events, base=REFERRED, **values):
    entries = tuple(Noted(KINDS[kind].checked(data)) for kind, data in events)
    submit_one(SYSTEM, Change(clinic.pk, base | values, entries=entries))


def report(client, **query):
    return client.get("/dashboard/report.json", query).json()


@pytest.mark.parametrize("values", [None, {}, {"age": "30", "birth_date": ""}, REFERRED | NORMAL])
def test_every_page_opens_with_next_to_nothing(sign_in, clinic, values):
    if values is not None:
        screen(clinic, **values)
    client = sign_in("clinician")
    for name in PAGES:
        is_empty = "No screenings to count" in page_text(client, name, source="local")
        assert is_empty == (values is None and name != "capacity")
    assert client.get("/dashboard/report/").status_code == 200
    assert client.get("/dashboard/returns/?region=Nowhere", follow=True).status_code == 200
    assert report(client, region="Nowhere")["screenings"] == 0


def test_a_later_gastroscopy_stays_with_the_month_of_its_screening(sign_in, clinic):
    screen(clinic, REFERRED | NORMAL)
    client = sign_in("clinician")
    assert (
        report(client, **{"from": "2026-03-01", "to": "2026-03-31"})["tiers"]["medium"]["scoped"]
        == 1
    )
    assert report(client, **{"from": "2026-04-01"})["screenings"] == 0


def test_uptake_waits_90_days_from_the_referral(sign_in, clinic):
    screened = (clinic.today() - timedelta(100)).isoformat()
    for days in (89, 90):
        decision = {"on": (clinic.today() - timedelta(days)).isoformat(), "refer": True}
        follow(clinic, ("decision", decision), patient_id=str(days), screening_date=screened)
    uptake = report(sign_in("clinician"))["indicators"]["uptake"]
    assert (uptake["numerator"], uptake["denominator"]) == (0, 1)


def test_pathology_is_overdue_after_14_days(sign_in, clinic):
    for days in (14, 15):
        on = (clinic.today() - timedelta(days)).isoformat()
        exam = {"on": on, "seen": [], "biopsies": ["antrum"]}
        follow(clinic, ("gastroscopy", exam), patient_id=str(days), screening_date=on)
    assert table(sign_in("clinician"), "quality", "quality")[0]["Overdue pathology"] == "1"


def test_a_refusal_stays_the_reason_for_loss_after_a_recall_is_set(sign_in, clinic):
    follow(
        clinic,
        ("decision", {"on": "2026-04-01", "refer": True}),
        ("referral", {"on": "2026-04-02", "status": "declined"}),
        ("plan", {"on": "2026-04-03", "action": "screening", "due": "2027-04-03"}),
    )
    losses = keyed(table(sign_in("clinician"), "overview", "losses"))
    assert losses["Declined by the patient"]["Screenings"] == "1"


def test_a_screening_entered_in_error_leaves_figures_and_lists(sign_in, clinic):
    screen(clinic, patient_id="kept")
    screen(clinic, REFERRED)
    follow(clinic, ("closure", {"on": "2026-04-01", "reason": "in_error"}))
    client = sign_in("clinician")
    assert (
        report(client)["screenings"]
        == report(client, to="2026-03-31", **{"from": "2026-03-30"})["screenings"]
        == 1
    )
    assert [row.code for row in client.get("/dashboard/patients/").context["rows"]] == ["kept"]
    assert counts_are_right()


def test_a_wrong_unit_and_an_excess_of_cancers_each_mark_their_clinic(client):
    random, rows = Random(1), []
    for code in "ABCDE":
        for number in range(150):
            # C reports gastrin-17 in pg/mL; a fifth of E's patients have cancer.
            g17 = 8 * 2 ** random.gauss(0, 1.3) * (2.1 if code == "C" else 1)
            finding = {"finding": "gastric_cancer"} if number < (30 if code == "E" else 5) else {}
            rows.append(
                P
                | NORMAL
                | finding
                | {"clinic": code, "patient_id": str(number), "g17": f"{g17:.2f}"}
            )
    store(rows)
    signed_in(client)
    assert "the kit at: Hospital C (×2" in page_text(client, "quality")
    assert page_text(client, "quality").count('class="tag') == 1
    assert "the kit at: Hospital C" in page_text(client, "quality", clinic="C")
    assert "worth a look: Hospital E." in page_text(client, "clinics")


def test_a_clinics_name_stays_text(sign_in, clinic):
    clinic.name = "=1+1<b>x</b>"
    clinic.save()
    screen(clinic, REFERRED | NORMAL)
    client = sign_in("clinician")
    text = page_text(client, "clinics")
    assert "<b>x" not in text + page_text(client, "overview") and "&lt;b&gt;x" in text
    assert table(client, "clinics", "cases")[0]["Clinic"] == "'=1+1<b>x</b>"


@pytest.mark.parametrize("query", ["from=2026-02-30", "sex=other", "from=2026-02-02&to=2026-02-01"])
def test_a_bad_filter_is_explained(sign_in, query):
    client = sign_in("clinician")
    for url in ("", "patients/", "report/", "report.json", "overview/tiers.csv"):
        response = client.get(f"/dashboard/{url}?{query}")
        assert response.status_code == 400 and "Check the filters" in response.text


def test_the_furthest_dates_are_no_trouble(sign_in, clinic):
    screen(clinic)
    assert "Month by month" in page_text(
        sign_in("clinician"), "overview", to="9999-12-31", **{"from": "1900-01-02"}
    )

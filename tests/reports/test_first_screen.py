"""The overview, the Clinics table and the lists that they open."""

from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gcscreen.clinics.models import Clinic, Target
from gcscreen.reports.domain.periods import previous
from gcscreen.reports.forms import presets
from tests.people import P, follow, screen
from tests.reports.cohort import store
from tests.reports.reading import attention, cells, parsed, signed_in, tiles, words

pytestmark = pytest.mark.django_db
REFERRED = P | {"g17": "9.0"}
NORMAL = {"finding": "normal_or_non_atrophic", "gastroscopy_date": "2026-04-02"}


def days(text):
    return tuple(map(date.fromisoformat, text.split()))


def referred(code, people, scoped=0):
    return [
        REFERRED | (NORMAL if number < scoped else {}) | {"clinic": code, "patient_id": str(number)}
        for number in range(people)
    ]


@pytest.mark.parametrize(
    ("asked", "before"),
    [
        ("2026-04-01 2026-06-30 2026-12-01", "2026-01-01 2026-03-31"),
        ("2026-03-01 2026-03-31 2026-03-30", "2026-02-01 2026-02-28"),
        ("2026-01-01 2026-12-31 2026-05-10", "2025-01-01 2025-05-10"),
        ("2026-01-01 2026-12-31 2026-02-28", "2025-01-01 2025-02-28"),
        ("2026-03-10 2026-03-19 2026-12-01", "2026-02-28 2026-03-09"),
        ("2026-03-10 2026-03-19 2026-03-01", ""),
    ],
)
def test_the_previous_period_is_as_long_as_this_one_has_run(asked, before):
    assert previous(*days(asked)) == (days(before) or None)


@given(st.dates(), st.dates(), st.dates())
def test_the_previous_period_ends_before_this_one(one, other, today):
    first, last = sorted((one, other))
    if before := previous(first, last, today):
        assert before[0] <= before[1] < first


def test_the_presets_cross_the_new_year():
    assert list(presets(date(2027, 2, 3)).values())[:3] == [
        days("2027-02-01 2027-02-28"), days("2026-10-01 2026-12-31"), days("2027-01-01 2027-12-31"),
    ]  # fmt: skip


def test_uptake_is_so_far_until_every_referral_has_had_90_days(client):
    store(referred("A", 20, scoped=5))
    signed_in(client)
    assert tiles(parsed(client, "/dashboard/"))["Uptake so far"][0] == "25.0%"
    assert tiles(parsed(client, "/dashboard/", to="2026-03-31"))["Uptake"][0] == "25.0%"
    clinic = Clinic.objects.get()
    follow(
        screen(clinic, patient_id="late"), ("decision", {"on": str(clinic.today()), "refer": True})
    )
    assert tiles(parsed(client, "/dashboard/", to="2026-03-31"))["Uptake so far"][0] == "23.8%"


def test_a_handful_has_counts_and_no_percentage(client):
    store(referred("A", 5, scoped=4))
    page = parsed(signed_in(client), "/dashboard/")
    assert tiles(page)["Uptake so far"][0] == "4 / 5"
    assert "%" not in words(page.find_class("first-screen")[0])
    assert not parsed(client, "/dashboard/cases/").xpath("//*[@data-figure]")


def test_waits_are_shown_once_someone_has_been_scoped(client):
    store(referred("A", 1, scoped=0))
    assert "Wait for gastroscopy" not in signed_in(client).get("/dashboard/").text
    store(referred("B", 1, scoped=1))
    assert "Wait for gastroscopy" in client.get("/dashboard/").text


def test_the_clinics_sort_under_their_total_and_a_list_leads_back(client):
    store([*referred("A", 2), *referred("B", 25, scoped=5), *referred("C", 20, scoped=10)])

    def order(sort):
        page = parsed(client, "/dashboard/clinics/", sort=sort, sex="male")
        return cells(page.get_element_by_id("clinics-cases"))

    signed_in(client)
    orders = {
        "": "ABC",
        "-name": "CBA",
        "-not_scoped": "BCA",
        "uptake": "BCA",
        "-uptake": "CBA",
        "x": "ABC",
    }
    for sort, codes in orders.items():
        assert list(order(sort)) == ["Total", *(f"Hospital {code}" for code in codes)]
    (url,) = order("uptake")["Hospital C"]["Referred, not scoped"].xpath("a/@href")
    listed = parsed(client, url + "&sort=-referred_on")
    assert words(listed.find(".//h1")) == "Referred, not scoped 10"
    back = listed.xpath("//a[normalize-space() = 'Back to the dashboard']/@href")
    assert back == ["/dashboard/clinics/?sort=uptake&sex=male"]
    elsewhere = parsed(client, "/dashboard/patients/", back="//example.org/")
    assert not elsewhere.xpath("//a[starts-with(@href, '//')]")


def test_many_clinics_with_no_region_show_those_who_lose_most(client):
    store([row for number in range(17) for row in referred(f"{number:02}", 1 + (number > 13))])
    page = parsed(signed_in(client), "/dashboard/")
    shown = list(cells(page.get_element_by_id("overview-places")))
    assert (len(shown), shown[:3]) == (14, ["Hospital 14", "Hospital 15", "Hospital 16"])
    assert "See all 17" in words(page)
    assert len(client.get("/dashboard/overview/places.csv").text.splitlines()) == 1 + 17


def test_lists_show_the_phone_and_the_wait_or_the_finding_and_the_stage(sign_in, clinic):
    day = clinic.today() - timedelta(33)
    screen(clinic, REFERRED, phone="10012345678", screening_date=str(day))
    cancer = {"finding": "gastric_cancer", "cancer_stage": "early", "patient_id": "2"}
    screen(clinic, REFERRED | NORMAL | cancer)
    client = sign_in("clinician")

    def only_row(**query):
        (row,) = cells(parsed(client, "/dashboard/patients/", **query).find(".//main")).values()
        return {label: words(cell) for label, cell in row.items()}

    waiting = only_row(referred="yes", outcome="not_scoped")
    assert (waiting["Phone"], waiting["Days since referral"]) == ("10012345678", "33")
    assert only_row(outcome="cancer")["Finding"] == "Gastric cancerEarly"


def test_an_empty_period_still_shows_its_target_and_who_is_waiting(sign_in, clinic):
    screen(clinic, symptoms="melaena")
    screen(clinic, patient_id="2", specimen_id="S2", pg1="", pg2="", g17="", hp_igg="")
    Target.objects.create(clinic=clinic, year=2025, screenings=3650)
    client = sign_in("clinician")
    page = parsed(client, "/dashboard/", **{"from": "2025-06-01", "to": "2025-06-10"})
    assert tiles(page)["Screenings"][1]["Against target, pro rata"] == "0%"
    assert "0 / 100" in words(page)
    shown = attention(page)
    assert list(shown) == ["Urgent and waiting", "Overdue tubes", "Clinics falling behind"]
    assert [tube.number for tube in client.get(shown["Overdue tubes"][1]).context["rows"]] == ["S2"]
    for _number, url in shown.values():
        assert client.get(url).status_code == 200


def test_a_download_is_named_after_its_period_and_filters(sign_in, clinic):
    screen(clinic)
    client, query = sign_in("clinician"), {"from": "2026-01-01", "to": "2026-03-31", "sex": "male"}
    named = client.get("/dashboard/clinics/cases.csv", query)["Content-Disposition"]
    assert named.endswith('"clinics-cases_from-2026-01-01_to-2026-03-31_sex-male.csv"')
    assert "report_all-dates.json" in client.get("/dashboard/report.json")["Content-Disposition"]
    listed = client.get("/dashboard/patients/", query | {"as": "xlsx"})
    assert "to-2026-03-31 sex-male.xlsx" in listed["Content-Disposition"]


def test_research_has_one_menu_entry_that_stays_lit(sign_in):
    client = sign_in("administrator")
    for url in ("/dashboard/validation/", "/dashboard/factors/", "/models/", "/models/fits/"):
        lit = parsed(client, url).xpath("//nav[@aria-label='Main']//a[@aria-current]")
        assert list(map(words, lit)) == ["Research"]

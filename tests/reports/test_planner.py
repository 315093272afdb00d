"""The capacity planner. Expected values follow from the paper's Table 4."""

from datetime import time, timedelta

import pytest

from gcscreen.appointments.models import Closure, Session
from gcscreen.clinics.models import Clinic
from tests.appointments.diaries import open_diary
from tests.people import P, screen
from tests.reports.reading import links, page_text, parsed, table, tiles, words

pytestmark = pytest.mark.django_db
URL = "/dashboard/capacity/"


def answer(page):
    return words(page.find_class("answer")[0][0])


def field(page, name):
    return page.get_element_by_id(f"id_{name}").get("value")


@pytest.mark.parametrize("people", ["10000", "10,000", " 10 000", "１０，０００"])
def test_the_sentence_the_tiles_and_the_row_agree(sign_in, people):
    page = parsed(sign_in("clinician"), URL, slots=40, people=people)
    assert answer(page) == (
        "With 40 a week, scope from 14: about 141 cancers found and 130 missed a year."
    )
    assert [number for number, _lines in tiles(page).values()] == ["14", "35.4", "141", "130"]
    assert [words(row[0]) for row in page.find_class("heading")] == ["14"]


def test_other_gastroscopies_take_slots(sign_in):
    client = sign_in("clinician")
    assert "scope from 15" in answer(parsed(client, URL, slots=40, people=10000, others=5))
    assert answer(parsed(client, URL, slots=4, others=5)) == "With 4 a week, no cut-off fits."


@pytest.mark.parametrize("people", ["0", "many", "1e400", "nan", "", "10,00", "1,5"])
def test_a_bad_number_is_explained(sign_in, people):
    page = parsed(sign_in("clinician"), URL, people=people)
    assert page.find_class("has-error") and not page.find_class("answer")


def test_it_starts_from_the_sites_own_work_and_its_diary(sign_in, clinic):
    start = (clinic.today() - timedelta(60)).replace(day=1)
    scoped = P | {
        "screening_date": str(start),
        "gastroscopy_date": str(start),
        "finding": "gastric_ulcer",
    }
    screen(clinic, scoped, g17="9")
    for number in range(9):
        screen(clinic, scoped, patient_id=f"U{number}", symptoms="melaena")
    years, client = ((clinic.today() - start).days + 1) / 365, sign_in("clinician")
    page = parsed(client, URL)
    assert int(field(page, "people")) == round(10 / years)
    assert float(field(page, "others")) == round(9 / years / 52, 1)
    assert field(page, "slots") == "1"
    open_diary(clinic)
    assert field(parsed(client, URL), "slots") == "21"


def test_the_wait_is_for_the_next_place_that_is_not_kept_or_closed(sign_in, clinic, monkeypatch):
    screen(clinic)
    client = sign_in("clinician")
    assert "Days to wait" not in page_text(client, "works")
    Clinic.objects.update(keeps_diary=True)
    hours = {"unit": clinic, "start": time(8), "end": time(9), "minutes": 30}
    kept, closed = (clinic.today() + timedelta(days) for days in (1, 3))
    Session.objects.create(weekday=kept.weekday(), urgent_places=2, **hours)
    Session.objects.create(weekday=closed.weekday(), **hours)
    Closure.objects.create(unit=clinic, first=closed, last=closed)
    (wait,) = table(client, "works", "waits")
    assert (wait["Places a week"], wait["Days to wait"]) == ("4", "10")
    Closure.objects.update(last=closed + timedelta(365))
    assert table(client, "works", "waits")[0]["Next free place"] == "None in 26 weeks"
    monkeypatch.setattr("gcscreen.reports.presenters.dashboards.what_works.ROWS_ON_A_SCREEN", 0)
    page = page_text(client, "works")
    ((url, _words),) = links(page, "waits=")
    assert "None in 26" not in page and "None in 26" in client.get(url).text


def test_only_filters_that_do_something_are_shown(sign_in):
    def names(**query):
        return parsed(client, URL, **query).xpath("//form[contains(@class, 'filters')]//label/@for")

    client = sign_in("clinician")
    assert names() == []
    assert {"filter-from", "filter-sex"} <= set(names(source="local"))

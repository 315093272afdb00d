"""Sorting, filters, pages, print and the spreadsheet."""

import io
from datetime import UTC, date, datetime

import openpyxl
import pytest
from django.urls import reverse

from gcscreen.audit.models import Action, AuditEvent
from gcscreen.clinics.models import Clinic, Membership
from gcscreen.lists import filters, pages
from gcscreen.lists.columns import Cell
from gcscreen.screening.presenters.rows import screening_rows
from tests.people import follow, screen

TO_BOOK = reverse("worklist", args=["to_book"])
HOSTILE = '=HYPERLINK("x")<b>'


def referred(clinic, code, on="2026-04-01", unit=None, **values):
    screening = screen(clinic, patient_id=code, **{"g17": "9"} | values)
    follow(screening, ("decision", {"on": on, "refer": True, "unit": unit and unit.pk}))
    return screening


def codes(client, url=TO_BOOK, **query):
    return [row.code for row in client.get(url, query).context["rows"]]


def sheet(client, **query):
    response = client.get(TO_BOOK, {"as": "xlsx"} | query)
    titles, *rows = openpyxl.load_workbook(io.BytesIO(response.getvalue())).active.rows
    return [{title.value: cell for title, cell in zip(titles, row, strict=True)} for row in rows]


@pytest.fixture
def three(clinic, other_clinic):
    referred(clinic, "007", "2026-04-03", name=HOSTILE, locality="Hill", phone="138 0000 0001")
    referred(clinic, "old", "2026-04-02", name="Bai", locality="Hill 2", birth_date="1950-01-01")
    referred(other_clinic, "in", "2026-03-02", clinic, name="An", screening_date="2026-03-01")
    referred(other_clinic, "not ours")


def test_a_list_its_print_and_its_spreadsheet_hold_the_same_people(three, sign_in):
    manager = sign_in("manager")
    for query, expected in [
        ({}, ["old", "in", "007"]),
        ({"sort": "since"}, ["007", "old", "in"]),
        ({"sort": "-since"}, ["in", "old", "007"]),
        ({"sort": "patient__name_key"}, ["in", "old", "007"]),
        ({"sort": "patient__national_id"}, ["old", "in", "007"]),
        ({"locality": "Hill"}, ["007"]),
        ({"tier": "medium", "to": "2026-03-01"}, ["in"]),
        ({"from": "2026-03-02", "unit": "A"}, ["old", "007"]),
        ({"unit": "B"}, []),
    ]:
        assert codes(manager, **query) == codes(manager, **query, **{"as": "print"}) == expected
        assert [row["Patient ID"].value for row in sheet(manager, **query)] == expected


@pytest.mark.parametrize("has_register", [False, True])
def test_a_long_list_offers_localities_only_where_they_are_used(
    clinic, sign_in, monkeypatch, has_register
):
    monkeypatch.setattr(filters, "SAMPLED_ROWS", 1)
    Clinic.objects.update(has_register=has_register)
    referred(clinic, "1")
    boxes = sign_in("nurse").get(TO_BOOK).context["boxes"]
    assert ("locality" in [box["name"] for box in boxes]) == has_register


def test_a_page_is_cut_to_size_and_its_print_is_not(three, sign_in, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_SIZES", (1, 2))
    monkeypatch.setattr(pages, "MOST_DOWNLOADED", 2)
    manager = sign_in("manager")
    assert codes(manager, size=2, page=2) == ["007"]
    assert len(codes(manager, size=2, page=2, **{"as": "print"})) == 3
    assert "at most 2 rows" in manager.get(TO_BOOK, {"as": "xlsx"}).text


def test_what_users_typed_stays_text(three, sign_in, settings):
    manager = sign_in("manager")
    page = manager.get(TO_BOOK).text
    assert "<b>" not in page and 'href="tel:13800000001"' in page
    manager.cookies[settings.LANGUAGE_COOKIE_NAME] = "zh-hans"
    (row,) = sheet(manager, locality="Hill")
    assert (row["姓名"].value, row["姓名"].data_type) == (HOSTILE, "s")
    assert (row["风险分层"].value, row["年龄"].value) == ("中危", 55)


def test_a_spreadsheet_is_audited_and_has_names_only_for_those_who_may_export_them(
    three, sign_in, other_clinic
):
    assert sign_in("nurse").get(TO_BOOK, {"as": "xlsx"}).status_code == 403
    rows = sheet(sign_in("clinician"))
    assert not rows[0].keys() & {"Name", "Patient ID", "Phone", "Locality"}
    assert AuditEvent.objects.filter(action=Action.EXPORT).count() == len(rows) == 3
    manager = sign_in("manager")
    Membership.objects.create(staff=manager.staff, clinic=other_clinic, role="nurse")
    assert manager.get(TO_BOOK, {"as": "xlsx"}).status_code == 403
    assert len(sheet(manager, clinic="A")) == 3
    assert AuditEvent.objects.filter(action=Action.EXPORT_IDENTIFIED).count() == 3


def test_a_filter_that_cannot_be_read_says_so_and_shows_nobody(three, sign_in):
    nurse = sign_in("nurse")
    for query in ({"from": "soon"}, {"tier": "grave"}, {"unit": "Z"}):
        response = nurse.get(TO_BOOK, query)
        assert response.status_code == 400 and "Bai" not in response.text
        assert "Clear filters" in response.text
    assert nurse.get(TO_BOOK, {"clinic": "B"}).status_code == 404
    assert codes(nurse, locality="Hill\0", size="9" * 30, page="x") == ["007"]


def test_several_clinics_are_listed_together_each_with_its_own_role(sign_in, clinic, other_clinic):
    screen(clinic, patient_id="here", symptoms="melaena", phone="13800000001")
    screen(other_clinic, patient_id="there", symptoms="melaena", phone="13900000002")
    nurse, urgent = sign_in("nurse"), reverse("worklist", args=["urgent"])
    Membership.objects.create(staff=nurse.staff, clinic=other_clinic, role="lab")
    assert codes(nurse, urgent) == ["here", "there"]
    assert codes(nurse, urgent, clinic="B") == ["there"]
    page = nurse.get(urgent)
    assert [bool(line.buttons) for line in page.context["table"].lines] == [True, False]
    assert "13800000001" in page.text and "13900000002" not in page.text
    assert nurse.get("/").context["urgent"]["size"] == 2
    assert nurse.get("/", {"clinic": "A"}).context["urgent"]["size"] == 1


def test_each_clinic_has_its_own_today(sign_in, clinic, other_clinic, monkeypatch):
    Clinic.objects.filter(pk=other_clinic.pk).update(time_zone="America/Los_Angeles")
    booking = {"on": "2026-04-01", "status": "booked", "appointment": "2026-06-01"}
    for each in (clinic, other_clinic):
        follow(referred(each, each.code), ("referral", booking))
    monkeypatch.setattr("django.utils.timezone.now", lambda: datetime(2026, 6, 1, 20, tzinfo=UTC))
    nurse = sign_in("nurse", None)
    assert codes(nurse, reverse("worklist", args=["missed"])) == ["A"]
    assert codes(nurse, reverse("worklist", args=["booked"])) == ["B"]


def test_each_count_on_home_is_the_size_of_the_list_that_it_opens(three, sign_in, other_clinic):
    screen(other_clinic, patient_id="plain", g17="9")
    screen(other_clinic, patient_id="look")
    client = sign_in("nurse")
    Membership.objects.create(staff=client.staff, clinic=other_clinic, role="clinician")
    for query, sizes in (({}, [1, 1, 4]), ({"clinic": "A"}, [3])):
        tasks = [task for _, some in client.get("/", query).context["stages"] for task in some]
        assert [task.size for task in tasks] == sizes
        assert [client.get(task.url).context["page"].paginator.count for task in tasks] == sizes


@pytest.mark.parametrize(
    ("typed", "link"),
    [
        ("+86 138-0000-0001", "tel:+8613800000001"),
        ("13800000001 / 13900000002 (son)", "tel:13800000001"),
        ("13800000001 13900000002", "tel:13800000001"),
        ("(0571) 8888 1234", "tel:057188881234"),
        ("ask the village doctor", ""),
    ],
)
def test_a_tap_dials_one_number(typed, link):
    assert Cell.phone(typed).url == link


def test_a_cell_in_a_spreadsheet_keeps_its_notes():
    cell = Cell("No answer", notes=[date(2026, 4, 1), None, Cell("Changed", tag="medium")])
    assert cell.text == "No answer; 1 Apr 2026; Changed"


def test_an_urgent_patients_wait_does_not_start_again_at_the_referral(clinic):
    screening = screen(clinic, symptoms="melaena")
    follow(screening, ("decision", {"on": str(clinic.today()), "refer": True}))
    (row,) = screening_rows([screening.pk])
    assert (row.step.name, row.days_waiting) == ("to_book", (clinic.today() - screening.date).days)

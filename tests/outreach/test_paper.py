"""Paper forms: printed from the register, and typed back in a grid."""

from datetime import date, timedelta

import pytest
from django.urls import reverse

from gcscreen.audit.models import AuditEvent
from gcscreen.clinics.models import Clinic
from gcscreen.outreach.domain.digits import digits_of
from gcscreen.outreach.queries import paper_questions
from gcscreen.register.services import standings
from gcscreen.screening.models import Screening, WaitingRow
from scoring.fields import FIELDS, names_in
from tests.people import SYSTEM, record_of, resident_id
from tests.register.lists import enrol

DAY = str(date.today() - timedelta(days=2))
ROW = dict.fromkeys(("symptoms", "exclusions", "acid_suppressant", "fried_food", "smoking"), "0")
ROW |= dict.fromkeys(("consent", "pickled_food", "family_history", "fasting"), "1")
ROW |= {"precancerous_condition": "-", "g17_delayed": "0"}


def villager(clinic, name, **details):
    usual = {"sex": "male", "birth_date": "1970-06-15", "locality": "East Village"}
    return enrol(clinic, name=name, **usual | details)


def type_in(client, *rows, day=DAY):
    cells = {f"{n}-{name}": text for n, row in enumerate(rows) for name, text in row.items()}
    return client.post(reverse("paper_grid"), cells | {"screening_date": day}, follow=True)


def left_in(response):
    return {row["number"].value(): [*row.errors] for row in response.context["rows"] if row.errors}


def test_a_locality_gets_a_form_for_each_person_who_is_awaited(sign_in, clinic, other_clinic):
    wanted = villager(clinic, "Zhang Wei", national_id=resident_id())
    chinese = villager(clinic, "Wang Gang", language="zh-hans")
    standings.mark(SYSTEM, villager(clinic, "Li Declined"), "declined")
    villager(clinic, "Li Elsewhere", locality="West Village")
    villager(other_clinic, "Li Other Clinic")
    nurse = sign_in("nurse")
    page = nurse.get(reverse("print_paper_forms"), {"locality": "East Village"}).text
    assert (page.count("<article"), page.count("Pickled food"), page.count("腌")) == (2, 1, 1)
    assert f'aria-label="{wanted.number}"' in page
    assert "Li " not in page and wanted.national_id not in page
    printed = AuditEvent.objects.filter(action="print").values_list("patient_id", flat=True)
    assert set(printed) == {wanted.pk, chinese.pk}
    assert nurse.get(reverse("print_paper_forms"), {"clinic": "B"}).status_code == 404


def test_forms_ask_only_what_the_clinic_uses(sign_in, clinic):
    manager = sign_in("manager")
    manager.post(reverse("paper_questions", args=[clinic.pk]), {"names": ["height", "alcohol"]})
    Clinic.objects.update(rule="abc")
    clinic.refresh_from_db()
    asked = ["consent", "symptoms", "exclusions", "acid_suppressant", "alcohol", "height"]
    assert [each.name for each in paper_questions(clinic)] == [*asked, "specimen_id"]
    for name in ("blank_questionnaire", "paper_grid"):
        page = manager.get(reverse(name)).text
        assert "Height (cm)" in page and "Smoking" not in page


def test_every_answer_has_one_digit():
    for name in names_in("safety", "diet", "lifestyle"):
        assert all(len(digit) == 1 for digit in digits_of(FIELDS[name].kind))


def test_a_row_is_stored_for_its_person_once(sign_in, clinic):
    person, nurse = villager(clinic, "Zhang Wei"), sign_in("nurse")
    row = ROW | {"number": person.number.lower(), "symptoms": "３4", "specimen_id": "T1"}
    for _click in range(2):
        page = type_in(nurse, row | {"phone": "139"}).text
        assert "Forms saved: 1." in page and "Forms with an alarm symptom: 1." in page
    patient = record_of(Screening.objects.get(date=DAY, recommendation="urgent"))
    inputs = patient.screenings[0].inputs
    assert (inputs["symptoms"], inputs["pickled_food"]) == ("dysphagia|melaena", "regular")
    assert (inputs["family_history"], inputs["smoking"]) == ("yes", "no")
    assert "precancerous_condition" not in inputs
    assert (patient.details["locality"], patient.details["phone"]) == ("East Village", "139")
    person.refresh_from_db()
    assert (person.standing, WaitingRow.objects.count()) == ("screened", 0)


@pytest.mark.parametrize(
    ("field", "typed"),
    [
        ("symptoms", ""),
        ("symptoms", "03"),
        ("fried_food", "2"),
        ("fried_food", "01"),
        ("consent", "0"),
        ("consent", "-"),
        ("number", "GR000000000"),
        ("specimen_id", "T1"),
        ("specimen_id", "GS1234567890"),
        ("specimen_id", "GR000000195"),
    ],
)
def test_a_refused_row_comes_back_and_the_others_are_stored(sign_in, clinic, field, typed):
    rows = [ROW | {"number": villager(clinic, name).number} for name in ("An", "Bai", "Cao")]
    rows[0]["specimen_id"], rows[1][field] = "T1", typed
    response = type_in(sign_in("nurse"), *rows)
    assert left_in(response) == {rows[1]["number"]: [field]}
    assert sorted(Screening.objects.values_list("patient__name", flat=True)) == ["An", "Cao"]
    back = response.context["rows"][0]
    assert {name: back[name].value() for name in rows[1]} == rows[1]


def test_a_form_that_the_grid_cannot_settle_waits_for_a_person(sign_in, clinic):
    ageless = ROW | {"number": villager(clinic, "An", birth_date=None).number, "symptoms": "4"}
    twice = ROW | {"number": villager(clinic, "Bai").number}
    nurse = sign_in("nurse")
    for _click in range(2):
        page = type_in(nurse, ageless, twice, twice | {"smoking": "1"}).text
        assert "under Unmatched results: 2." in page
    held = WaitingRow.objects.filter(is_repeat=False).order_by("id")
    assert [(row.field, row.is_urgent) for row in held] == [("birth_date", True), ("", False)]


@pytest.mark.parametrize("day", ["", "2999-01-01", "31/31"])
def test_nothing_is_stored_or_lost_without_the_day_of_the_visits(sign_in, clinic, day):
    number = villager(clinic, "An").number
    response = type_in(sign_in("nurse"), ROW | {"number": number}, day=day)
    assert response.context["day"].errors and f'value="{number}"' in response.text
    assert not Screening.objects.exists()

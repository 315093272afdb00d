import pytest
from django.urls import reverse

from tests.people import screen


@pytest.fixture
def find(sign_in, clinic, other_clinic):
    nurse = sign_in("nurse")
    screen(clinic, patient_id="A01", name="张伟", phone="+86 138 0000 0001", specimen_id="S1")
    screen(clinic, patient_id="A02", name="Zhang Wei")
    screen(clinic, patient_id="A03", name="章薇")
    screen(clinic, patient_id="A04", name="Anna Müller")
    screen(clinic, patient_id="A05", name="曾敏")
    screen(clinic, patient_id="A06", name="呂長江", birth_date="1961-02-03")
    screen(clinic, patient_id="A07", name="Chang Jiang Wang", birth_date="1961-02-03")
    screen(clinic, patient_id="A08", name="尉迟乐")
    woman = {"sex": "female", "birth_date": "1949-12-31"}
    screen(clinic, patient_id="A09", name="李娜", national_id="11010519491231002X", **woman)
    screen(other_clinic, patient_id="B01", name="张伟", phone="13800000001", specimen_id="S1")

    def find(query):
        context = nurse.post(reverse("search"), {"query": query}, follow=True).context
        if "patient" in context:
            return {context["patient"].details["patient_id"]}
        return {row.code for row in context["rows"]}

    return find


def test_a_patient_is_found_by_any_usual_spelling_and_only_at_your_clinics(find):
    expected = {
        "a01": {"A01"},
        "Ａ０１": {"A01"},
        "S1": {"A01"},
        "138-0000-0001": {"A01"},
        "张伟": {"A01", "A02"},
        "张": {"A01"},
        "wei zhang": {"A01", "A02", "A03"},
        "muller anna": {"A04"},
        "Müller": {"A04"},
        "zeng min": {"A05"},
        "張偉": {"A01", "A02"},
        "伟": {"A01"},
        "吕长江": {"A06"},
        "王长江": {"A07"},
        "长江": {"A06"},
        "changjiang": {"A06", "A07"},
        "wang changjiang": {"A07"},
        **{f"{family} Changjiang": {"A06"} for family in ("Lv", "Lü", "LYU", "Lu")},
        **{name: {"A08"} for name in ("yuchi", "Le Yuchi", "Yuchi Yue", "Yue Yuchi", "乐")},
        **{day: {"A06", "A07"} for day in ("1961-02-03", "19610203", "1961年2月3日")},
        "0001": {"A01"},
        "002x": {"A09"},
        "110105491231002": {"A09"},
        "001": set(),
        "1961-02-30": set(),
        "B01": set(),
        "%": set(),
        "": set(),
    }
    assert {query: find(query) for query in expected} == expected

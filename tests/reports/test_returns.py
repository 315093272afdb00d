"""Activity by its own dates, and the return."""

import io

import openpyxl
import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from gcscreen.clinics.models import Clinic, Region, Target
from gcscreen.reports.models import SubmittedReturn
from tests.people import follow, screen
from tests.reports.reading import parsed, sheets, words

SPRING = {"from": "2026-04-01", "to": "2026-06-30"}
SEEN = {"seen": ["normal_or_non_atrophic"], "biopsies": []}


def written(tmp_path, first, last):
    call_command("write_return", tmp_path / "r.xlsx", "--from", first, "--to", last)
    return sheets((tmp_path / "r.xlsx").read_bytes())


def found(clinic, code, on, finding, **more):
    return screen(clinic, patient_id=code, name=code, gastroscopy_date=on, finding=finding, **more)


@pytest.fixture
def county(clinic, other_clinic):
    """All were screened on 31 March, but for one in April."""
    Region.objects.update(parent=Region.objects.create(name="County"))
    Region.objects.filter(name="County").update(parent=None)
    Target.objects.create(
        clinic=clinic, year=2026, screenings=10, gastroscopies=20, early_diagnosis_rate=55
    )
    early = found(clinic, "early", "2026-04-01", "gastric_cancer", cancer_stage="early")
    follow(early, ("treatment", {"on": "2026-07-02", "treatment": "surgery"}))
    found(clinic, "late", "2026-06-30", "gastric_cancer", cancer_stage="advanced")
    found(clinic, "next quarter", "2026-07-01", "gastric_cancer")
    found(other_clinic, "high grade", "2026-05-05", "high_grade_neoplasia")
    twice = screen(clinic, patient_id="twice", name="twice", screening_date="2026-04-02")
    follow(twice, ("gastroscopy", SEEN | {"on": "2026-04-10", "biopsies": ["antrum"]}))
    follow(twice, ("gastroscopy", SEEN | {"on": "2026-05-10", "biopsies": ["antrum"]}))
    mistake = found(clinic, "mistake", "2026-05-05", "gastric_cancer")
    follow(mistake, ("closure", {"on": "2026-05-06", "reason": "in_error"}))


def test_each_thing_counts_on_its_own_day(county, tmp_path):
    period, year = written(tmp_path, *SPRING.values()).values()
    assert list(period) == [
        "Riverside Clinic", "Total for East", "Hillside Clinic", "Total for West",
        "Total for County", "Total",
    ]  # fmt: skip
    assert period["Total for County"] == {
        "Clinic": "Total for County", "Code": "", "Region": "County", "Screenings": 1,
        "Gastroscopies done": 5, "People scoped": 4, "With an endoscopy report": 2,
        "People biopsied": 1, "High grade confirmed": 1, "Cancers confirmed": 2,
        "Early cancers confirmed": 1, "Treated since": 1, "Treatments started": 0,
        "Detection rate, by date done": 3 / 4,
        "Early diagnosis rate, by date done": pytest.approx(2 / 3),
        "Biopsy rate": 1 / 4, "Treatment rate": pytest.approx(1 / 3),
    }  # fmt: skip
    shown = ("Screenings", "Task completion: screening", "Task completion: gastroscopy")
    assert [year["Total"][name] for name in shown] == [5, 4 / 10, 4 / 20]
    assert [year["Hillside Clinic"][name] for name in shown] == [1, None, None]
    assert year["Riverside Clinic"]["Early diagnosis target"] == 0.55
    summer = written(tmp_path, "2026-07-01", "2026-09-30")["Period"]["Total"]
    assert (summer["Treatments started"], summer["Cancers confirmed"]) == (1, 1)


def test_part_of_a_region_has_no_total_under_the_regions_name(county, sign_in, clinic):
    Clinic.objects.create(code="C", name="Third", region=clinic.region)
    sent = sign_in("clinician", None).get(reverse("return_workbook"), SPRING | {"region": "East"})
    assert list(sheets(sent.content)["Period"]) == [clinic.name, "Third", "Total for East", "Total"]


def test_the_report_has_the_same_activity_and_follows_filters(county, sign_in):
    client = sign_in("clinician", None)
    activity = client.get(reverse("dashboard_json"), SPRING).json()["activity"]
    assert activity == {"screenings": 1, "gastroscopies": 5, "cancers": 2}
    women = client.get(reverse("dashboard_json"), {"sex": "female"}).json()["activity"]
    assert not any(women.values())


def test_a_change_of_rule_in_the_quarter_is_said_and_its_tiers_stay_apart(sign_in, clinic):
    client = sign_in("administrator")
    screen(clinic, patient_id="before", name="before", screening_date="2026-04-02")
    client.post(reverse("choose_rule", args=[clinic.pk], query={"rule": "li"}))
    clinic.refresh_from_db()
    screen(clinic, patient_id="after", name="after", screening_date="2026-06-02")
    said = "Riverside Clinic used more than one rule on these dates: Cai 2019 (1), Li's scale (1)."
    assert said in words(parsed(client, reverse("returns"), **SPRING))
    period = sheets(client.get(reverse("return_workbook"), SPRING).content)["Period"]
    assert period["Riverside Clinic"]["Screenings"] == 2 and list(period)[-1].startswith(said)
    # The same answers score 11 by Cai's rule, and 12 by Li's scale.
    bars = parsed(client, reverse("dashboard"), **SPRING).find_class("tier-bar")
    assert [words(bar[-1]) for bar in bars] == ["Cai 2019 Low risk 1", "Li's scale Medium risk 1"]
    april = parsed(client, reverse("returns"), **SPRING | {"to": "2026-04-30"})
    assert "more than one rule" not in words(april)


def test_a_submitted_return_stays_as_it_was_and_shows_what_has_changed(county, sign_in, clinic):
    client, url = sign_in("manager"), reverse("submit_return", query=SPRING)
    page = client.post(url).url
    assert client.post(url, {"csrfmiddlewaretoken": "of a page opened again"}).url == page
    kept = SubmittedReturn.objects.get()
    assert "Nothing has changed" in client.get(page).text
    before = client.get(reverse("submitted_workbook", args=[kept.pk])).content
    found(clinic, "late news", "2026-06-01", "high_grade_neoplasia")
    changes = client.get(page).context["differences"]
    assert {(str(each.figure), *each[3:]) for each in changes if each.span == "Period"} == {
        ("Gastroscopies done", 4, 5), ("People scoped", 3, 4), ("High grade confirmed", 0, 1),
    }  # fmt: skip
    assert client.get(reverse("submitted_workbook", args=[kept.pk])).content == before
    assert list(sheets(before)["Period"]) == ["Riverside Clinic"]


def test_a_return_with_another_clinic_in_it_is_hidden(county, sign_in):
    page = sign_in("administrator").post(reverse("submit_return", query=SPRING)).url
    assert sign_in("manager").get(page).status_code == 404


def test_the_download_is_in_the_users_language_and_a_name_stays_text(county, sign_in, clinic):
    Clinic.objects.filter(pk=clinic.pk).update(name="=1+1")
    sent = sign_in("clinician").get(
        reverse("return_workbook"), SPRING, HTTP_ACCEPT_LANGUAGE="zh-hans"
    )
    assert "2026-04-01_2026-06-30" in sent["Content-Disposition"]
    book = openpyxl.load_workbook(io.BytesIO(sent.content))
    assert book.worksheets[0]["A3"].data_type == "s"
    assert any("检出率" in cell.value for cell in book.worksheets[0][2])


@pytest.mark.parametrize(
    ("name", "first", "message"),
    [
        ("r.csv", "2026-01-01", "xlsx"),
        ("r.xlsx", "2026-12-01", "after"),
        ("r.xlsx", "", "first and a last"),
        ("nowhere/r.xlsx", "2026-01-01", "nowhere"),
    ],
)
def test_a_bad_command_says_why(db, tmp_path, name, first, message):
    with pytest.raises(CommandError, match=message):
        call_command("write_return", tmp_path / name, "--from", first, "--to", "2026-03-31")

"""Dashboards never add two rules' tiers together, or set Cai's study beside another rule."""

import re

import pytest

from gcscreen.clinics.models import Clinic
from gcscreen.reports.presenters.dashboards import PAGES
from tests.people import screen
from tests.reports.reading import keyed, links, page_text, signed_in, table

CANCER = {"finding": "gastric_cancer", "gastroscopy_date": "2026-04-20"}
CLEAR = CANCER | {"finding": "normal_or_non_atrophic"}
# Rule: its patients' differences from P, who scores 11 by Cai, 12 by Li, and is in group A.
PATIENTS = {
    "cai": [{}, {"g17": "9"} | CANCER, {"g17": "9"} | CLEAR],
    "li": [{"g17": "1"} | CLEAR, CANCER, CANCER, CLEAR, {"symptoms": "melaena"}],
    "abc": [CLEAR, {"pg1": "20", "hp_igg": "50"} | CANCER] * 2,
}


@pytest.fixture
def reader(client, db):
    for rule, patients in PATIENTS.items():
        clinic = Clinic.objects.create(code=rule, name=f"Clinic {rule}", rule=rule)
        for number, values in enumerate(patients):
            screen(clinic, patient_id=str(number), **values)
    return signed_in(client)


def screenings(tiers):
    return {tier: counts["screenings"] for tier, counts in tiers.items()}


def test_the_report_counts_everyone_and_keeps_tiers_apart(reader):
    report = reader.get("/dashboard/report.json").json()
    li, abc = report["other_rules"]["li"], report["other_rules"]["abc"]
    assert (report["screenings"], report["cancers"], li["screenings"]) == (12, 5, 5)
    assert screenings(report["tiers"]) == {"low": 1, "medium": 2, "high": 0}
    assert screenings(li["tiers"]) == {"low": 1, "medium": 3, "high": 0}
    assert screenings(abc["tiers"]) == {"A": 2, "B": 0, "C": 2, "D": 0}
    assert report["without_tier"]["screenings"] == 1
    # One cancer in the two medium-tier people of Cai's, whose prevalence was 120 / 2,715.
    assert report["observed_over_expected"]["estimate"] == pytest.approx(2715 / 240)
    assert li["performance"]["specificity"]["estimate"] == 0.5
    assert li["performance"]["auc"]["estimate"] == 0.75
    assert abc["performance"]["auc"]["estimate"] == 1


def test_each_rule_has_its_own_rows_and_only_cais_have_the_study_beside_them(reader):
    assert keyed(table(reader, "overview", "tiers"))["Outside the rule"]["Screenings"] == "0"
    li = keyed(table(reader, "overview", "tiers_li"))
    assert (li["Medium risk"]["Screenings"], li["Outside the rule"]["Screenings"]) == ("3", "1")
    assert "Share in the study" not in li["Medium risk"]
    assert keyed(table(reader, "overview", "scores"))["12"]["Screenings"] == "2"
    assert keyed(table(reader, "overview", "scores_li"))["12"]["Screenings"] == "3"
    assert [row["Clinic"] for row in table(reader, "clinics", "tiers_abc")] == ["Clinic abc"]
    yields = keyed(table(reader, "cases", "yield"))
    with_study = [tier for tier, row in yields.items() if row["Yield in the study"]]
    assert with_study == [f"Cai 2019 · {tier} risk" for tier in ("Low", "Medium", "High")]
    assert yields["Li's scale · Medium risk"]["Cancers detected"] == "2"


@pytest.mark.parametrize("clinic", ["", "li", "abc"])
def test_every_page_opens_and_every_count_lists_its_own_patients(reader, clinic):
    counted = set()
    for name in PAGES:
        page = page_text(reader, name, clinic=clinic, source="local")
        counted |= {each for each in links(page, "/patients/") if each[1].isdecimal()}
        if clinic:
            assert "Observed / expected" not in page
            assert "Study: derivation" not in page
    for url, count in (each for each in counted if re.search("=li_|=abc_|rule=", each[0])):
        assert reader.get(url).context["page"].paginator.count == int(count), url
    assert reader.get("/dashboard/report/", {"clinic": clinic}).status_code == 200

"""A clinic chooses its rule, and everything after that follows."""

from datetime import date

import pytest
from django.core.management import call_command
from django.urls import reverse

from gcscreen.clinics.models import Clinic
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Screening
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.submit import submit
from gcscreen.screening.services.undo import undo
from tests.forms import opened, save
from tests.people import QUESTIONNAIRE, SYSTEM, P, follow, record_of, screen

NO_DIET = {name: value for name, value in QUESTIONNAIRE.items() if not name.endswith("_food")}
PANEL = {"pg1": "100", "pg2": "10", "hp_igg": "10"}
GROUP_A = NO_DIET | PANEL
ACCEPTED = "decision", {"on": "2026-04-01", "refer": False}
NORMAL = {"finding": "normal_or_non_atrophic", "gastroscopy_date": "2026-04-20"}


def use(rule):
    Clinic.objects.update(rule=rule)


def rule_of(screening):
    return record_of(screening).screening(screening.pk).assessment.rule


def text(client, name, screening):
    return client.get(reverse(name, args=[screening.pk])).text


def test_an_administrator_sees_the_tables_and_sources_and_then_chooses(sign_in, clinic):
    client, address = sign_in("administrator"), reverse("choose_rule", args=[clinic.pk])
    assert address in client.get(reverse("clinics")).text
    assert "at this clinic" not in client.get(address).text
    page = client.get(address, {"rule": "li"})
    points = {str(label): levels for label, levels in page.context["tables"].points}
    assert points["Age"] == [("40–49", 0), ("50–59", 5), ("60–69", 6), ("70–80", 10)]
    assert points["Gastrin-17 (pmol/L)"] == [("< 1.50", 0), ("1.50–5.70", 3), ("> 5.70", 5)]
    assert "Shanghai consensus (guideline)" in page.text
    assert client.post(f"{address}?rule=local").status_code == 404
    client.post(f"{address}?rule=li")
    assert rule_of(screen(clinic)) == "Li's scale/1"


def test_an_earlier_screening_keeps_its_rule(sign_in, clinic):
    earlier = screen(clinic, QUESTIONNAIRE)
    use("abc")
    submit(SYSTEM, [Change(clinic.pk, P | {"fried_food": "regular"})], 1)
    undo(SYSTEM, 1)
    nurse = sign_in("nurse")
    save(nurse, "blood", earlier, **PANEL, g17="9", fasting="yes", g17_delayed="no")
    assert (rule_of(earlier), earlier.score_min, earlier.tier) == ("Cai 2019/1", 12, "medium")
    later = screen(clinic, GROUP_A, screening_date="2026-12-01")
    assert (rule_of(later), later.tier) == ("ABC (Miki)/1", "A")
    assert counts_are_right()


@pytest.mark.parametrize(
    ("rule", "asked"),
    [("cai", {"fried_food", "g17", "fasting"}), ("li", {"g17", "fasting"}), ("abc", set())],
)
def test_forms_ask_only_what_the_rule_needs(sign_in, clinic, rule, asked):
    use(rule)
    nurse, optional = sign_in("nurse"), {"fried_food", "g17", "fasting"}

    def fields(address):
        form = nurse.get(address).context["form"]
        return optional & getattr(form, "empty_form", form).fields.keys()

    assert fields(reverse("intake")) == fields(reverse("calculator")) == asked
    assert fields(reverse("lab_run")) == asked - {"fried_food"}
    link = nurse.post(reverse("start_questionnaire"), follow=True).context["address"]
    assert fields(link) == asked & {"fried_food"}
    assert ("Fried food" in nurse.get(reverse("blank_questionnaire")).text) == (rule == "cai")
    assert fields(reverse("correct", args=[screen(clinic, NO_DIET).pk])) == asked


def test_what_was_typed_or_awaited_before_a_change_of_rule_is_not_lost(sign_in, clinic):
    nurse = sign_in("nurse")
    screen(clinic, QUESTIONNAIRE, patient_id="002", name="Li Na")
    typed = opened(nurse, "intake") | P | {"consent": "yes"}
    use("abc")
    nurse.post(reverse("intake"), typed)
    (screening,) = record_of(Screening.objects.get(patient__code="001")).screenings
    assert (screening.assessment.tier, screening.inputs["g17"]) == ("A", "3.0")
    assert "g17" in nurse.get(reverse("lab_run")).context["form"].empty_form.fields


def test_a_titre_typed_at_a_clinic_with_another_kit_is_in_that_kits_unit(sign_in, clinic):
    Clinic.objects.update(rule="abc", hp_cut_off=3)
    screening = screen(clinic, NO_DIET, screening_date=str(clinic.today()))
    nurse = sign_in("nurse")
    page = text(nurse, "blood", screening)
    assert (
        page.index('name="hp_igg_other"')
        < page.index('<details class="panel')
        < page.index('name="hp_igg"')
    )
    row = {"identifier": "001", "pg1": "100", "pg2": "10", "hp_igg": "5"}
    cells = {f"form-0-{name}": value for name, value in row.items()}
    nurse.post(reverse("lab_run"), cells | {"form-TOTAL_FORMS": 1, "form-INITIAL_FORMS": 0})
    assert Screening.objects.get().tier == "B"


@pytest.mark.parametrize(
    ("rule", "values", "step"),
    [
        ("abc", NO_DIET, "blood"),
        ("abc", NO_DIET | {"pg_ratio": "2", "hp_igg": "10"}, "blood"),
        ("abc", NO_DIET | {"hp_igg": "50"}, "decision"),
        ("abc", GROUP_A | {"fasting": "no"}, "decision"),
        ("abc", GROUP_A | {"acid_suppressant": "yes"}, "repeat_blood"),
        ("abc", GROUP_A | {"hp_igg": "", "hp_status": "equivocal"}, "repeat_blood"),
        ("li", GROUP_A, "blood"),
        ("li", GROUP_A | {"g17": "1"}, "decision"),
    ],
)
def test_a_screening_waits_only_for_what_its_rule_reads(clinic, rule, values, step):
    use(rule)
    assert screen(clinic, {name: value for name, value in values.items() if value}).step == step


@pytest.mark.parametrize(
    ("rule", "values", "step", "due"),
    [
        ("li", {"g17": "1"}, "recall_screening", date(2029, 3, 31)),
        ("li", {"g17": "3"}, "recall_gastroscopy", date(2028, 4, 20)),
        ("li", {"g17": "9", "pg1": "20"}, "recall_gastroscopy", date(2027, 4, 20)),
        ("abc", {}, "closed", None),
        ("abc", {"hp_igg": "50"}, "recall_gastroscopy", date(2029, 4, 20)),
        ("abc", {"hp_igg": "50", "pg1": "20"}, "recall_gastroscopy", date(2028, 4, 20)),
        ("abc", {"pg1": "20"}, "recall_gastroscopy", date(2027, 4, 20)),
        ("abc", {"hp_igg": "50", "acid_suppressant": "yes"}, "plan", None),
    ],
)
def test_what_follows_a_normal_gastroscopy(clinic, rule, values, step, due):
    use(rule)
    screening = screen(clinic, GROUP_A | values | NORMAL)
    assert (screening.step, screening.due) == (step, due)


def test_group_a_is_tested_once_unless_news_comes(sign_in, clinic):
    use("abc")
    screening, doctor = screen(clinic, GROUP_A), sign_in("clinician")
    assert screening.routine
    follow(screening, ACCEPTED)
    assert "No gastroscopy or further screening is due." in text(doctor, "screening", screening)
    sheet = text(doctor, "result_sheet", screening)
    assert "You do not need a gastroscopy" in sheet
    assert "does not need to be repeated" in sheet
    assert save(doctor, "correct", screening, hp_igg="50", reason="A slip").step == "decision"


def test_group_a_never_ends_the_surveillance_of_an_earlier_screening(clinic):
    earlier = screen(
        clinic, P | NORMAL, g17="9", screening_date="2024-03-31", gastroscopy_date="2024-04-20"
    )
    use("abc")
    later = screen(clinic, GROUP_A)
    follow(later, ACCEPTED)
    steps = [Screening.objects.get(pk=each.pk).step for each in (earlier, later)]
    assert steps == ["recall_gastroscopy", "plan"]


@pytest.mark.parametrize(("rule", "shown"), [("li", "Medium risk"), ("abc", "Group B")])
def test_pages_and_letters_follow_the_rule_and_quote_no_prevalence(sign_in, clinic, rule, shown):
    use(rule)
    screening, doctor = screen(clinic, hp_igg="50"), sign_in("clinician")
    for name in ("screening", "referral_letter", "decide"):
        page = text(doctor, name, screening)
        assert "in the study" not in page
        assert shown in page or name == "decide"
    listed = doctor.get(reverse("worklist", args=["decision"]), {"referrals": 1})
    assert {"li": "Score:\xa013", "abc": "Group B"}[rule] in listed.text


def test_an_export_keeps_each_screenings_rule(clinic, other_clinic, tmp_path):
    for number, rule in enumerate(("cai", "li", "abc")):
        use(rule)
        screen(clinic, patient_id=str(number))
    path = tmp_path / "export.csv"
    call_command("export_file", path, identified=True)
    path.write_bytes(path.read_bytes().replace(b"\nA,", b"\nB,"))
    use("cai")
    call_command("import_file", path)
    moved = Screening.objects.filter(clinic=other_clinic).order_by("patient__code")
    assert list(map(rule_of, moved)) == ["Cai 2019/1", "Li's scale/1", "ABC (Miki)/1"]

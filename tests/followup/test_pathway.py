"""The working day, through its pages. Intervals are those of docs/clinical-rules.md."""

from datetime import date, timedelta

import pytest
from django.urls import reverse

from gcscreen.screening.models import Entry, Screening
from gcscreen.screening.queries.worklists import WORKLISTS, worklist
from tests.forms import accept, errors, opened, save, send
from tests.jobs.running import run_jobs
from tests.people import QUESTIONNAIRE, screen

LOW, MEDIUM, HIGH = {}, {"g17": "9"}, {"g17": "9", "birth_date": "1950-01-01"}
NEXT_YEAR = date.today() + timedelta(365)


@pytest.fixture
def doctor(sign_in):
    return sign_in("clinician")


def lists_of(screening, clinic=None):
    return {name for name in WORKLISTS if screening in worklist(name, clinic or screening.clinic)}


def scope(doctor, screening, on="2026-04-10", seen="normal_or_non_atrophic", **histology):
    save(
        doctor,
        "gastroscopy",
        screening,
        on=on,
        seen=seen,
        biopsies="antrum" if histology else "none",
    )
    return (
        save(doctor, "pathology", screening, on=on, **{"vienna": "1"} | histology)
        if histology
        else screening
    )


def test_a_patient_goes_from_blood_to_treatment_and_is_on_a_list_at_each_step(doctor, clinic):
    screening = screen(clinic, QUESTIONNAIRE)
    steps = [
        ("blood", {"g17": "9", "fasting": "yes", "g17_delayed": "no"}, "decision"),
        ("decide", {"refer": "refer"}, "to_book"),
        ("book", {"appointment": clinic.today()}, "booked"),
        ("referral", {"status": "missed"}, "missed"),
        ("book", {"appointment": clinic.today()}, "booked"),
        ("referral", {"status": "attended"}, "pathology"),
        ("gastroscopy", {"seen": "suspected_cancer", "biopsies": "lesion"}, "pathology"),
        ("pathology", {"vienna": "4.4", "cancer_stage": "early"}, "treatment"),
    ]
    assert lists_of(screening) == {"blood"}
    for page, typed, expected in steps:
        assert lists_of(save(doctor, page, screening, **typed)) == {expected}, page
    assert save(doctor, "treatment", screening, treatment="surgery").step == "closed"


@pytest.mark.parametrize(
    "seen",
    [
        "gastric_ulcer",
        "gastric_polyp",
        "barretts_oesophagus",
        "atrophic_gastritis",
        "suspected_cancer",
    ],
)
def test_some_findings_need_a_clinicians_plan(doctor, clinic, seen):
    screening = scope(doctor, screen(clinic, **HIGH), seen=seen)
    assert lists_of(screening) == {"plan"}
    assert save(doctor, "plan", screening, action="gastroscopy", due=NEXT_YEAR).due == NEXT_YEAR


def test_amended_pathology_overturns_a_discharge(doctor, clinic):
    screening = scope(doctor, screen(clinic), seen="gastric_ulcer", vienna="1")
    save(doctor, "plan", screening, action="discharge", reason="Healed")
    amendment = {"exam": "2026-04-10", "vienna": "5"}
    assert "reason" in errors(send(doctor, "pathology", screening, **amendment))
    assert (
        save(doctor, "pathology", screening, **amendment, reason="Second reading").step
        == "treatment"
    )
    mistake = Entry.objects.filter(kind="pathology").latest("id").pk
    assert (
        save(doctor, "retract", screening, entry=mistake, reason="Wrong patient").step == "closed"
    )


def test_a_later_low_score_never_cancels_surveillance(doctor, clinic):
    first = scope(doctor, screen(clinic, screening_date="2024-01-05", **MEDIUM), on="2024-02-01")
    later = screen(clinic)
    assert (later.tier, later.routine, lists_of(first)) == ("low", False, {"recall"})
    assert "do not need" not in doctor.get(reverse("result_sheet", args=[later.pk])).text
    scope(doctor, later)
    assert (lists_of(first), later.step, later.due) == (
        set(),
        "recall_gastroscopy",
        date(2028, 4, 10),
    )


def test_an_override_needs_a_reason_in_either_direction(doctor, clinic):
    low, medium = screen(clinic), screen(clinic, patient_id="002", **MEDIUM)
    for screening, refer, step in ((low, "refer", "to_book"), (medium, "no_gastroscopy", "plan")):
        assert "reason" in errors(send(doctor, "decide", screening, refer=refer))
        assert save(doctor, "decide", screening, refer=refer, reason="Frail").step == step


def test_a_decision_on_a_recommendation_that_has_since_changed_is_refused(doctor, clinic):
    screening = screen(clinic)
    typed = opened(doctor, "decide", screening.pk) | {"refer": "no_gastroscopy", "reason": "Low"}
    screen(clinic, **MEDIUM)
    assert (
        "changed" in errors(doctor.post(reverse("decide", args=[screening.pk]), typed))["__all__"]
    )


def test_the_clinician_is_told_when_a_correction_changes_what_was_decided(doctor, clinic):
    screening = save(doctor, "decide", screen(clinic), refer="no_gastroscopy")
    save(doctor, "blood", screening, g17="9", reason="Lab reissued")
    assert lists_of(screening) == {"changed", "decision"}
    assert "3.0 → 9" in doctor.get(reverse("screening", args=[screening.pk])).text
    assert Entry.objects.filter(kind="assessment").count() == 2
    save(doctor, "decide", screening, refer="refer")
    save(doctor, "blood", screening, g17="3", reason="Reissued again")
    assert lists_of(screening) == {"changed", "to_book"}
    assert lists_of(save(doctor, "acknowledge", screening)) == {"to_book"}


def test_each_tab_of_decisions_gives_its_size(doctor, clinic):
    screen(clinic, sex="female")
    page = " ".join(doctor.get(reverse("worklist", args=["decision"])).text.split())
    assert 'One by one <span class="tag">0</span>' in page
    assert 'low results <span class="tag">1</span>' in page


def test_only_routine_results_of_your_own_clinic_are_accepted_in_bulk(doctor, clinic, other_clinic):
    routine = screen(clinic, sex="female")
    screen(clinic, patient_id="smoker", sex="female", smoking="yes")
    screen(clinic, patient_id="review", symptoms="abdominal_pain")
    screen(other_clinic, sex="female")
    accept(doctor, *Screening.objects.all())
    assert Screening.objects.exclude(step="decision").get() == routine


def test_another_clinics_unit_sees_the_patient_referred_to_it_and_no_other(
    sign_in, clinic, other_clinic
):
    referred, other = screen(clinic, **MEDIUM), screen(clinic, patient_id="002", **MEDIUM)
    save(sign_in("clinician"), "decide", referred, refer="refer", unit=other_clinic.pk)
    unit = sign_in("clinician", other_clinic)
    assert lists_of(referred) == lists_of(referred, other_clinic) == {"to_book"}
    assert [row.id for row in unit.post(reverse("search"), {"query": "zhang"}).context["rows"]] == [
        referred.pk
    ]
    assert unit.get(reverse("screening", args=[other.pk])).status_code == 404
    assert unit.get(reverse("correct", args=[referred.pk])).status_code == 403
    assert scope(unit, referred).step == "recall_gastroscopy"


def test_the_queue_is_ordered_by_urgency_then_tier_then_time_waited(doctor, clinic):
    people = {
        "newer": MEDIUM,
        "older": MEDIUM | {"screening_date": "2026-01-01"},
        "high": HIGH,
        "urgent": {"symptoms": "anaemia"},
    }
    for code, person in people.items():
        screen(clinic, patient_id=code, remark="See me", **person)
    rows = doctor.get(reverse("worklist", args=["decision"])).context["rows"]
    assert [row.code for row in rows] == ["urgent", "high", "older", "newer"]


def test_a_programme_can_change_an_interval(sign_in, clinic):
    screening = scope(sign_in("clinician"), screen(clinic, **MEDIUM))
    administrator = sign_in("administrator")
    administrator.post(
        reverse("recall_intervals"), opened(administrator, "recall_intervals") | {"medium_tier": 6}
    )
    run_jobs()
    assert Screening.objects.get().due == date(2026, 10, 10)
    assert lists_of(screening) == {"recall"}


def test_a_low_tier_patient_can_have_an_interval_cancer(doctor, clinic):
    screening = save(doctor, "decide", screen(clinic), refer="no_gastroscopy")
    assert save(doctor, "interval_cancer", screening, on="2026-09-01").step == "treatment"
    assert "verdict-no_referral" not in doctor.get(reverse("screening", args=[screening.pk])).text


def test_a_list_that_is_worked_by_telephone_shows_the_number_to_those_who_call(sign_in, clinic):
    screen(clinic, phone="13800000001", fasting="no")
    url = reverse("worklist", args=["repeat_blood"])
    assert "13800000001" in sign_in("nurse").get(url).text
    assert "13800000001" not in sign_in("lab").get(url).text

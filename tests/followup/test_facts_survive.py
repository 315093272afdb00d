"""No later entry erases a known risk, a promise or a cancer."""

from datetime import date, timedelta

import pytest
from django.urls import reverse

from gcscreen.exchange.exports.columns import columns
from gcscreen.exchange.exports.rows import exported
from gcscreen.screening.counts.dimensions import value_in
from gcscreen.screening.models import Entry, WaitingRow
from gcscreen.screening.queries.selection import Selection
from tests.followup.test_actions import page_of
from tests.followup.test_late_news import SCOPED, imported
from tests.followup.test_pathway import HIGH, MEDIUM, lists_of, scope
from tests.forms import accept, errors, save, send
from tests.people import SYSTEM, screen

OLGIM_III = {"metaplasia_antrum": 2, "metaplasia_corpus": 2}


@pytest.fixture
def doctor(sign_in):
    return sign_in("clinician")


def counted(screening, *dimensions):
    return tuple(value_in(screening.profile, each) for each in dimensions)


def retract(doctor, screening, entry):
    """Returns the warning page."""
    page = page_of(doctor, screening, "retract", entry=entry.pk)
    save(doctor, "retract", screening, entry=entry.pk, reason="Wrong patient")
    return page.text


def test_an_alarm_symptom_under_surveillance_is_urgent_on_every_page_and_letter(doctor, clinic):
    screening = scope(doctor, screen(clinic, **HIGH))
    save(doctor, "correct", screening, symptoms="melaena", reason="Rang today")
    assert lists_of(screening) == {"urgent", "changed", "decision"}
    for name, words in {
        "screening": "diagnostic gastroscopy now",
        "call": "Urgent: alarm symptom",
        "referral_letter": "diagnostic gastroscopy now",
        "result_sheet": "You need a gastroscopy soon",
    }.items():
        assert words in page_of(doctor, screening, name).text, name
    save(doctor, "book", screening, appointment=clinic.today())
    assert "urgent" in lists_of(scope(doctor, screening, on="2026-05-01"))
    scope(doctor, screening, on=clinic.today())
    assert (screening.step, screening.due.year) == ("recall_gastroscopy", clinic.today().year + 1)
    assert "urgent" not in lists_of(screening)


def test_an_alarm_symptom_on_an_older_screening_is_not_answered_by_a_past_exam(doctor, clinic):
    older, later = screen(clinic, screening_date="2025-01-01"), scope(doctor, screen(clinic))
    assert "urgent" in lists_of(save(doctor, "correct", older, symptoms="melaena", reason="Rang"))
    sheet = page_of(doctor, later, "result_sheet").text
    assert "You need a gastroscopy soon" in sheet
    assert "Your next screening" not in sheet


def test_an_urgent_patient_leaves_urgent_for_good_after_a_gastroscopy(doctor, clinic):
    screening = scope(doctor, screen(clinic, symptoms="melaena"))
    assert lists_of(screening) == {"plan"}
    save(doctor, "plan", screening, action="gastroscopy", due=clinic.today())
    assert lists_of(save(doctor, "book", screening, appointment=clinic.today())) == {"booked"}
    assert "gastroscopy now" not in page_of(doctor, screening, "referral_letter").text


@pytest.mark.parametrize("later", [{}, {"cancer_stage": "early"}])
def test_a_later_treatment_never_makes_an_advanced_cancer_early(doctor, clinic, later):
    screening = scope(doctor, screen(clinic), vienna="5", cancer_stage="early")
    save(doctor, "treatment", screening, treatment="surgery", cancer_stage="advanced")
    save(doctor, "treatment", screening, treatment="oncology", **later)
    save(doctor, "treatment", screening, treatment="none", reason="Nothing more")
    assert counted(screening, "cancer_stage", "caught_early", "treated") == (
        "advanced",
        "no",
        "yes",
    )
    assert '<span class="tag">Advanced</span>' in page_of(doctor, screening).text


def test_pathology_with_no_stage_keeps_the_stage_that_a_file_gave(doctor, clinic):
    screening = screen(clinic, **SCOPED, finding="gastric_cancer", cancer_stage="advanced")
    save(doctor, "pathology", screening, exam="2026-04-10", vienna="5", reason="Full report")
    assert counted(screening, "cancer_stage") == ("advanced",)


def test_a_cancer_first_seen_in_the_resected_specimen_is_a_detected_cancer(doctor, clinic):
    row = SCOPED | {"finding": "high_grade_neoplasia"}
    screening = screen(clinic, **row)
    save(doctor, "treatment", screening, treatment="endoscopic", cancer_stage="early")
    assert counted(screening, "outcome", "interval_cancer", "treated") == ("cancer", "no", "yes")
    assert imported(clinic, row) == ["unchanged"]


def test_treating_the_oesophagus_makes_no_gastric_cancer(doctor, clinic):
    screening = scope(doctor, screen(clinic), also="oesophageal_cancer")
    response = send(doctor, "treatment", screening, treatment="surgery", cancer_stage="early")
    assert "cancer_stage" in errors(response)


def test_a_cancer_found_and_treated_elsewhere_ends_the_referral(doctor, clinic):
    screening = save(doctor, "decide", screen(clinic, **MEDIUM), refer="refer")
    save(doctor, "interval_cancer", screening)
    assert not lists_of(save(doctor, "treatment", screening, treatment="surgery"))


def test_what_depends_on_a_retracted_gastroscopy_goes_with_it(doctor, clinic):
    screening = save(doctor, "decide", screen(clinic, **MEDIUM), refer="refer")
    save(doctor, "treatment", scope(doctor, screening, vienna="5"), treatment="surgery")
    page = retract(doctor, screening, Entry.objects.get(kind="gastroscopy"))
    assert all(words in page for words in ("retracted too", "submucosal invasion", "Surgery"))
    assert (screening.step, *counted(screening, "outcome")) == ("to_book", "not_scoped")


def test_a_discharge_goes_with_the_gastroscopy_that_it_followed(doctor, clinic):
    screening = scope(doctor, screen(clinic, symptoms="melaena"))
    save(doctor, "plan", screening, action="discharge", reason="Normal")
    retract(doctor, screening, Entry.objects.get(kind="gastroscopy"))
    assert "urgent" in lists_of(screening)


def test_retracting_an_amended_date_leaves_one_gastroscopy(doctor, clinic):
    screening, report = screen(clinic), {"seen": "gastric_ulcer", "biopsies": "lesion"}
    save(doctor, "gastroscopy", screening, on="2026-04-10", **report)
    save(
        doctor, "gastroscopy", screening, on="2026-04-12", was="2026-04-10", reason="Slip", **report
    )
    save(doctor, "pathology", screening, vienna="1")
    assert "retracted too" in retract(
        doctor, screening, Entry.objects.filter(kind="gastroscopy").last()
    )
    exams = page_of(doctor, screening).context["followup"].state.exams
    assert ([exam.date for exam in exams], screening.step) == ([date(2026, 4, 10)], "pathology")


def test_a_promised_call_stays_due_until_it_is_made_or_cancelled(doctor, clinic):
    screening, today = screen(clinic, **MEDIUM), clinic.today()
    assert "next" in errors(send(doctor, "call", screening, outcome="call_back"))
    save(doctor, "call", screening, outcome="call_back", next=today)
    for page, typed in [
        ("decide", {"refer": "refer"}),
        ("book", {"appointment": today}),
        ("referral", {"status": "missed"}),
        ("call", {"outcome": "no_answer"}),
        ("close", {"closure": "moved"}),
    ]:
        assert "calls" in lists_of(save(doctor, page, screening, **typed)), page
    assert not lists_of(save(doctor, "call", screening, outcome="informed"))
    save(doctor, "call", screening, outcome="informed", next=today)
    assert "reason" in errors(send(doctor, "call", screening, outcome="cancelled"))
    assert not lists_of(save(doctor, "call", screening, outcome="cancelled", reason="Came in"))


def test_nobody_is_asked_to_call_a_patient_who_has_died(doctor, clinic):
    older = screen(clinic, screening_date="2025-01-01")
    save(doctor, "call", older, outcome="call_back", next=clinic.today())
    save(doctor, "close", screen(clinic), closure="died")
    assert not lists_of(older)


def test_the_letter_gives_the_reason_for_this_referral(doctor, clinic):
    screening = screen(clinic, **MEDIUM, family_history="yes")
    save(doctor, "decide", screening, refer="no_gastroscopy", reason="Too frail")
    save(doctor, "book", scope(doctor, screening, **OLGIM_III), appointment=clinic.today())
    letter = page_of(doctor, screening, "referral_letter").text
    assert "Too frail" not in letter
    assert "OLGIM III" in letter
    assert "with a family history" in letter


def test_a_surveillance_gastroscopy_dated_before_its_booking_was_typed_is_done(doctor, clinic):
    screening = scope(doctor, screen(clinic, **HIGH))
    save(doctor, "book", screening, appointment=clinic.today())
    assert scope(doctor, screening, on="2026-04-01").step == "booked"
    assert scope(doctor, screening, on=clinic.today() - timedelta(3)).step == "recall_gastroscopy"


def test_a_low_result_is_not_routine_while_a_row_that_names_the_patient_waits(doctor, clinic):
    screening = screen(clinic, sex="female")
    assert imported(clinic, {"patient_id": "001", "sex": "male", "g17": "9"}) == ["waiting"]
    tabs = doctor.get(reverse("worklist", args=["decision"])).context["tabs"]
    assert [tab.size for tab in tabs] == [1, 0, 0]
    accept(doctor, screening)
    assert lists_of(screening) == {"decision"}
    page = page_of(doctor, screening)
    (row_id,) = page.context["followup"].unmatched_ids
    assert reverse("waiting_row", args=[row_id]) in page.text
    assert "do not need" not in page_of(doctor, screening, "result_sheet").text
    (row,) = exported(SYSTEM, Selection([clinic]), identified=False)
    assert dict(zip(columns(False), row, strict=True))["routine"] == "no"
    WaitingRow.objects.update(status="discarded")
    accept(doctor, screening)
    assert not lists_of(screening)

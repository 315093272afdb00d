"""Confirm, treat, test for cure. The waits are 2 and 4 weeks, as ACG 2024 gives them."""

import re
from datetime import date

import pytest
from django.core.management import call_command
from django.urls import reverse

from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Entry, Screening, Statement
from gcscreen.screening.services.identity.erase import erase
from tests.forms import errors, opened, save, send
from tests.people import BLOOD, SYSTEM, P, follow, record_of, screen, waiting_rows

POSITIVE = {"hp_igg": "60", "g17": "1"}  # Low tier.
WHO = {"patient_id": "001"}
TREATED = {"hp_treatment_start": "2026-04-20", "hp_treatment_end": "2026-05-03"}


def breath(day, result, acid="no", antibiotics="no", method="carbon_13"):
    names = ("date", "method", "result", "acid_suppressant", "antibiotics")
    answers = f"2026-{day}", method, result, acid, antibiotics
    return {f"hp_active_{name}": each for name, each in zip(names, answers, strict=True) if each}


def state():
    found = Screening.objects.filter(hp_step__isnull=False)
    return [
        (each.hp_step, each.hp_reason, each.hp_due and f"{each.hp_due:%m-%d}") for each in found
    ]


def histology(screening, hp="positive", **more):
    scoped = {"on": "2026-04-10", "seen": [], "biopsies": ["antrum"]}
    report = {"on": "2026-04-15", "exam": "2026-04-10", "vienna": "1", "hp": hp}
    follow(screening, ("gastroscopy", scoped), ("pathology", report | more))


@pytest.fixture
def clinic(clinic):
    clinic.follows_h_pylori = True
    clinic.save()
    return clinic


@pytest.fixture
def nurse(sign_in):
    return sign_in("nurse")


@pytest.fixture
def positive(clinic):
    return screen(clinic, **POSITIVE)


@pytest.mark.parametrize(
    ("reports", "expected"),
    [
        ([], ("confirm", "antibody", "03-31")),
        ([breath("04-10", "negative")], ("not_infected", "", None)),
        ([breath("04-10", "negative", acid="yes")], ("confirm", "medicines", "04-24")),
        ([breath("04-10", "negative", antibiotics="yes")], ("confirm", "medicines", "05-08")),
        ([breath("04-10", "negative", antibiotics="")], ("confirm", "not_asked", "04-10")),
        ([breath("04-10", "equivocal")], ("confirm", "equivocal", "04-10")),
        ([breath("04-10", "positive", acid="yes")], ("treat", "positive", "04-10")),
        (
            [breath("04-10", "positive"), breath("04-12", "negative")],
            ("treat", "positive", "04-10"),
        ),
        ([breath("04-20", "positive"), TREATED], ("test_for_cure", "treated", "05-31")),
        ([TREATED, breath("05-30", "negative")], ("test_for_cure", "too_early", "05-31")),
        ([TREATED, breath("05-31", "negative")], ("cured", "", None)),
        (
            [TREATED, breath("06-01", "negative", acid="yes")],
            ("test_for_cure", "medicines", "06-15"),
        ),
        ([TREATED, breath("05-31", "positive")], ("treat", "persists", "05-31")),
    ],
)
@pytest.mark.parametrize("order", [iter, reversed])
def test_the_step_follows_the_dates_in_any_order(positive, clinic, reports, order, expected):
    for report in order(reports):
        screen(clinic, WHO | report)
    assert state() == [expected]


def test_a_patient_is_on_one_list_until_cured(nurse, positive):
    def lists():
        steps = ("confirm", "treat", "test_for_cure")
        return [
            each for each in steps if "Zhang Wei" in nurse.get(reverse("hp_list", args=[each])).text
        ]

    def is_asked_to_test():
        sheet, page = (
            nurse.get(reverse(name, args=[positive.pk])).text
            for name in ("result_sheet", "screening")
        )
        return "A stomach germ" in sheet or "Test for active infection" in page

    assert lists() == ["confirm"] and is_asked_to_test()
    save(nurse, "hp_test", positive, **breath("04-10", "positive", "", ""))
    assert lists() == ["treat"]
    save(nurse, "hp_treatment", positive, **TREATED)
    assert lists() == ["test_for_cure"]
    save(nurse, "hp_test", positive, **breath("06-01", "negative"))
    assert (lists(), positive.hp_step, is_asked_to_test()) == ([], "cured", False)
    assert counts_are_right()


def test_a_breath_test_never_enters_the_score(clinic):
    without_antibody = {name: P[name] for name in P if name != "hp_igg"}
    screening = screen(clinic, without_antibody | breath("03-31", "positive"))
    assert (screening.score_min, screening.score_max, screening.step) == (11, 12, "blood")
    assert state() == [("treat", "positive", "03-31")]


def test_an_acid_suppressant_at_screening_puts_off_the_test(clinic):
    screen(clinic, **POSITIVE, acid_suppressant="yes")
    assert state() == [("confirm", "antibody", "04-14")]


@pytest.mark.parametrize(
    ("hp", "expected"), [("positive", [("treat", "histology", "04-10")]), ("negative", [])]
)
def test_a_positive_histology_needs_no_confirmation(clinic, hp, expected):
    histology(screen(clinic), hp)
    assert state() == expected


@pytest.mark.parametrize(
    ("hp", "once_cured"), [("", "recall_screening"), ("positive", "recall_gastroscopy")]
)
def test_an_infection_adds_a_recall_for_metaplasia_and_a_cure_cancels_no_other(
    positive, clinic, hp, once_cured
):
    histology(positive, hp, metaplasia_antrum=1, metaplasia_corpus=0)
    assert screen(clinic, WHO | breath("04-18", "positive")).step == "recall_gastroscopy"
    assert screen(clinic, WHO | TREATED | breath("06-01", "negative")).step == once_cured


def test_treatment_is_an_exclusion_next_time_and_the_antibody_starts_nothing(positive, clinic):
    screen(clinic, WHO | TREATED | breath("06-01", "negative"))
    later = screen(clinic, **POSITIVE, screening_date="2026-12-01")
    positive.refresh_from_db()
    assert (positive.recommendation, later.recommendation) == ("no_referral", "clinician_review")
    assert state() == [("cured", "", None)]


def test_a_low_result_from_blood_after_treatment_goes_to_a_clinician(clinic):
    screen(clinic, **POSITIVE, acid_suppressant="yes", **TREATED)
    repeat = (
        {name: P[name] for name in (*BLOOD, "acid_suppressant")}
        | POSITIVE
        | {"pg1": "90", "pg2": "9", "g17": "1.1"}
    )
    screening = screen(clinic, WHO | repeat)
    assert (screening.recommendation, screening.routine, screening.changed) == (
        "no_referral",
        False,
        True,
    )


def test_what_staff_entered_outlives_an_undone_import(import_file, nurse):
    run = import_file(P | POSITIVE)
    save(nurse, "hp_test", Screening.objects.get(), **breath("04-10", "positive"))
    call_command("undo_import", re.search(r"Import: (\d+)", run.out)[1])
    assert state() == [("treat", "positive", "04-10")]


def test_a_patient_whom_the_site_numbered_keeps_the_id_through_an_undo(import_file, nurse):
    nurse.post(reverse("intake"), P | POSITIVE | {"patient_id": "", "consent": "yes"})
    code = Screening.objects.get().patient.code
    run = import_file({"patient_id": code} | breath("04-10", "positive"))
    assert state()[0][0] == "treat"
    call_command("undo_import", re.search(r"Import: (\d+)", run.out)[1])
    assert Screening.objects.values_list("patient__code", "hp_step").get() == (code, "confirm")


def test_a_stop_has_a_reason_and_can_be_undone(nurse, positive):
    assert "why" in errors(send(nurse, "hp_stop", positive))
    save(nurse, "hp_stop", positive, why="declined")
    assert (state(), positive.step) == ([("stopped", "declined", None)], "decision")
    save(nurse, "hp_resume", positive)
    assert positive.hp_step == "confirm"


def test_a_stop_hides_no_positive_result(nurse, positive):
    older_form = opened(nurse, "hp_stop", positive.pk) | {"why": "elsewhere"}
    save(nurse, "hp_stop", positive, why="declined")
    histology(positive)
    assert errors(nurse.post(reverse("hp_stop", args=[positive.pk]), older_form))
    assert state() == [("treat", "histology", "04-10")]


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        (("closure", {"reason": "died"}), [("stopped", "died", None)]),
        (("consent", {"given": False}), [("stopped", "withdrawn", None)]),
        (("closure", {"reason": "in_error"}), []),
    ],
)
def test_it_ends_with_the_patient(positive, entry, expected):
    follow(positive, (entry[0], entry[1] | {"on": date(2026, 4, 2)}))
    assert state() == expected


def test_carbon_14_is_not_for_pregnancy_or_breastfeeding(nurse, clinic):
    screening = screen(clinic, **POSITIVE, sex="female", exclusions="pregnancy")
    assert (
        "pregnant at her last screening"
        in nurse.get(reverse("screening", args=[screening.pk])).text
    )
    typed = breath("04-10", "positive", method="carbon_14")
    assert "is_pregnant" in errors(send(nurse, "hp_test", screening, **typed))
    assert "hp_active_method" in errors(
        send(nurse, "hp_test", screening, **typed, is_pregnant="yes")
    )
    save(nurse, "hp_test", screening, **typed, is_pregnant="no")


@pytest.mark.parametrize(
    ("page", "typed", "field"),
    [
        ("hp_test", breath("03-30", "positive"), "hp_active_date"),
        (
            "hp_test",
            breath("04-10", "positive") | {"hp_active_date": "2072-01-01"},
            "hp_active_date",
        ),
        ("hp_test", breath("04-10", "negative", acid=""), "hp_active_acid_suppressant"),
        ("hp_test", breath("04-01", "negative"), "reason"),
        ("hp_treatment", TREATED | {"hp_treatment_end": "2026-04-19"}, "hp_treatment_end"),
        ("hp_treatment", TREATED | {"hp_treatment_end": "2062-05-03"}, "hp_treatment_end"),
    ],
)
def test_a_slip_is_refused(nurse, positive, clinic, page, typed, field):
    screen(clinic, WHO | breath("04-01", "positive"))
    assert set(errors(send(nurse, page, positive, **typed))) == {field}


def test_a_file_is_undone_and_its_repeat_changes_nothing(import_file, positive):
    rows = [breath("04-10", "阳性", method="13C"), TREATED, breath("06-01", "negative")]
    runs = [import_file(*(WHO | row for row in rows)) for _time in range(2)]
    assert state() == [("cured", "", None)], runs[0].err
    assert Entry.objects.filter(kind__startswith="hp_").count() == 3
    for run, expected in zip(runs, ("cured", "confirm"), strict=True):
        call_command("undo_import", re.search(r"Import: (\d+)", run.out)[1])
        assert state()[0][0] == expected


def test_a_file_neither_overturns_a_result_nor_registers_a_stranger(import_file, positive):
    import_file(WHO | breath("04-10", "positive"))
    import_file(
        WHO | breath("04-10", "negative"), {"patient_id": "9"} | breath("04-10", "positive")
    )
    assert (state(), len(waiting_rows())) == ([("treat", "positive", "04-10")], 2)


def test_an_identified_export_carries_it_to_another_clinic(
    import_file, positive, clinic, other_clinic, tmp_path
):
    screen(clinic, WHO | breath("04-10", "positive") | TREATED)
    call_command("export_file", path := tmp_path / "out.csv", "--identified")
    text = path.read_text("utf-8-sig")
    assert "test_for_cure,treated" in text
    path.write_text(text.replace("\nA,", "\nB,"), "utf-8")
    import_file(path=path, flags=())
    assert state() == [("test_for_cure", "treated", "05-31")] * 2


def test_the_api_takes_tests_from_the_laboratory_and_treatment_from_the_clinic(caller, positive):
    lab, nurse = caller("lab"), caller("nurse")
    first, correction = (
        breath("04-10", "negative"),
        breath("04-10", "positive") | {"corrects": True},
    )
    sent = [first, correction, first, {"hp_active_result": "positive"}, TREATED]
    statuses = [lab("h_pylori", WHO | each).json()["status"] for each in sent]
    assert statuses == ["changed", "changed", "unchanged", "refused", "refused"]
    assert nurse("h_pylori", WHO | TREATED).json()["status"] == "changed"
    assert state() == [("test_for_cure", "treated", "05-31")]


def test_erasure_clears_the_regimen(positive, clinic):
    screen(clinic, WHO | TREATED, hp_regimen="As Zhang's own doctor wrote")
    erase(SYSTEM, positive.patient_id)
    assert not any(model.objects.filter(data__contains="Zhang") for model in (Entry, Statement))
    assert record_of(positive).is_erased and state() == [("stopped", "withdrawn", None)]


def test_the_dashboard_counts_each_step(sign_in, positive, clinic, other_clinic):
    screen(clinic, **POSITIVE, patient_id="2", **breath("04-10", "positive"))
    screen(clinic, **POSITIVE, patient_id="3", **TREATED, **breath("06-01", "negative"))
    screen(other_clinic, **POSITIVE)
    screen(clinic, **POSITIVE, patient_id="4", screening_date="2025-03-31")
    url, client = (
        reverse("dashboard_download", args=["overview", "h_pylori"]),
        sign_in("administrator"),
    )
    for filters, to_confirm in (({}, "2"), ({"from": "2026-01-01"}, "1")):
        counts = dict(line.split(",")[:2] for line in client.get(url, filters).text.splitlines())
        steps = ("Infection to confirm", "Infection to treat", "Test for cure", "Cured")
        assert [counts[step] for step in steps] == [to_confirm, "1", "0", "1"]


def test_it_is_nowhere_until_a_clinic_turns_it_on(sign_in, other_clinic):
    screening, manager = screen(other_clinic, **POSITIVE), sign_in("manager", other_clinic)
    pages = [reverse("home"), reverse("dashboard"), reverse("screening", args=[screening.pk])]
    own = [reverse("hp_list", args=["confirm"]), reverse("hp_test", args=[screening.pk])]
    for is_on in (False, True):
        assert {"Infection to confirm" in manager.get(url).text for url in pages} == {is_on}
        assert {manager.get(url).status_code for url in own} == {200 if is_on else 404}
        manager.post(reverse("clinic_features", args=[other_clinic.pk]), {"on": "follows_h_pylori"})

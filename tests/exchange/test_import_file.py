from collections import Counter

import pytest
from django.core.management import CommandError, call_command

from gcscreen.audit.models import AuditEvent
from gcscreen.clinics.models import Clinic
from gcscreen.exchange.models import Import
from gcscreen.patients.models import Patient
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Entry, Screening
from tests.paths import CASES, DATA
from tests.people import BLOOD, QUESTIONNAIRE, P, record_of, screen, waiting_rows


def scores():
    found = Screening.objects.order_by("patient__code")
    return list(found.values_list("patient__code", "score_min", "score_max"))


def test_the_derivation_cohort_gives_the_papers_tiers(import_file):
    run = import_file(path=DATA / "derivation_cohort.csv", flags=["--create-clinics"])
    assert "New: 9838" in run.out
    tiers = Counter(Screening.objects.values_list("tier", flat=True))
    assert tiers == {"low": 6564, "medium": 2715, "high": 559}
    assert AuditEvent.objects.count() == 9838
    assert counts_are_right()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("checkup_gbk", [("00101", 11, 11), ("00102", 16, 16), ("00103", 8, 13)]),
        ("semicolons", [("00201", 11, 11), ("00202", 16, 16)]),
        ("row_per_test", [("00301", 12, 16)]),
    ],
)
def test_files_as_clinics_have_them(import_file, name, expected):
    flags = ["--clinic", "A", "--create-clinics", "--register-new"]
    import_file(path=CASES / f"{name}.csv", flags=flags)
    assert scores() == expected


def test_one_bad_row_stores_nothing_not_even_the_clinic(import_file):
    run = import_file(path=CASES / "bad_rows.csv", flags=["--create-clinics", "--register-new"])
    assert run.failed
    assert [line[:6] for line in run.err.splitlines()[:6]] == [
        f"Row {n}:" for n in (2, 4, 5, 6, 7, 8)
    ]
    assert not (scores() or Clinic.objects.exists() or Import.objects.exists())


def test_bad_rows_can_be_skipped(import_file):
    run = import_file(
        path=CASES / "bad_rows.csv", flags=["--create-clinics", "--skip-bad-rows", "--register-new"]
    )
    assert not run.failed
    assert scores() == [("402", 13, 18), ("408", 11, 16)]


def test_a_dry_run_stores_nothing(import_file):
    run = import_file(P, flags=["--clinic", "A", "--create-clinics", "--dry-run"])
    assert "New: 1" in run.out
    assert not (scores() or Clinic.objects.exists())


def test_the_same_file_twice_changes_nothing_and_says_so(import_file):
    stray = BLOOD | {"specimen_id": "S9"}
    import_file(P, stray)
    entries = Entry.objects.count()
    assert "Nothing changed" in import_file(P, stray).out
    assert Entry.objects.count() == entries
    assert len(waiting_rows()) == 1


def test_a_blank_cell_erases_nothing(import_file):
    import_file(P)
    import_file(P | {"g17": ""})
    assert record_of(Screening.objects.get()).screenings[0].inputs["g17"] == "3.0"


def test_blood_dated_after_the_visit_joins_it(import_file):
    import_file(QUESTIONNAIRE | {"symptoms": "dysphagia"})
    import_file(BLOOD | {"patient_id": "001", "screening_date": "2026-04-02"})
    screening = Screening.objects.get()
    assert (screening.recommendation, screening.score_max) == ("urgent", 11)


def test_a_refused_row_with_an_alarm_symptom_comes_first_and_stays_in_sight(import_file):
    urgent = P | {"patient_id": "002", "symptoms": "haematemesis", "pg2": "0"}
    flags = ["--clinic", "A", "--create-clinics", "--skip-bad-rows"]
    run = import_file(P | {"g17": "-1", "Ward": "3\0"}, urgent, flags=flags)
    assert run.err.startswith("Row 3: URGENT")
    assert "Row 2: g17 “-1”: A result cannot be negative." in run.err
    assert waiting_rows()[0].values["patient_id"] == "002"


def test_a_result_that_came_first_is_matched_when_its_questionnaire_comes(import_file):
    import_file(BLOOD | {"specimen_id": "S1", "name": "Zhang Wei"})
    assert not scores()
    import_file(QUESTIONNAIRE | {"specimen_id": "S1"})
    assert scores() == [("001", 11, 11)]
    assert not waiting_rows()


def test_separate_files_give_the_same_as_one(import_file):
    finding = {"gastroscopy_date": "2026-04-09", "finding": "gastric_cancer"}
    import_file(P | finding | {"patient_id": "whole"})
    for part in (QUESTIONNAIRE, BLOOD, QUESTIONNAIRE, finding, BLOOD, finding):
        assert not import_file(part | {"patient_id": "parts"}).failed
    whole, parts = Screening.objects.values_list("profile", "step")
    assert whole == parts


def test_an_id_that_lost_its_zeros_is_not_a_new_patient(import_file):
    import_file(P)
    assert "001 without its zeros" in import_file(P | {"patient_id": "1"}).err
    assert not import_file(P | {"patient_id": "1", "birth_date": "1960-01-01"}).failed


def test_rows_of_another_clinic_are_refused(import_file, clinic, other_clinic):
    assert "not the clinic" in import_file(P | {"clinic": "B"}).err
    assert "--create-clinics" in import_file(P | {"clinic": "C"}, flags=[]).err


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "No such file"), ("age,sex\n55,m", "patient_id"), ("patient_id\n1", "--clinic")],
)
def test_a_file_that_cannot_be_used_says_why(db, tmp_path, content, cause):
    if content:
        (tmp_path / "in.csv").write_text(content)
    with pytest.raises(CommandError, match=cause):
        call_command("import_file", tmp_path / "in.csv")


def test_an_hl7_file_is_matched_like_any_other(import_file, tmp_path):
    import_file(QUESTIONNAIRE)
    segments = [
        r"MSH|^~\&|LAB|A|GC|A|20260402||ORU^R01|1|P|2.5.1",
        "PID|1||001",
        "OBR|1||S1|panel|||20260402" + "|" * 18 + "F",
        "OBX|1|NM|2736-7^Pepsinogen I^LN||30|ng/mL|||||F",
        "OBX|2|NM|2738-3^Pepsinogen II^LN||10|ng/mL|||||F",
    ]
    (tmp_path / "in.hl7").write_text("\r".join(segments))
    assert "Changed: 1" in import_file(path=tmp_path / "in.hl7").out
    assert scores() == [("001", 11, 16)]


def test_other_peoples_messages_store_nothing(import_file, public):
    for path in [*(public / "hl7v2").iterdir(), *(public / "fhir").iterdir()]:
        assert "Nothing changed" in import_file(path=path).out, path


@pytest.mark.parametrize(
    ("stored", "sent", "codes"),
    [
        (["123"], ["123.0", "124.0"], {"123", "124"}),
        ([], ["1.0", "1.1"], {"1.0", "1.1"}),
        (["1", "1.0"], ["1.0", "2.0"], {"1", "1.0", "2.0"}),
    ],
)
def test_an_id_that_was_saved_as_a_number_loses_its_point(import_file, clinic, stored, sent, codes):
    for code in stored:
        screen(clinic, patient_id=code)
    import_file(*(P | {"patient_id": code} for code in sent))
    assert set(Patient.objects.values_list("code", flat=True)) == codes

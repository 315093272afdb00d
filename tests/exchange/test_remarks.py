"""Remarks, placeholders and corrections, from a file to the record and its pages."""

import csv

import pytest
from django.apps import apps
from django.core.management import call_command
from django.urls import reverse

from gcscreen.exchange.imports import preview
from gcscreen.exchange.models import Habit
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Screening, WaitingRow
from gcscreen.screening.services.identity.erase import erase
from gcscreen.screening.services.storage import store
from tests.exchange.conftest import as_csv, page, press, upload
from tests.forms import accept
from tests.laboratory.samples import G17, obx, oru
from tests.people import BLOOD, QUESTIONNAIRE, SYSTEM, P, screen

LOW = P | {"sex": "female", "g17": "1"}
LATER = {"patient_id": "001", "screening_date": "2026-04-02"}


def inputs(code="001"):
    screening = Screening.objects.get(patient__code=code)
    return store.load([screening.patient_id])[0].screenings[0].inputs


def test_a_remark_is_shown_and_a_later_one_adds_to_it(import_file, sign_in):
    import_file(LOW)
    assert Screening.objects.get().routine
    for remark in ("建议复查", "电话不通"):
        assert "Changed: 1" in import_file(LOW | {"备注": remark}).out
    assert "Nothing changed" in import_file(LOW | {"备注": "建议复查"}).out
    assert (inputs()["remark"], Screening.objects.get().routine) == ("建议复查 | 电话不通", False)
    doctor = sign_in("clinician")
    for url in (
        reverse("screening", args=[Screening.objects.get().pk]),
        reverse("worklist", args=["decision"]),
    ):
        assert "电话不通" in doctor.get(url).text


@pytest.mark.parametrize("flags", [[], ["--identified"]])
def test_only_an_identified_export_has_the_remark(import_file, tmp_path, flags):
    import_file(LOW | {"备注": "建议复查"})
    call_command("export_file", str(tmp_path / "out.csv"), *flags)
    text = (tmp_path / "out.csv").read_text("utf-8-sig")
    assert next(csv.DictReader(text.splitlines()))["routine"] == "no"
    assert ("建议复查" in text) == bool(flags)


def test_an_export_keeps_what_a_person_settled(import_file, tmp_path):
    flags = ["--clinic", "A", "--create-clinics", "--remark", "2=none", "--placeholders", "real"]
    import_file(LOW | {"g17": "0", "notes": "father has pain"}, flags=flags)
    call_command("export_file", str(tmp_path / "out.csv"), "--identified")
    assert "Unchanged: 1" in import_file(path=tmp_path / "out.csv").out


def test_a_laboratorys_remark_makes_the_screening_urgent(sign_in, clinic):
    screen(clinic, QUESTIONNAIRE | {"symptoms": "abdominal_pain"})
    lab = sign_in("lab")
    press(lab, upload(lab, as_csv(BLOOD | LATER | {"临床诊断": "黑便待查"})), "confirm")
    assert Screening.objects.get().recommendation == "urgent"
    assert inputs()["symptoms"] == "melaena|abdominal_pain"


def test_a_held_row_is_settled_in_the_preview_and_stays_settled(manager):
    text = as_csv(P | {"备注": "正在服用奥美拉唑"}, P | {"patient_id": "002"})
    batch = upload(manager, text)
    assert (batch.counts["held"], batch.counts["new"]) == (1, 1)
    press(manager, batch, "confirm", {"row:2": ["acid_suppressant"]})
    assert (batch.state, batch.counts["new"]) == ("preview", 2)
    press(manager, batch, "confirm")
    again = upload(manager, text)
    press(manager, again, "confirm")
    assert (again.counts["unchanged"], inputs()["acid_suppressant"]) == (2, "yes")


def test_a_held_row_waits_while_the_others_import(import_file, sign_in):
    rows = P | {"notes": "not fasting"}, P | {"patient_id": "002"}
    run = import_file(*rows)
    assert (run.failed, "--remark 2=" in run.err, Screening.objects.count()) == (False, True, 1)
    nurse = sign_in("nurse")
    url = reverse("waiting_row", args=[WaitingRow.objects.get().pk])
    assert "This field is required" in nurse.post(url, {"action": "settle"}).text
    nurse.post(url, {"action": "settle", "meaning": ["not_fasting"]})
    assert (inputs()["fasting"], counts_are_right()) == ("no", True)
    assert "Unchanged: 2" in import_file(*rows).out


def test_placeholders_replace_nothing_and_give_way_to_a_result(import_file):
    import_file(LOW | {"g17": "999"})
    assert (Screening.objects.get().routine, "g17" in inputs()) == (False, False)
    import_file(LATER | {"g17": "1"})
    assert "Nothing changed" in import_file(LATER | {"g17": "0", "hp_igg": "0"}).out
    assert (Screening.objects.get().routine, inputs()["g17"]) == (True, "1")


def test_a_birth_date_settles_a_range_of_ages(import_file):
    import_file(P | {"birth_date": "1966"})
    assert (inputs()["age"], inputs()["age_max"]) == ("59", "60")
    import_file(P | {"birth_date": "1966-12-01"})
    assert (Screening.objects.get().score_max, "age_max" in inputs()) == (11, False)


def test_a_correction_replaces_a_pepsinogen_and_its_printed_ratio(import_file):
    rows = P | {"pg_ratio": "10"}, P | {"pg1": "30", "状态": "更正"}
    import_file(rows[0])
    assert "Changed: 1" in import_file(*rows).out
    assert (Screening.objects.get().score_min, "pg_ratio" in inputs()) == (14, False)
    assert "Unchanged: 1" in import_file(*rows).out


def test_changes_that_look_safer_come_first_with_the_old_value(manager, clinic):
    for code in ("001", "002"):
        screen(clinic, patient_id=code, name=f"Name {code}", g17="9")
    rows = ({"patient_id": code, "g17": value} for code, value in (("001", "10"), ("002", "1")))
    text = page(manager, upload(manager, as_csv(*(P | {"name": ""} | row for row in rows))))
    order = ["look safer", "Name 002", "<del>9 pmol/L</del>", "Name 001"]
    assert sorted(order, key=text.index) == order


def test_every_row_is_shown_on_request(manager, monkeypatch):
    monkeypatch.setattr(preview, "SAMPLE", 1)
    batch = upload(manager, as_csv(*(P | {"patient_id": f"X{n}", "name": ""} for n in range(3))))
    assert "X2" not in page(manager, batch)
    assert "X2" in manager.get(press(manager, batch, "all").url).text


def test_one_tick_says_that_all_samples_were_sound(manager):
    batch = upload(manager, as_csv(LOW | {"patient_id": "001"}).replace("fasting", "序号"))
    press(manager, batch, "check", {"samples": ["sound"]})
    press(manager, batch, "confirm")
    assert inputs()["fasting"] == "yes"


def test_reasons_are_in_the_readers_language(manager):
    batch = upload(manager, as_csv(P | {"g17": "-1"}))
    manager.cookies["django_language"] = "zh-hans"
    assert "cannot be negative" not in page(manager, batch)


def test_a_mapping_is_never_remembered_by_position(manager, clinic):
    Habit.objects.create(clinic=clinic, layout="", answers={"column:#4": "g17"})
    text = "patient_id,age,date,,sex\n1,55,2026-03-31,9,m\n"
    batch = upload(manager, text)
    assert batch.answers == {}
    Habit.objects.all().delete()
    for _check_then_import in range(2):
        press(manager, batch, "confirm", {"column:#4": "hp_igg"})
    assert (batch.state, upload(manager, text).answers) == ("imported", {})


def test_a_column_that_was_ignored_before_still_shows_a_warning(manager):
    batch = upload(manager, as_csv(LOW | {"Ward": "East"}))
    for _check_then_import in range(2):
        press(manager, batch, "confirm", {"column:Ward": ""})
    rows = (LOW | {"patient_id": code, "Ward": code} for code in ("West", "melaena"))
    press(manager, upload(manager, as_csv(*rows)), "confirm")
    assert (inputs("melaena")["symptoms"], "remark" in inputs("West")) == ("melaena", False)


def test_a_placeholder_in_a_message_replaces_nothing_and_is_named(import_file, tmp_path):
    import_file(P)
    (tmp_path / "in.hl7").write_bytes(oru(obx(G17, "0", "pmol/L")).encode())
    assert "g17: A result of 0 or 999" in import_file(path=tmp_path / "in.hl7").err
    assert inputs()["g17"] == "3.0"


def test_erasure_covers_remarks(import_file):
    import_file(P | {"notes": "lives at the mill"}, P | {"notes": "the miller has pain"} | LATER)
    erase(SYSTEM, Screening.objects.get().patient_id)
    stored = [list(model.objects.values()) for model in apps.get_models()]
    assert "mill" not in str(stored)


def test_a_remark_after_a_decision_is_put_before_the_clinician_again(import_file, sign_in):
    import_file(LOW)
    accept(sign_in("clinician"), Screening.objects.get())
    import_file(LOW | {"notes": "see me"})
    assert Screening.objects.get().changed

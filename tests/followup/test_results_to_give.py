"""A decided result stays on a list until the patient has been told."""

import lzma
from pathlib import Path

import pytest
from django.urls import reverse
from django.utils import timezone

from gcscreen.audit.models import AuditEvent
from gcscreen.followup.models import Stationery
from gcscreen.screening.models import Entry, Screening
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity.move_screening import move_screening
from gcscreen.screening.services.questionnaires import join_queue
from gcscreen.screening.services.submit import submit_one
from tests.appointments.diaries import booked, fresh, open_diary
from tests.forms import errors, save, send
from tests.people import LOW, SYSTEM, P, follow, screen

RELEASES = Path(__file__).parents[1] / "operations" / "releases"
ON = {"on": "2026-04-05"}
TOLD = "told", ON | {"how": "phone"}


def decided(clinic, code="001", refer=False, where=None, **values):
    screening = screen(clinic, LOW, **{"patient_id": code, "name": f"Name {code}"} | values)
    follow(screening, ("decision", ON | {"refer": refer, "must_be_told": True} | (where or {})))
    return screening


def listed(client, **query):
    return [row.code for row in client.get(reverse("results_to_give"), query).context["rows"]]


def correct(screening, **values):
    said = {"patient_id": screening.patient.code, "screening_date": "2026-03-31"} | values
    submit_one(SYSTEM, Change(screening.clinic_id, said, corrects=True, note="Corrected"))


def test_a_result_is_listed_from_its_decision_until_it_is_told(sign_in, clinic):
    doctor, screening = sign_in("clinician"), screen(clinic, LOW)
    assert listed(doctor) == []
    save(doctor, "decide", screening, refer="no_gastroscopy")
    save(doctor, "call", screening, outcome="no_answer")
    doctor.get(reverse("result_sheet", args=[screening.pk]))
    assert listed(doctor) == ["001"]
    assert "how" in errors(send(doctor, "tell", screening))
    save(doctor, "tell", screening, how="in_person")
    assert listed(doctor) == []
    assert "In person" in doctor.get(reverse("screening", args=[screening.pk])).text
    save(doctor, "retract", screening, entry=Entry.objects.get(kind="told").pk, reason="Not him")
    assert listed(doctor) == ["001"]
    save(doctor, "call", screening, outcome="informed")
    assert listed(doctor) == []


def test_the_most_pressing_come_first(sign_in, clinic):
    decided(clinic, "low")
    decided(clinic, "overridden", refer=True)
    decided(clinic, "medium", refer=True, g17="9")
    decided(clinic, "urgent", refer=True, symptoms="dysphagia")
    assert listed(sign_in("nurse")) == ["urgent", "medium", "overridden", "low"]


def test_a_result_after_which_nothing_is_due_is_still_given(clinic):
    clinic.rule = "abc"
    clinic.save()
    row = fresh(decided(clinic))
    assert (row.step, row.to_tell) == ("closed", "result")


@pytest.mark.parametrize(
    "entry",
    [
        ("closure", ON | {"reason": "unreachable"}),
        ("closure", ON | {"reason": "died", "is_proposal": True}),
        ("consent", ON | {"given": False}),
        ("referral", ON | {"status": "declined"}),
        ("gastroscopy", ON | {"seen": ["normal_or_non_atrophic"], "biopsies": []}),
    ],
)
def test_it_also_ends_with_a_recorded_reason(clinic, entry):
    screening = decided(clinic, refer=True)
    follow(screening, entry)
    assert fresh(screening).to_tell is None


@pytest.mark.parametrize(
    "found",
    [
        ("gastroscopy", ON | {"seen": ["suspected_cancer"], "biopsies": ["lesion"]}),
        ("interval_cancer", ON),
    ],
)
def test_a_low_result_is_not_given_once_something_has_been_found(clinic, found):
    screening = decided(clinic)
    follow(screening, found, ("acknowledgement", ON | {"must_be_told": True}))
    assert fresh(screening).to_tell is None


def test_a_result_that_changes_waits_for_a_clinician_and_is_given_again(sign_in, clinic):
    doctor, told, untold = sign_in("clinician"), decided(clinic, "told"), decided(clinic, "untold")
    follow(told, TOLD)
    save(doctor, "decide", told, refer="no_gastroscopy")
    correct(told, pg1="101")
    assert listed(doctor) == ["untold"]
    for each in (told, untold):
        correct(each, g17="9")
    assert listed(doctor) == []
    save(doctor, "decide", told, refer="refer")
    assert "Changed since it was told" in doctor.get(reverse("results_to_give")).text
    follow(told, TOLD)
    correct(told, symptoms="dysphagia")
    follow(told, ("call", ON | {"outcome": "informed"}))
    assert save(doctor, "acknowledge", told).to_tell == "result"


def test_a_result_told_to_the_wrong_person_is_given_to_the_right_one(sign_in, clinic):
    wrong, right = decided(clinic), screen(clinic, patient_id="2", screening_date="2025-01-01")
    follow(wrong, TOLD)
    move_screening(SYSTEM, wrong.pk, wrong.patient_id, right.patient_id, "")
    assert save(sign_in("clinician"), "decide", wrong, refer="no_gastroscopy").to_tell == "result"


def test_the_unit_is_not_asked_to_give_another_clinics_result(sign_in, clinic, other_clinic):
    decided(clinic, refer=True, where={"unit": other_clinic.pk})
    assert (listed(sign_in("nurse", other_clinic)), listed(sign_in("nurse"))) == ([], ["001"])


def test_a_villages_sheets_print_together_and_one_more_click_gives_them(sign_in, clinic):
    nurse = sign_in("nurse")
    village = [
        decided(clinic, code, locality="Mill", language=language)
        for code, language in (("1", "en"), ("2", "zh-hans"), ("3", "en"), ("4", "en"))
    ]
    decided(clinic, "town", locality="Town")
    assert listed(nurse, locality="Mill") == list("1234")
    correct(village[3], g17="9")
    printed = nurse.post(reverse("result_sheets"), {"chosen": [each.pk for each in village]})
    assert printed.text.count("You do not need a gastroscopy") == 2
    assert printed.text.count("<article") == 3 and "to give: Name 4 (4)" in printed.text
    assert AuditEvent.objects.filter(action="print_result").count() == 4
    assert listed(nurse, locality="Mill") == list("123")

    correct(village[2], g17="9")
    follow(village[2], ("decision", ON | {"refer": True, "must_be_told": True}))
    batch = {"chosen": printed.context["untold"], "shown_at": printed.context["shown_at"]}
    for _twice in range(2):
        page = nurse.post(reverse("tell_together"), batch | {"how": "sheet"}, follow=True)
        assert "has changed: Name 3 (3)" in page.text
    assert (listed(nurse), Entry.objects.filter(kind="told").count()) == (["3", "town"], 2)


def test_a_sheet_that_was_printed_before_the_result_changed_tells_nobody(sign_in, clinic):
    nurse, changed, same = sign_in("nurse"), decided(clinic, "1"), decided(clinic, "2")
    village = {"chosen": [changed.pk, same.pk]}
    nurse.post(reverse("result_sheets"), village)
    correct(changed, g17="9")
    follow(changed, ("decision", ON | {"refer": True, "must_be_told": True}))

    # Days later, the nurse opens the list anew to record that the sheets were handed out.
    batch = village | {"how": "sheet", "shown_at": timezone.now()}
    page = nurse.post(reverse("tell_together"), batch, follow=True)
    assert "out of date: Name 1 (1)" in page.text
    assert "out of date" in errors(send(nurse, "tell", changed, how="sheet"))["__all__"]
    assert listed(nurse) == ["1"]
    nurse.get(reverse("result_sheet", args=[changed.pk]))
    assert save(nurse, "tell", changed, how="sheet").to_tell is None


def test_a_low_result_waits_while_answers_from_a_phone_hold_an_alarm(sign_in, clinic):
    nurse, low = sign_in("nurse"), decided(clinic, name="Zhang Wei")
    answers = {"name": "Zhang Wei", "birth_date": LOW["birth_date"], "symptoms": "dysphagia"}
    join_queue(clinic, answers)
    assert "Do not tell yet" in nurse.get(reverse("results_to_give")).text
    assert "alarm symptom" in errors(send(nurse, "tell", low, how="phone"))["__all__"]


def test_a_batch_that_does_not_say_when_it_was_shown_tells_nobody(sign_in, clinic):
    nurse, sent = sign_in("nurse"), {"chosen": decided(clinic).pk, "how": "phone"}
    for shown_at in ("", "2099-01-01T00:00"):
        nurse.post(reverse("tell_together"), sent | {"shown_at": shown_at})
    assert listed(nurse) == ["001"]


def test_a_clinic_can_put_values_on_the_sheet_but_no_score_that_misleads(sign_in, clinic):
    manager, low = sign_in("manager"), decided(clinic, **P | {"pg1": "98.5"})
    alarm = decided(clinic, "2", refer=True, **{"g17": "3.0", "symptoms": "dysphagia"})

    def sheet(screening):
        return manager.get(reverse("result_sheet", args=[screening.pk])).text

    assert "98.5" not in sheet(low)
    manager.post(reverse("stationery", args=[clinic.pk]), {"shows_values": "on"})
    for text in ("98.5", "9.85", "11 / 25", "Negative"):
        assert text in sheet(low)
    assert "3.0" in sheet(alarm) and "/ 25" not in sheet(alarm)


def test_the_sheet_gives_the_units_own_words_and_no_passed_appointment(
    sign_in, clinic, other_clinic
):
    words = {"place": "<Floor 3>", "phone": "555 0100", "preparation_zh": "Ask your doctor"}
    Stationery.objects.create(clinic=open_diary(other_clinic), **words)
    nurse, screening = sign_in("nurse"), booked(clinic, "1", unit=other_clinic)
    url = reverse("result_sheet", args=[screening.pk])
    for text in ("08:00", "&lt;Floor 3&gt;", "555 0100", "Ask your doctor"):
        assert text in nurse.get(url).text
    passed = {"status": "booked", "appointment": "2026-04-10", "must_be_told": True}
    follow(screening, ("referral", ON | passed))
    assert "Your appointment" not in nurse.get(url).text
    assert listed(nurse) == []


def test_an_export_from_before_the_list_adds_nobody_to_it(import_file, tmp_path):
    path = tmp_path / "old.csv"
    path.write_bytes(lzma.decompress((RELEASES / "1.0.0.imports.export.csv.xz").read_bytes()))
    import_file(path=path, flags=["--create-clinics"])
    assert Entry.objects.filter(kind="decision").exists()
    assert not Screening.objects.filter(to_tell__isnull=False).exists()

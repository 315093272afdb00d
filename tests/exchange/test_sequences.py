"""Imports in sequence, and undoing them. The files' right answers are in each test's name."""

import io
import re
from itertools import pairwise

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from gcscreen.exchange.imports.services import store_records
from gcscreen.exchange.models import Import
from gcscreen.exchange.unmatched.queries import candidates
from gcscreen.patients.models import Patient
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Screening, Statement, WaitingRow
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity.erase import erase
from tests.followup.test_pathway import lists_of
from tests.forms import save
from tests.paths import CASES
from tests.people import BLOOD, QUESTIONNAIRE, SYSTEM, P, record_of, screen, waiting_rows


@pytest.fixture
def imported(import_file, clinic):
    """Imports a named file or some rows, and gives the import's number."""

    def imported(*what, flags=("--skip-bad-rows",)):
        is_file = isinstance(what[0], str)
        source = {"path": CASES / "sequences" / f"{what[0]}.csv"} if is_file else {}
        run = import_file(*() if is_file else what, **source, flags=("--clinic", "A", *flags))
        imported.err = run.err
        return re.fullmatch(r"(?s).*\nImport: (\d+)\n", run.out)[1]

    return imported


def undo(*numbers):
    for number in numbers:
        call_command("undo_import", number, stdout=io.StringIO())
    assert counts_are_right()


def result():
    return Screening.objects.values_list("score_min", "score_max", "recommendation").get()


def offered():
    return [candidates(SYSTEM, row) for row in waiting_rows()]


def stored():
    return Screening.objects.get()


@pytest.mark.parametrize("order", [1, -1])
def test_two_wrong_imports_are_undone_in_either_order(imported, order):
    imported("base")
    wrong = [imported("wrong_a"), imported("wrong_b")]
    assert result() == (10, 10, "no_referral")
    undo(*wrong[::order])
    assert result() == (14, 14, "refer")


def test_a_second_import_still_holds_what_it_repeated(imported):
    first, second = imported("base"), imported("base")
    screening = stored()
    undo(first)
    assert (stored(), result()) == (screening, (14, 14, "refer"))
    undo(second)
    assert not (Patient.objects.exists() or Statement.objects.exists())


def test_a_withdrawal_and_a_phone_correction_outlive_their_import(imported, sign_in):
    nurse, first = sign_in("nurse"), imported(P | {"phone": "1", "consent": "yes"})
    save(nurse, "correct", stored(), phone="2", reason="She rang")
    save(nurse, "consent", stored(), consent="no")
    undo(first)
    assert not Screening.objects.exists()
    assert nurse.post(reverse("search"), {"query": "001"}).status_code == 200
    imported(P | {"phone": "1", "consent": "yes"})
    patient = record_of(stored())
    assert (patient.details["phone"], patient.has_withdrawn, stored().step) == ("2", True, "closed")


def test_a_patient_left_with_no_screening_can_be_found_and_erased(imported, sign_in):
    administrator, first = sign_in("administrator"), imported("base")
    save(administrator, "consent", stored(), consent="no")
    undo(first)
    address = reverse("erase_unscreened", args=[Patient.objects.get().pk])
    assert address in administrator.post(reverse("search"), {"query": "测试甲"}).text
    assert "测试甲" in administrator.get(address).text
    administrator.post(address, {"patient_id": "1"})
    assert Patient.objects.get().name == ""


def test_a_final_file_keeps_the_results_that_its_draft_also_brought(imported):
    imported(QUESTIONNAIRE)
    draft = imported({"patient_id": "001", "pg1": "100", "pg2": "10"})
    imported(BLOOD | {"patient_id": "001"})
    undo(draft)
    assert result() == (11, 11, "no_referral")


def test_melaena_that_the_api_also_sent_stays(imported, clinic):
    first = imported(P | {"symptoms": "melaena"})
    store_records(SYSTEM, [Change(clinic.pk, P | {"symptoms": "melaena"})], "A system")
    undo(first)
    assert stored().recommendation == "urgent"


def test_blood_goes_back_to_waiting_when_its_questionnaire_is_undone(imported):
    first = imported(QUESTIONNAIRE)
    imported(BLOOD | {"patient_id": "001"})
    undo(first)
    assert (Patient.objects.count(), len(waiting_rows())) == (0, 1)
    imported(QUESTIONNAIRE)
    assert (result(), waiting_rows()) == ((11, 11, "no_referral"), [])


def test_a_booking_stays_and_a_clinician_looks_again(imported, sign_in):
    doctor, first = sign_in("clinician"), imported("base")
    save(doctor, "decide", stored(), refer="refer")
    save(doctor, "book", stored(), appointment=str(stored().clinic.today()))
    undo(first)
    assert lists_of(stored()) == {"changed", "booked"}
    assert "g17" not in record_of(stored()).screenings[0].inputs
    assert "Import undone" in doctor.get(reverse("screening", args=[stored().pk])).text


@pytest.mark.parametrize(
    ("page", "typed"), [("decide", {"refer": "no_gastroscopy"}), ("close", {"closure": "refused"})]
)
def test_what_was_done_about_a_wrong_low_result_goes_back_to_a_clinician(
    imported, sign_in, page, typed
):
    imported("base")
    wrong = imported("wrong_a")
    save(sign_in("clinician"), page, stored(), **typed)
    undo(wrong)
    assert lists_of(stored()) == {"changed", "decision"}


def test_a_decision_that_a_wrong_import_disturbed_stands_again(imported, sign_in):
    imported("base")
    before = save(sign_in("clinician"), "decide", stored(), refer="refer")
    undo(imported("wrong_a"))
    assert (stored().profile, lists_of(stored())) == (before.profile, {"to_book"})


def test_a_retracted_finding_stays_retracted_when_another_import_takes_its_place(imported, sign_in):
    row = P | {"gastroscopy_date": "2026-04-10", "finding": "gastric_cancer"}
    first = imported(row)
    imported(row)
    finding = record_of(stored()).screenings[0].entries[-1].id
    save(sign_in("clinician"), "retract", stored(), entry=finding, reason="Another patient's")
    undo(first)
    assert stored().step == "decision"


def test_another_person_under_his_id_waits_and_names_him(imported):
    first = imported("base")
    imported("another_person")
    assert "测试甲" in imported.err
    assert (stored().patient.name, result()) == ("测试甲", (14, 14, "refer"))
    assert offered() == [[stored().pk]]
    undo(first)
    assert (Patient.objects.get().name, waiting_rows()) == ("测试乙", [])


def test_work_done_for_him_never_lands_on_her(imported, sign_in):
    first = imported("base")
    imported("another_person")
    save(sign_in("clinician"), "decide", stored(), refer="refer")
    undo(first)
    assert (Patient.objects.get().name, len(waiting_rows())) == ("测试甲", 1)


def test_a_result_with_a_mistyped_id_waits_and_he_is_suggested(imported):
    imported("base")
    imported("mistyped_id")
    assert Patient.objects.count() == 1
    assert offered() == [[stored().pk]]


def test_a_centre_that_sends_only_blood_can_register_people(imported):
    imported("mistyped_id", flags=["--register-new"])
    assert result() == (16, 20, "refer")


def test_a_row_for_an_erased_person_waits(imported):
    imported("base")
    erase(SYSTEM, stored().patient_id)
    imported("base")
    assert Patient.objects.count() == 1
    assert [row.reason for row in waiting_rows()] == ["This person's details were erased."]


def test_an_erased_patient_keeps_their_figures_when_another_import_is_undone(imported):
    imported(P)
    wrong = imported(P | {"g17": "9"})
    erase(SYSTEM, stored().patient_id)
    undo(wrong)
    assert (result(), stored().patient.name) == ((11, 11, "no_referral"), "")


@pytest.mark.parametrize(
    "row", [BLOOD | {"specimen_id": "S9"}, QUESTIONNAIRE | {"symptoms": "melaena", "pg2": "0"}]
)
def test_an_unmatched_or_urgent_row_stays_listed_for_the_file_that_repeated_it(imported, row):
    numbers = [imported(row) for _ in range(3)]
    for undone, lister in pairwise(numbers):
        undo(undone)
        assert [str(each.row.import_id) for each in waiting_rows()] == [lister]
    undo(numbers[-1])
    assert not WaitingRow.objects.exists()


def test_a_discarded_row_is_not_listed_again(imported, sign_in):
    first, _later = (imported(BLOOD | {"specimen_id": "S9"}) for _ in range(2))
    address = reverse("waiting_row", args=[waiting_rows()[0].row.pk])
    sign_in("nurse").post(address, {"action": "discard"})
    undo(first)
    assert not waiting_rows()


def test_the_audit_trail_says_who_saw_a_record_that_was_removed(imported, sign_in):
    first, nurse = imported("base"), sign_in("nurse")
    name, removed = nurse.staff.username, stored().patient_id
    nurse.get(reverse("screening", args=[stored().pk]))
    undo(first)
    manager = sign_in("manager")
    trail = reverse("patient_audit", args=[removed])
    assert trail in manager.get(reverse("clinic_audit")).text
    assert name in manager.get(trail).text
    imported("base")
    assert name in manager.get(reverse("patient_audit", args=[stored().patient_id])).text


def test_an_undo_is_made_once_and_only_of_a_stored_import(imported, clinic):
    screen(clinic, patient_id="other")
    number = imported("base")
    undo(number, number)
    assert Patient.objects.count() == 1
    for wrong in ("999", "x", "9" * 30):
        with pytest.raises(CommandError, match="no import"):
            undo(wrong)


def test_an_import_from_before_the_upgrade_waits_for_those_that_may_repeat_it(imported):
    first, second = imported("base"), imported("base")
    Import.objects.update(kept_repeats=False)
    with pytest.raises(CommandError, match=f"again: {second}"):
        undo(first)
    undo(second, first)
    assert not Patient.objects.exists()

"""Merges, moves and transfers lose nothing, and an undo still works after each."""

import pytest
from django.urls import reverse

from gcscreen.patients.models import Patient
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Screening, Transfer, WaitingRow
from gcscreen.screening.services import unmatched
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity import transfer
from gcscreen.screening.services.identity.merge import merge
from gcscreen.screening.services.identity.move_screening import move_screening
from gcscreen.screening.services.submit import submit
from gcscreen.screening.services.undo import undo
from tests.followup.test_pathway import lists_of
from tests.forms import confirmed, errors, save, send
from tests.operations.releases.replaying import patients_who_would_change
from tests.people import BLOOD, QUESTIONNAIRE, SYSTEM, P, follow, record_of, screen, waiting_rows

ON = {"on": "2026-04-02"}
BOOKED = "referral", ON | {"status": "booked", "appointment": "2099-01-05"}
NO_GASTROSCOPY = "decision", ON | {"refer": False}
WOMAN = {"patient_id": "002", "name": "Li Na", "sex": "female", "birth_date": "1980-01-01"}


@pytest.fixture(autouse=True)
def _the_record_stays_sound(db):
    yield
    assert counts_are_right()
    assert patients_who_would_change() == []


def imported(clinic, number, *rows):
    return [
        each.status for each in submit(SYSTEM, [Change(clinic.pk, row) for row in rows], number)
    ]


def merged(first, second, keep_first=True):
    kept, other = (first, second) if keep_first else (second, first)
    merge(SYSTEM, kept.patient_id, other.patient_id, "")
    return Screening.objects.get(pk=kept.pk)


def timeline_of(client, screening):
    page = client.get(reverse("screening", args=[screening.pk]))
    return [line for moment in page.context["timeline"] for line in moment.lines]


either_way = pytest.mark.parametrize("keep_first", [True, False])


@either_way
@pytest.mark.parametrize("ending", [NO_GASTROSCOPY, ("closure", ON | {"reason": "refused"})])
def test_a_merge_keeps_a_booked_urgent_gastroscopy(clinic, keep_first, ending):
    urgent, low = screen(clinic, symptoms="melaena"), screen(clinic, patient_id="002")
    follow(urgent, BOOKED)
    follow(low, ending)
    assert lists_of(merged(urgent, low, keep_first)) == {"urgent", "booked", "changed"}


@either_way
def test_no_gastroscopy_on_one_record_is_no_decision_about_the_others_symptom(clinic, keep_first):
    urgent, low = screen(clinic, symptoms="melaena"), screen(clinic, patient_id="002")
    follow(low, NO_GASTROSCOPY)
    assert {"urgent", "decision"} <= lists_of(merged(urgent, low, keep_first))


@either_way
@pytest.mark.parametrize(("withdrawn", "stands"), [("2025-02-01", False), ("2026-04-02", True)])
def test_the_later_answer_on_consent_stands_after_a_merge(clinic, keep_first, withdrawn, stands):
    old = screen(clinic, screening_date="2025-01-01")
    follow(old, ("consent", {"on": withdrawn, "given": False}))
    new = screen(clinic, patient_id="002", consent="yes")
    assert record_of(merged(old, new, keep_first)).has_withdrawn == stands


@either_way
def test_the_more_pressing_sample_wins_whole_and_both_specimens_are_found(
    clinic, sign_in, keep_first
):
    low = screen(clinic, specimen_id="S1", hp_igg="90", g17="1", smoking="yes")
    high = screen(clinic, patient_id="002", specimen_id="S2", g17="9", smoking="no")
    screening, nurse = merged(low, high, keep_first), sign_in("nurse")
    inputs = record_of(screening).screenings[0].inputs
    assert [inputs[name] for name in ("g17", "hp_igg", "smoking")] == ["9", "10", "yes"]
    assert not [line for line in timeline_of(nurse, screening) if "→" in line]
    for specimen in ("s1", "s2"):
        found = nurse.post(reverse("search"), {"query": specimen})
        assert found.url == reverse("screening", args=[screening.pk])
    assert imported(clinic, 1, {"specimen_id": "S1", "hp1564": "positive"}) == ["changed"]
    assert record_of(screening).screenings[0].specimen_ids == ["S2", "S1"]


def test_a_merge_shows_its_conflicts_first(clinic, sign_in):
    manager, kept = sign_in("manager"), screen(clinic, phone="1")
    follow(screen(clinic, patient_id="b2", phone="2", g17="9"), BOOKED)
    asked = send(manager, "merge", kept, other="B2")
    for words in ("Phone will be “1”, not “2”", "will be “9”, not “3.0”", "It will stay open"):
        assert words in asked.text
    assert Screening.objects.count() == 2
    assert (
        save(manager, "merge", kept, other="B2", **confirmed(asked, "confirm_identity")).step
        == "booked"
    )


@either_way
@pytest.mark.parametrize(("undone", "left"), [(1, "refer"), (2, "urgent")])
def test_an_undo_after_a_merge_takes_back_only_its_own_import(clinic, keep_first, undone, left):
    imported(clinic, 1, P | {"symptoms": "melaena"})
    imported(clinic, 2, P | {"patient_id": "002", "g17": "9"})
    merged(*Screening.objects.order_by("id"), keep_first)
    undo(SYSTEM, undone)
    assert Screening.objects.values_list("recommendation", "score_min").get() == (
        left,
        11 + (undone == 1),
    )


def test_three_records_of_one_visit_merge_in_turn(clinic):
    first, second, third = (
        screen(clinic, patient_id=code, **more)
        for code, more in zip("abc", ({}, {"g17": "9"}, {"symptoms": "melaena"}), strict=True)
    )
    follow(third, BOOKED)
    screening = merged(first, merged(second, third))
    assert (screening.step, screening.recommendation, screening.score_min) == (
        "booked",
        "urgent",
        12,
    )


def test_a_screening_moves_to_the_right_patient_and_is_scored_as_theirs(clinic, sign_in):
    manager = sign_in("manager")
    right = screen(clinic, screening_date="2024-01-01")
    imported(clinic, 1, P | WOMAN | {"g17": "9", "phone": "7"})
    wrong = Screening.objects.get(patient__code="002")
    follow(wrong, NO_GASTROSCOPY, ("call", ON | {"outcome": "call_back", "next": "2026-04-03"}))
    typed = {"other": "001", "reason": "Wrong card"}
    asked = send(manager, "move", wrong, **typed)
    moved = save(manager, "move", wrong, **typed, **confirmed(asked, "confirm_identity"))
    assert (moved.patient_id, moved.recommendation) == (right.patient_id, "refer")
    assert {"changed", "decision"} <= lists_of(moved)
    assert (moved.patient.name, moved.patient.phone) == ("Zhang Wei", "")
    assert imported(clinic, 2, P | WOMAN | {"g17": "9"}) == ["waiting"]


def test_a_moved_screening_joins_the_right_patients_own_of_that_day(clinic):
    right = screen(clinic, QUESTIONNAIRE)
    wrong = screen(clinic, **WOMAN, g17="9")
    assert move_screening(SYSTEM, wrong.pk, wrong.patient_id, right.patient_id, "") == right.pk
    assert Screening.objects.values_list("score_min", "score_max").get() == (12, 12)


def test_a_transfer_waits_for_the_other_clinic_and_takes_the_follow_up_along(
    clinic, other_clinic, sign_in
):
    screening = screen(clinic, g17="9")
    follow(screening, BOOKED, ("call", ON | {"outcome": "call_back", "next": "2026-04-03"}))
    imported(clinic, 1, BLOOD | {"patient_id": "001", "screening_date": "2026-04-20"})
    screen(other_clinic, **WOMAN | {"patient_id": "001"})
    save(sign_in("manager"), "transfer", screening, to=other_clinic.pk, reason="Moved house")
    assert screening.clinic == clinic
    sign_in("manager").post(
        reverse("transfers"), {"action": "accept", "patient": screening.patient_id}
    )
    assert Transfer.objects.exists()

    receiver, page = sign_in("manager", other_clinic), reverse("screening", args=[screening.pk])
    assert receiver.get(page).status_code == 404
    assert "asks you to take: 1" in receiver.get(reverse("home")).text
    for _twice in range(2):
        receiver.post(reverse("transfers"), {"action": "accept", "patient": screening.patient_id})
    screening.refresh_from_db()
    assert (screening.clinic, screening.unit) == (other_clinic, clinic)
    assert (screening.step, str(screening.next_call)) == ("booked", "2026-04-03")
    assert screening.patient.code.startswith("GC-")
    assert "Moved house" in receiver.get(page).text
    assert [each.row.clinic for each in waiting_rows()] == [other_clinic]


def test_a_transfer_can_be_declined_only_by_one_of_its_clinics(clinic, other_clinic, sign_in):
    screening = screen(clinic)
    save(sign_in("manager"), "transfer", screening, to=other_clinic.pk, reason="Moved house")
    third = type(clinic).objects.create(code="C", name="Third")
    for at, left in ((third, 1), (other_clinic, 0)):
        manager = sign_in("manager", at)
        assert ("Zhang Wei" in manager.get(reverse("transfers")).text) == (not left)
        manager.post(reverse("transfers"), {"action": "decline", "patient": screening.patient_id})
        assert Transfer.objects.count() == left
    assert Patient.objects.get().clinic == clinic


@pytest.mark.parametrize(
    "who", [{"ids": "a\r\nB\n"}, {"first": "2026-03-31", "last": "2026-03-31"}]
)
def test_many_who_were_registered_at_the_wrong_clinic_move_at_once(
    clinic, other_clinic, sign_in, who
):
    imported(clinic, 1, P | {"patient_id": "a"}, P | {"patient_id": "b"})
    screen(clinic, screening_date="2025-01-01")
    administrator, address = sign_in("administrator"), reverse("transfer_many")
    typed = who | {"to": other_clinic.pk, "reason": "Wrong clinic", "at_clinic": clinic.pk}
    assert (
        "these IDs: Z"
        in errors(administrator.post(address, typed | {"ids": "z", "first": "", "last": ""}))["ids"]
    )
    administrator.post(
        address, typed | confirmed(administrator.post(address, typed), "confirm_count")
    )
    assert sorted(Patient.objects.filter(clinic=other_clinic).values_list("code", flat=True)) == [
        "a",
        "b",
    ]
    assert imported(other_clinic, 2, P | {"patient_id": "a"}) == ["unchanged"]


@pytest.mark.parametrize(
    ("who", "follows"),
    [
        ({"patient_id": "001"}, True),
        ({"specimen_id": "s1"}, True),
        ({"patient_id": "001", "name": "Li Na"}, False),
        ({"patient_id": "001", "specimen_id": "S2"}, False),
        ({"patient_id": "001", "screening_date": "2025-01-01"}, False),
    ],
)
def test_a_result_sent_for_the_old_clinic_follows_a_transfer(clinic, other_clinic, who, follows):
    screening = screen(clinic, QUESTIONNAIRE, specimen_id="S1")
    transfer.offer(SYSTEM, [screening.patient_id], other_clinic, "")
    assert imported(clinic, 1, BLOOD | {"screening_date": "2026-04-01"} | who) == ["waiting"]
    row = WaitingRow.objects.get()
    assert row.clinic == (other_clinic if follows else clinic)
    if follows:
        unmatched.attach(SYSTEM, row, screening.pk)
        assert Screening.objects.get().recommendation == "no_referral"
        undo(SYSTEM, 1)
        assert Screening.objects.get().recommendation == "incomplete"


def test_a_merged_records_id_goes_along_with_a_transfer(clinic, other_clinic):
    kept = merged(screen(clinic), screen(clinic, patient_id="002", screening_date="2025-01-01"))
    transfer.offer(SYSTEM, [kept.patient_id], other_clinic, "")
    assert screen(other_clinic, patient_id="002").pk == kept.pk
    assert screen(clinic, patient_id="002").patient_id != kept.patient_id


def test_a_patient_is_found_by_each_of_their_ids_until_one_is_removed(clinic, sign_in):
    nurse, screening = sign_in("nurse"), screen(clinic, QUESTIONNAIRE)
    screen(clinic, **WOMAN)
    assert "already" in errors(send(nurse, "further_ids", screening, code="002"))["code"]
    save(nurse, "further_ids", screening, code="y2026")
    assert imported(clinic, 1, BLOOD | {"patient_id": "Y2026"}) == ["changed"]
    save(nurse, "further_ids", screening, removed="y2026")
    assert imported(clinic, 2, BLOOD | {"patient_id": "Y2026"}) == ["waiting"]


def test_a_resident_id_alone_finds_or_registers_a_patient(clinic):
    row = {name: P[name] for name in P if name not in ("patient_id", "sex", "birth_date")}
    row["national_id"] = "110101197006150018"
    later = row | {
        "national_id": "110101700615001",
        "screening_date": "2026-12-01",
        "patient_id": "y27",
    }
    assert imported(clinic, 1, row, row, later, row | {"name": "Li Na"}) == [
        "new",
        "unchanged",
        "new",
        "waiting",
    ]
    given, further = record_of(Screening.objects.first()).ids
    assert (given[:3], further) == ("GC-", "y27")


def test_a_specimen_number_alone_never_replaces_results(clinic):
    screening = screen(clinic, specimen_id="17", g17="9")
    for corrects in (False, True):
        (outcome,) = submit(
            SYSTEM, [Change(clinic.pk, {"specimen_id": "17", "g17": "1"}, corrects=corrects)], 1
        )
        assert outcome.hold == "specimen_alone"
    assert record_of(screening).screenings[0].inputs["g17"] == "9"


@either_way
@pytest.mark.parametrize(
    ("values", "booking", "steps"),
    [
        ({}, [], ["plan", "to_book"]),
        ({}, [BOOKED], ["booked", "plan"]),
        ({"symptoms": "melaena"}, [], ["to_book", "plan"]),
    ],
)
def test_a_merge_leaves_one_open_referral(clinic, keep_first, values, booking, steps):
    first = screen(clinic, g17="9", **values)
    second = screen(clinic, g17="9", patient_id="002", screening_date="2026-04-01")
    follow(first, ("decision", ON | {"refer": True}), *booking)
    follow(second, ("decision", ON | {"refer": True}))
    merged(first, second, keep_first)
    assert list(Screening.objects.order_by("date").values_list("step", flat=True)) == steps


def test_a_patient_is_told_of_the_appointment_that_a_merge_cancels(sign_in, clinic):
    first, second = screen(clinic), screen(clinic, patient_id="002", screening_date="2026-04-01")
    follow(first, BOOKED)
    follow(second, ("referral", ON | {"status": "booked", "appointment": "2099-02-05"}))
    assert merged(first, second).step == "booked"
    second.refresh_from_db()
    assert (second.appointment, second.to_tell) == (None, "appointment")
    assert "Zhang Wei" in sign_in("nurse").get(reverse("results_to_give")).text

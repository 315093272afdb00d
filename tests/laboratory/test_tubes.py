"""A tube's life, and what each turn of it means for the screening."""

import pytest
from django.core.management import call_command

from gcscreen.exchange.imports.services import store_records
from gcscreen.exchange.models import Import
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.services import retract
from gcscreen.laboratory.tubes import services
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Entry, Screening, Tube, WaitingRow
from gcscreen.screening.queries.tubes import outstanding, overdue
from gcscreen.screening.services import unmatched
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity.erase import erase
from gcscreen.screening.services.identity.merge import merge
from gcscreen.screening.services.identity.move_screening import move_screening
from gcscreen.screening.services.identity.transfer import offer
from gcscreen.screening.services.submit import editing, submit_one
from scoring.problems import Problem
from tests.exchange.conftest import as_csv
from tests.laboratory.tubes import LOW_ANYWAY, REFERRED_ANYWAY, RESULTS, drawn, ids_of, status_of
from tests.people import QUESTIONNAIRE, SYSTEM, follow, record_of, screen

SOUND = {"fasting": "yes", "g17_delayed": "no", "acid_suppressant": "no"}


@pytest.fixture(autouse=True)
def derived_tables_stay_right(db):
    yield
    assert counts_are_right()


def report(clinic, number, **values):
    """As a laboratory's system sends it. Returns why it waits, if it does."""
    said = {
        name: value for name, value in ({"specimen_id": number} | RESULTS | values).items() if value
    }
    return store_records(SYSTEM, [Change(clinic.pk, said)], "laboratory")[0].hold


def now(screening):
    return Screening.objects.get(pk=screening.pk)


def inputs_of(screening):
    return record_of(now(screening)).screening(screening.pk).inputs


def correct(screening, **values):
    edit = {"by_hand": True, "is_edit": True, "is_exact": True}
    submit_one(SYSTEM, Change(screening.clinic_id, values, screening_id=screening.pk, **edit))


def test_a_tube_goes_from_drawn_to_reported(clinic):
    screening, seen = drawn(clinic, "S1"), []
    for step in (services.send, services.receive, services.send, services.receive):
        seen += status_of("S1")
        step(SYSTEM, ids_of("S1"))
    report(clinic, "S1")
    assert [*seen, *status_of("S1")] == ["drawn", "sent", "received", "received", "reported"]
    assert Entry.objects.filter(kind__startswith="tube").count() == 2
    assert now(screening).routine and not outstanding([clinic.pk])


def test_results_that_come_with_their_number_cost_no_row(clinic):
    screen(clinic, specimen_id="S1")
    assert not Tube.objects.exists()


def test_a_tube_from_a_file_is_outstanding_and_overdue_after_a_week(clinic, tmp_path):
    (tmp_path / "in.csv").write_text(as_csv(QUESTIONNAIRE | {"specimen_id": "old"}))
    call_command("import_file", tmp_path / "in.csv", "--clinic", "A")
    drawn(clinic, "S7", days_ago=7), drawn(clinic, "S8", days_ago=8)
    assert {tube.number for tube in overdue([clinic.pk], clinic.today())} == {"OLD", "S8"}


@pytest.mark.parametrize(
    ("end", "why"), [(services.reject, "lipaemic"), (services.give_up, "lost")]
)
def test_a_failed_tube_is_drawn_again_where_it_matters_and_is_never_routine(clinic, end, why):
    people = {"S1": {}, "S2": LOW_ANYWAY, "S3": LOW_ANYWAY, "S4": REFERRED_ANYWAY}
    unsettled, low, accepted, referred = (drawn(clinic, n, **each) for n, each in people.items())
    follow(accepted, ("decision", {"on": str(clinic.today()), "refer": False}))
    assert not now(low).routine and outstanding([clinic.pk]).count() == 4
    end(SYSTEM, ids_of(*people), why)
    assert [now(each).step for each in (unsettled, low, accepted, referred)] == [
        "repeat_blood", "decision", "decision", "decision",
    ]  # fmt: skip
    assert not (now(low).routine or now(accepted).routine) and now(accepted).changed
    number = services.draw(SYSTEM, unsettled.pk, SOUND)
    assert now(unsettled).step == "blood"
    report(clinic, number)
    assert now(unsettled).routine and status_of(number) == ["reported"]


def test_a_result_for_a_rejected_tube_waits_and_is_never_routine(clinic):
    screening = drawn(clinic, "S1")
    services.reject(SYSTEM, ids_of("S1"), "haemolysed")
    services.receive(SYSTEM, ids_of("S1"))
    assert report(clinic, "S1") == report(clinic, "", patient_id="PS1") == "rejected_tube"
    unmatched.attach(SYSTEM, WaitingRow.objects.first(), screening.pk)
    assert (now(screening).recommendation, now(screening).routine) == ("no_referral", False)


def test_a_waiting_result_joins_when_the_rejection_is_retracted_or_the_tube_is_found(clinic):
    rejected, _lost = drawn(clinic, "S1"), drawn(clinic, "S2")
    services.reject(SYSTEM, ids_of("S1"), "damaged")
    services.give_up(SYSTEM, ids_of("S2"), "lost")
    assert report(clinic, "S1") and report(clinic, "S2") == "given_up_tube"
    with editing(SYSTEM, [rejected.patient_id]) as (patient,):
        entry = Entry.objects.get(kind="tube_rejected").pk
        retract(FollowUp(patient, patient.screenings[0]), "Wrong tube", entry=entry)
    services.receive(SYSTEM, ids_of("S2"))
    assert status_of("S1", "S2") == ["reported"] * 2 and not WaitingRow.objects.exists()


@pytest.mark.parametrize("spoiled", [{"fasting": "no"}, {"acid_suppressant": "yes"}])
def test_a_second_tube_replaces_what_the_first_spoiled(clinic, spoiled):
    screening = drawn(clinic, "S1", **spoiled)
    report(clinic, "S1")
    assert now(screening).step == "repeat_blood"
    services.draw(SYSTEM, screening.pk, SOUND | {"specimen_id": "S2"})
    assert (now(screening).step, now(screening).recommendation) == ("blood", "incomplete")
    report(clinic, "S1")
    assert "g17" not in inputs_of(screening) and status_of("S2") == ["drawn"]
    assert report(clinic, "S2", pg1="90", g17="9") is None
    assert now(screening).recommendation == "refer"
    call_command("undo_import", Import.objects.first().pk)
    assert status_of("S1", "S2") == ["reported", "drawn"]


@pytest.mark.parametrize("named", [{"number": "S1"}, {"number": "", "patient_id": "PS1"}])
def test_a_late_result_is_never_scored_with_another_tubes_answers(clinic, named):
    screening = drawn(clinic, "S1", fasting="no")
    services.draw(SYSTEM, screening.pk, SOUND | {"specimen_id": "S2"})
    assert report(clinic, **named) == "other_tube"
    if named["number"]:
        unmatched.attach(SYSTEM, WaitingRow.objects.get(), screening.pk)
        assert (inputs_of(screening)["fasting"], now(screening).step) == ("no", "blood")
        assert status_of("S1", "S2") == ["reported", "drawn"]


def test_the_rest_of_the_first_tubes_results_leaves_the_second_outstanding(clinic):
    screening = drawn(clinic, "S1")
    report(clinic, "S1", hp_igg="")
    services.draw(SYSTEM, screening.pk, SOUND | {"specimen_id": "S2"})
    assert report(clinic, "S1") is None
    assert status_of("S1", "S2") == ["reported", "drawn"]


def test_a_corrected_number_is_the_same_tube_and_the_old_one_leads_nowhere(clinic):
    screening = drawn(clinic, "S1")
    services.send(SYSTEM, ids_of("S1"))
    correct(screening, specimen_id="S11")
    assert list(Tube.objects.values_list("number", "status")) == [("S11", "sent")]
    correct(screening, specimen_id="")
    assert report(clinic, "S1") == report(clinic, "S11") == "unknown_specimen"
    assert not outstanding([clinic.pk])


def test_a_result_under_the_laboratorys_own_number_reports_the_tube(clinic):
    drawn(clinic, "S1")
    report(clinic, "LAB77", patient_id="PS1")
    assert list(Tube.objects.values_list("status", flat=True)) == ["reported"]


def test_a_tube_is_outstanding_again_when_its_results_are_taken_out(clinic):
    screening = drawn(clinic, "S1", **RESULTS)
    correct(screening, **dict.fromkeys(RESULTS, ""))
    assert status_of("S1") == ["drawn"]


@pytest.mark.parametrize("days_apart", [0, 3])
def test_a_merge_keeps_both_tubes_in_transit(clinic, days_apart):
    born = {"birth_date": "1970-06-15"}
    kept, other = drawn(clinic, "S1", **born), drawn(clinic, "S2", days_apart, **born)
    services.send(SYSTEM, ids_of("S1", "S2"))
    merge(SYSTEM, kept.patient_id, other.patient_id, "")
    assert status_of("S1", "S2") == ["sent", "sent"]
    assert report(clinic, "S2") is None
    assert status_of("S1", "S2") == ["sent", "reported"]
    assert report(clinic, "S1", pg1="90") is None
    assert status_of("S1", "S2") == ["reported", "reported"]


def test_a_tube_follows_a_move_and_a_transfer(clinic, other_clinic):
    screening, right = drawn(clinic, "S1"), screen(clinic, name="Li Na")
    shipment = services.send(SYSTEM, ids_of("S1"))
    move_screening(SYSTEM, screening.pk, screening.patient_id, right.patient_id, "")
    offer(SYSTEM, [right.patient_id], other_clinic, "")
    tube = outstanding([other_clinic.pk]).get()
    assert (tube.patient_id, tube.status, tube.shipment) == (right.patient_id, "sent", shipment)
    assert report(other_clinic, "S1") is None


def test_an_erasure_leaves_no_number(clinic):
    screening = drawn(clinic, "SECRET1")
    services.reject(SYSTEM, ids_of("SECRET1"), "other", "SECRET1 was dropped")
    erase(SYSTEM, screening.patient_id)
    assert not Tube.objects.exists()
    assert "SECRET" not in str(list(Entry.objects.values_list("data", "note")))


@pytest.mark.parametrize("reason", ["in_error", "died"])
def test_nobody_awaits_the_tube_of_a_screening_that_has_ended(clinic, reason):
    follow(drawn(clinic, "S1"), ("closure", {"on": str(clinic.today()), "reason": reason}))
    assert not outstanding([clinic.pk]) and services.send(SYSTEM, ids_of("S1")) is None


def test_tubes_travel_in_an_identified_export(clinic, other_clinic, tmp_path):
    screening = drawn(clinic, "S1")
    services.reject(SYSTEM, ids_of("S1"), "haemolysed")
    services.draw(SYSTEM, screening.pk, SOUND | {"specimen_id": "S2"})
    services.send(SYSTEM, ids_of("S2"))
    path = tmp_path / "out.csv"
    call_command("export_file", path, "--identified")
    path.write_text(path.read_text().replace("\nA,", "\nB,"))
    call_command("import_file", path)
    facts = Tube.objects.order_by("number").values_list("number", "status", "drawn_on", "rejection")
    assert list(facts.filter(clinic=other_clinic)) == list(facts.filter(clinic=clinic))


def test_a_number_in_use_is_refused_for_a_new_tube(clinic):
    screening, _other = drawn(clinic, "S1", days_ago=100), drawn(clinic, "S2")
    for number in ("s1", "S2"):
        with pytest.raises(Problem, match="Another tube"):
            services.draw(SYSTEM, screening.pk, SOUND | {"specimen_id": number})

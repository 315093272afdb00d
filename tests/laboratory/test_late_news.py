"""What comes after a tube's results, or after the decision, never leaves a wrong low risk."""

import pytest
from django.apps import apps
from django.core.management import call_command
from django.urls import reverse

from gcscreen.exchange.imports.inbox import Inbox
from gcscreen.exchange.models import Import
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.services import retract
from gcscreen.laboratory.tubes import services
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Entry, Screening, SpecimenNumber, Tube, WaitingRow
from gcscreen.screening.services import specimen_numbers
from gcscreen.screening.services.identity.erase import erase
from gcscreen.screening.services.submit import editing
from tests.exchange.conftest import import_file, page, upload  # noqa: F401
from tests.forms import accept
from tests.laboratory.samples import G17, PANEL, bundle, observation, obx, oru
from tests.laboratory.tubes import RESULTS, drawn, ids_of, status_of
from tests.operations.releases.replaying import patients_who_would_change
from tests.people import SYSTEM, record_of, resident_id
from tests.register.lists import enrol


@pytest.fixture
def send(import_file):  # noqa: F811
    def send(*rows, flags=()):
        sent = import_file(*rows, flags=flags)
        assert not sent.failed, sent.err
        assert counts_are_right()

    return send


def result(number, **values):
    return {"specimen_id": number} | RESULTS | values


def state_of(*screenings):
    found = Screening.objects.filter(pk__in=[each.pk for each in screenings]).order_by("id")
    return list(found.values_list("step", "recommendation", "changed"))


def undo_last():
    call_command("undo_import", Import.objects.first().pk)


@pytest.mark.parametrize("way", ["file", "scanner"])
def test_a_rejection_takes_the_tubes_results_out_of_the_score(send, sign_in, clinic, way):
    accepted, undecided = drawn(clinic, "A1"), drawn(clinic, "A2")
    send(result("A1"), result("A2"))
    accept(sign_in("clinician"), accepted)
    if way == "file":
        send(*({"specimen_id": number, "pg1": "溶血"} for number in ("A1", "A2")))
    else:
        sign_in("lab").post(reverse("scan_tubes"), {"numbers": "A1\nA2", "event": "haemolysed"})
    expected = [("decision", "incomplete", True), ("repeat_blood", "incomplete", False)]
    assert state_of(accepted, undecided) == expected
    send(result("A1"), result("A2"))
    assert state_of(accepted, undecided) == expected
    assert status_of("A1", "A2") == ["rejected"] * 2


@pytest.mark.parametrize("results", [(), PANEL, [obx(G17, "", status="X")]])
def test_an_hl7_message_rejects_its_tube(send, clinic, results):
    screening = drawn(clinic, "S1")
    send(result("S1"))
    specimen = "SPM|1|S1" + "|" * 19 + "RH^Hemolysis^HL70490"
    message = oru(*results, specimen, pid="PID|1||PS1", taken=f"{clinic.today():%Y%m%d}")
    assert "MSA|AA" in Inbox(SYSTEM, clinic, "LIS").answer_hl7(message.encode())
    assert state_of(screening) == [("repeat_blood", "incomplete", False)]
    assert Tube.objects.get().rejection == "haemolysed"


def test_an_unsatisfactory_fhir_specimen_gives_no_result(read):
    specimen = {"resourceType": "Specimen", "status": "unsatisfactory"}
    specimen["identifier"] = [{"value": "S1"}]
    change = read(bundle(specimen, observation(specimen={"reference": "urn:uuid:0"}))).change
    assert change.rejects and "pg1" not in change.values


def test_the_preview_says_that_a_row_rejects_its_tube(sign_in, clinic):
    drawn(clinic, "A1")
    lab = sign_in("lab")
    assert "Tube rejected: Haemolysed" in page(lab, upload(lab, "specimen_id,pg1\nA1,溶血\n"))


def test_an_undone_rejection_gives_the_results_back(send, clinic):
    screening = drawn(clinic, "A1")
    send(result("A1"))
    send({"specimen_id": "A1", "remark": "rejected"})
    undo_last()
    assert state_of(screening) == [("decision", "no_referral", False)]


def retract_rejection(screening):
    with editing(SYSTEM, [screening.patient_id]) as (patient,):
        entry = Entry.objects.get(kind="tube_rejected").pk
        retract(FollowUp(patient, patient.screenings[0]), "Wrong tube", entry=entry)
    assert patients_who_would_change() == []
    return record_of(screening).screenings[0].inputs


def test_a_retracted_rejection_gives_the_results_back(send, clinic):
    screening = drawn(clinic, "A1")
    send(result("A1", g17="9"))
    services.reject(SYSTEM, ids_of("A1"), "haemolysed")
    retract_rejection(screening)
    assert (state_of(screening), status_of("A1")) == ([("decision", "refer", False)], ["reported"])


def test_results_withdrawn_while_their_tube_is_rejected_never_come_back(send, clinic):
    screening = drawn(clinic, "S1")
    send(result("S1"))
    services.reject(SYSTEM, ids_of("S1"), "haemolysed")
    withdrawal = oru(obx(G17, "", status="W"), pid="PID|1||PS1", taken=f"{clinic.today():%Y%m%d}")
    for _twice in range(2):
        assert "MSA|AA" in Inbox(SYSTEM, clinic, "LIS").answer_hl7(withdrawal.encode())
    assert Entry.objects.filter(cause="withdrawal").count() == 1
    assert "g17" not in retract_rejection(screening)
    assert state_of(screening)[0][1] == "incomplete" and counts_are_right()
    for message in Import.objects.order_by("pk")[1:]:
        call_command("undo_import", message.pk)
    assert state_of(screening) == [("decision", "no_referral", False)]


@pytest.mark.parametrize(("second", "g17", "fasting"), [(None, "1", "no"), ("9", "9", "yes")])
def test_a_retracted_rejection_never_mixes_two_tubes(send, clinic, second, g17, fasting):
    screening = drawn(clinic, "A1", fasting="no")
    send(result("A1"))
    send({"specimen_id": "A1", "remark": "rejected"})
    services.draw(SYSTEM, screening.pk, {"specimen_id": "A2", "fasting": "yes"})
    if second:
        send(result("A2", g17=second))
    inputs = retract_rejection(screening)
    assert (inputs["g17"], inputs["fasting"]) == (g17, fasting)
    assert status_of("A2") == ["reported" if second else "drawn"]


def test_a_scan_never_rejects_last_years_tube(send, sign_in, clinic):
    drawn(clinic, "12", days_ago=365)
    send(result("12"))
    sign_in("lab").post(reverse("scan_tubes"), {"numbers": "12", "event": "haemolysed"})
    assert status_of("12") == ["reported"]


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        ({"status": "rejected"}, "rejected"),
        ({"rejected": "yes"}, "rejected"),
        ({"标本状态": "不合格"}, "rejected"),
        ({"体检结论": "不合格"}, "reported"),
        ({"rejected": "no"}, "reported"),
    ],
)
def test_results_beside_a_rejection_are_not_scored(send, clinic, cells, status):
    screening = drawn(clinic, "A1")
    send(result("A1") | cells)
    assert status_of("A1") == [status]
    assert state_of(screening)[0][1] == ("incomplete" if status == "rejected" else "no_referral")


@pytest.mark.parametrize("spoiled", [{"fasting": "no"}, {"g17_delayed": "yes"}])
@pytest.mark.parametrize("named", [{"specimen_id": "A1"}, {"patient_id": "PA1"}])
def test_a_whole_files_answer_never_overrules_the_nurse(send, clinic, spoiled, named):
    screening = drawn(clinic, "A1", specimen_id=named.get("specimen_id"), **spoiled)
    flags = ("--clinic", "A", "--fasting-on-time")
    for _twice in range(2):
        send(named | RESULTS, flags=flags)
        assert state_of(screening) == [("repeat_blood", "incomplete", False)]
    new_sample = {"patient_id": "PA1", "pg1": "90", "pg2": "9", "g17": "1.2"}
    send(RESULTS | new_sample, flags=flags)
    assert state_of(screening) == [("decision", "no_referral", False)]


def test_an_undone_file_brings_bulk_decisions_back_and_keeps_a_referral(send, sign_in, clinic):
    low, referred = drawn(clinic, "A1"), drawn(clinic, "A2")
    send(result("A1"), result("A2", g17="9"))
    accept(sign_in("clinician"), low, referred)
    undo_last()
    assert state_of(low, referred) == [
        ("decision", "incomplete", True), ("to_book", "incomplete", True)
    ]  # fmt: skip
    assert status_of("A1", "A2") == ["drawn"] * 2


def test_an_undone_file_that_comes_again_changes_only_the_decisions_that_it_overtakes(
    send, sign_in, clinic
):
    low, referred, worse = (drawn(clinic, number) for number in ("A1", "A2", "A3"))
    send(result("A1"), result("A2", g17="9"), result("A3"))
    accept(sign_in("clinician"), low, referred, worse)
    before = state_of(low, referred)
    for _twice in range(2):
        undo_last()
        assert all(changed for *_rest, changed in state_of(low, referred, worse))
        send(result("A1"), result("A2", g17="9"), result("A3", g17="9"))
        assert state_of(low, referred, worse) == [*before, ("decision", "refer", True)]
    erase(SYSTEM, low.patient_id)
    assert "A1" not in str(list(Entry.objects.values_list("data")))


def test_the_result_of_an_erased_persons_tube_brings_nothing_back(send, clinic):
    who = {"name": "吕长江", "national_id": resident_id(), "phone": "10055501234"}
    who |= {"locality": "Hamlet", "address": "Lane 77"}
    (number,), person = specimen_numbers.issue(1), enrol(clinic, **who)
    screening = drawn(clinic, number, patient_id=person.number, birth_date="1970-06-15", **who)
    drawn(clinic, "A2")
    services.send(SYSTEM, ids_of(number, "A2"))
    erase(SYSTEM, screening.patient_id)
    send(result(number, name=who["name"]), result("A2", name="Zhang Wei"))
    tables = set(apps.get_models()) - {SpecimenNumber}  # It says only that a number was given.
    stored = str([list(model._base_manager.values()) for model in tables])
    assert [each for each in (*who.values(), number, person.number) if each in stored] == []
    assert Tube.objects.get().status == "reported"


@pytest.mark.parametrize("pid", ["PID|1||PS1", "PID|1||PS1||Lv^Changjiang", "PID|1||||吕长江"])
def test_an_erased_persons_late_message_is_not_kept(clinic, pid):
    erase(SYSTEM, drawn(clinic, "S1", name="吕长江").patient_id)
    message = oru(*PANEL, pid=pid, taken=f"{clinic.today():%Y%m%d}")
    answer = Inbox(SYSTEM, clinic, "LIS").answer_hl7(message.encode())
    assert "MSA|AA" in answer and "erased" in answer
    assert not WaitingRow.objects.exists()


def test_a_laboratorys_own_number_is_left_out_only_for_the_erased_person(send, clinic):
    erase(SYSTEM, drawn(clinic, "12", name="吕长江").patient_id)
    send(result("12", name="吕长江"), result("12", name="王芳"))
    assert ["王芳" in row.data for row in WaitingRow.objects.all()] == [True]
    drawn(clinic, "12", name="吕长江", patient_id="namesake")
    send(result("12", name="吕长江"))
    assert status_of("12") == ["reported"]

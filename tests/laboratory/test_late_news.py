"""What comes after a tube's results, or after the decision, never leaves a wrong low risk."""

import pytest
from django.apps import apps
from django.core.management import call_command
from django.urls import reverse

from gcscreen.exchange.imports.inbox import Inbox
from gcscreen.exchange.models import Import
from gcscreen.laboratory.tubes import services
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Screening, SpecimenNumber, Tube
from gcscreen.screening.services import specimen_numbers
from gcscreen.screening.services.identity.erase import erase
from tests.exchange.conftest import import_file, page, upload  # noqa: F401
from tests.forms import accept
from tests.laboratory.samples import G17, PANEL, bundle, observation, obx, oru
from tests.laboratory.tubes import RESULTS, drawn, ids_of, status_of
from tests.people import SYSTEM, resident_id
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

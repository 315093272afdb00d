"""One file from a central laboratory, for all its clinics and with no clinic column."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.urls import reverse

from gcscreen.clinics.models import Membership
from gcscreen.exchange.models import Import
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Screening, Tube, WaitingRow
from gcscreen.screening.services.identity.erase import erase
from tests.exchange.conftest import as_csv, page, press, upload
from tests.laboratory.tubes import RESULTS, drawn, status_of
from tests.people import SYSTEM, record_of, waiting_rows


@pytest.fixture
def send(import_file):
    return lambda *rows: import_file(*rows, flags=())


@pytest.fixture
def lab(sign_in, other_clinic):
    client = sign_in("lab")
    Membership.objects.create(staff=client.staff, clinic=other_clinic, role="lab")
    return client


def result(number, **values):
    return {"specimen_id": number} | RESULTS | values


def g17_of(screening):
    return record_of(screening).screening(screening.pk).inputs.get("g17")


def test_each_row_goes_to_its_tube_and_an_undo_makes_it_outstanding(send, clinic, other_clinic):
    first, second, _lost = drawn(clinic, "A1"), drawn(other_clinic, "B1"), drawn(clinic, "A2")
    assert not send(result("a1"), result("B1", g17="9"), {"specimen_id": "A2"}).failed
    assert (g17_of(first), g17_of(second)) == ("1", "9")
    assert status_of("A1", "B1", "A2") == ["reported", "reported", "drawn"]
    assert set(Import.objects.get().clinics.all()) == {clinic, other_clinic}
    call_command("undo_import", Import.objects.get().pk)
    assert status_of("A1", "B1", "A2") == ["drawn"] * 3
    assert counts_are_right()


@pytest.mark.parametrize(
    ("cells", "reason"),
    [
        ({"remark": "haemolysed"}, "haemolysed"),
        ({"remark": "標本破損"}, "damaged"),
        ({"remark": "Rejected: QNS"}, "too_little"),
        ({"pg1": "溶血", "pg2": "溶血"}, "haemolysed"),
        ({"pg1": "rejected"}, "other"),
        ({"标本状态": "标本不合格（脂血）"}, "lipaemic"),
        ({"rejected": "yes"}, "other"),
        ({"rejected": "no"}, None),
        ({"remark": "not rejected"}, None),
    ],
)
def test_a_row_can_reject_its_tube(send, clinic, cells, reason):
    drawn(clinic, "A1"), drawn(clinic, "A2")
    rows = result("A2"), {"specimen_id": "A1"} | cells
    assert not send(*rows).failed
    assert Tube.objects.get(number="A1").rejection == reason
    assert Screening.objects.get(specimen_id="A1").step == ("repeat_blood" if reason else "blood")
    assert "Nothing changed" in send(*rows).out


def test_a_row_for_no_tube_joins_when_its_tube_is_entered(send, clinic, other_clinic):
    drawn(clinic, "A1")
    send(result("A1"), result("B7"))
    assert [each.row.hold for each in waiting_rows()] == ["no_tube"]
    assert g17_of(drawn(other_clinic, "B7")) == "1"
    assert not waiting_rows()


@pytest.mark.parametrize("flags", [(), ("--clinic", "A")])
def test_a_waiting_row_never_joins_a_tube_drawn_after_it_came(import_file, clinic, flags):
    import_file(result("12"), flags=flags)
    row = WaitingRow.objects.get()
    WaitingRow.objects.update(at=row.at - timedelta(30))
    assert g17_of(drawn(clinic, "12")) is None
    assert len(waiting_rows()) == 1


def test_the_laboratory_chooses_between_two_clinics_tubes(lab, sign_in, clinic, other_clinic):
    ours, theirs = drawn(clinic, "12"), drawn(other_clinic, "12")
    batch = upload(lab, as_csv(result("12")), clinic="")
    assert "on tubes of two clinics" in page(lab, batch)
    press(lab, batch, "confirm")
    url = reverse("waiting_row", args=[WaitingRow.objects.get().pk])
    assert {clinic.name, other_clinic.name} <= {
        each.clinic.name for each, _differences in lab.get(url).context["candidates"]
    }
    staff = lab.staff
    assert sign_in("nurse", WaitingRow.objects.get().clinic).get(url).status_code == 404
    sign_in("lab")
    Membership.objects.filter(staff=staff, clinic=other_clinic).update(staff=lab.staff)
    lab.post(url, {"screening": theirs.pk})
    assert (g17_of(ours), g17_of(theirs)) == (None, "1")
    call_command("undo_import", batch.pk)
    assert g17_of(theirs) is None


def test_a_name_tells_two_tubes_apart(send, clinic, other_clinic):
    drawn(clinic, "12")
    theirs = drawn(other_clinic, "12", name="Li Na")
    send(result("12", name="Li Na"))
    assert g17_of(theirs) == "1"


def test_a_laboratory_reaches_no_other_clinics_tube(sign_in, clinic, other_clinic):
    theirs = drawn(other_clinic, "B1")
    lab = sign_in("lab")
    press(lab, upload(lab, as_csv(result("B1"))), "confirm")
    assert g17_of(theirs) is None and len(waiting_rows()) == 1


@pytest.mark.parametrize("is_same_clinic", [True, False])
def test_last_years_number_goes_to_this_years_tube(send, clinic, other_clinic, is_same_clinic):
    old = drawn(clinic, "12", days_ago=365)
    send(result("12"))
    new = drawn(clinic if is_same_clinic else other_clinic, "12", patient_id="new", name="Li Na")
    assert "Nothing changed" in send(result("12")).out
    send(result("12", pg1="61", g17="9"))
    assert (g17_of(old), g17_of(new)) == ("1", "9")


def test_it_waits_while_last_years_tube_is_outstanding_too(send, clinic, other_clinic):
    both = drawn(clinic, "12", days_ago=365), drawn(other_clinic, "12")
    send(result("12"))
    assert [*map(g17_of, both)] == [None, None] and len(waiting_rows()) == 1


def test_an_erasure_removes_a_row_that_waits_at_another_clinic(send, clinic, other_clinic):
    drawn(clinic, "A1"), drawn(clinic, "12")
    theirs = drawn(other_clinic, "12")
    send(result("A1"), result("12"))
    erase(SYSTEM, theirs.patient_id)
    assert not WaitingRow.objects.exists()


def test_questionnaires_still_need_their_clinic(send, clinic):
    sent = send(result("A1", patient_id="1", symptoms="none"))
    assert sent.failed and not Screening.objects.exists()

import re

import pytest
from django.urls import reverse

from gcscreen.clinics.models import Clinic, Membership
from gcscreen.screening.models import Entry, SpecimenNumber, Tube
from tests.laboratory.tubes import REFERRED_ANYWAY, drawn, ids_of, status_of
from tests.people import follow


@pytest.fixture
def tracking(clinic, other_clinic):
    Clinic.objects.update(tracks_specimens=True)


def scan(client, numbers, event="received"):
    sent = {"numbers": "\r\n".join(numbers), "event": event}
    return client.post(reverse("scan_tubes"), sent, follow=True).context["scanned"]


def numbers_in(tubes):
    return [tube.number for tube in tubes]


def test_the_laboratory_scans_a_box_in_and_learns_what_is_missing(
    tracking, sign_in, clinic, other_clinic
):
    drawn(clinic, "A1"), drawn(clinic, "A2"), drawn(other_clinic, "B1")
    drawn(clinic, "12"), drawn(other_clinic, "12")
    nurse = sign_in("nurse")
    sent = nurse.post(reverse("send_tubes"), {"chosen": ids_of("A1", "A2", "B1")})
    assert nurse.post(reverse("send_tubes"), {"chosen": ids_of("A1", "A2", "B1")}).url == sent.url
    assert "A2" in nurse.get(sent.url).text and status_of("B1") == ["drawn"]
    lab = sign_in("lab")
    Membership.objects.create(staff=lab.staff, clinic=other_clinic, role="lab")
    scanned = scan(lab, ["a1", "A1", "B1", "12", "GS0000000001", "?"])
    assert (numbers_in(scanned["done"]), numbers_in(scanned["missing"])) == (["A1", "B1"], ["A2"])
    assert [why.split()[0] for _number, why in scanned["doubts"]] == ["Several", "This", "No"]
    assert numbers_in(scan(lab, ["B1"], "haemolysed")["done"]) == ["B1"]
    assert numbers_in(scan(lab, ["B1"])["unchanged"]) == ["B1"]


def test_giving_up_needs_a_reason_and_spares_a_tube_reported_meanwhile(tracking, sign_in, clinic):
    drawn(clinic, "A1"), drawn(clinic, "A2")
    nurse, url = sign_in("nurse"), reverse("give_up_tubes")
    form = {
        "asked": "yes",
        "everyone": nurse.post(url, {"chosen": ids_of("A1", "A2")}).context["ids"],
    }
    assert nurse.post(url, form).context["form"].errors
    drawn(clinic, "A2", pg1="80")
    nurse.post(url, form | {"why": "lost"})
    assert status_of("A1", "A2") == ["lost", "reported"]


def test_a_clinic_that_tracks_nothing_sees_its_tubes_and_can_give_up_old_ones(sign_in, clinic):
    settled, nurse = drawn(clinic, "NEW1", **REFERRED_ANYWAY), sign_in("nurse")
    for page in (reverse("home"), reverse("screening", args=[settled.pk]), reverse("lab_run")):
        assert "/tubes/" not in nurse.get(page).text and "draw-blood" not in nurse.get(page).text
    assert "is_repeat" not in nurse.get(reverse("lab_run")).text
    assert "NEW1" in nurse.get(reverse("worklist", args=["blood"])).text
    drawn(clinic, "OLD1", days_ago=400, **REFERRED_ANYWAY)
    assert "Chase overdue tubes" in nurse.get(reverse("home")).text
    assert "Give them up" in nurse.get(reverse("tubes"), {"overdue": 1}).text
    url = reverse("give_up_tubes") + "?old=1"
    nurse.post(
        url, {"asked": "yes", "everyone": nurse.get(url).context["ids"], "why": "not_needed"}
    )
    assert status_of("OLD1", "NEW1") == ["cancelled", "drawn"]
    assert "OLD1" not in nurse.get(reverse("worklist", args=["blood"])).text


def test_a_second_nurse_is_asked_before_she_draws_another_tube(tracking, sign_in, clinic):
    url = reverse("draw_blood", args=[drawn(clinic, "", patient_id="1").pk])
    answers = {"fasting": "yes", "g17_delayed": "no", "acid_suppressant": "no"}
    assert sign_in("nurse").post(url, answers).status_code == 302
    assert "has no result yet" in sign_in("nurse").post(url, answers).text
    assert Tube.objects.count() == Entry.objects.filter(kind="tube_drawn").count() == 1


def test_blank_labels_are_made_once_and_never_reprinted_once_used(tracking, sign_in, clinic):
    nurse = sign_in("nurse")
    sheet = nurse.post(reverse("blank_labels"), {"count": 3}).url
    assert nurse.post(reverse("blank_labels"), {"count": 3}).url == sheet
    used, *free = SpecimenNumber.objects.values_list("pk", flat=True)
    drawn(clinic, used)
    page = nurse.get(sheet).text
    assert len(free) == 2 and all(number in page for number in free) and used not in page


def test_another_clinics_tubes_are_out_of_reach(tracking, sign_in, other_clinic):
    drawn(other_clinic, "B1")
    nurse, sent = sign_in("nurse"), {"chosen": ids_of("B1")}
    for name in ("tube_labels", "send_tubes", "receive_tubes", "give_up_tubes"):
        assert "B1<" not in nurse.post(reverse(name), sent, follow=True).text
    nurse.post(reverse("reject_tubes"), sent | {"asked": "yes", "why": "damaged"})
    assert scan(nurse, ["B1"])["doubts"] and status_of("B1") == ["drawn"]


def test_awaiting_blood_counts_from_the_draw_whatever_has_happened_since(sign_in, clinic):
    screening, today = drawn(clinic, "A1", days_ago=37, **REFERRED_ANYWAY), str(clinic.today())
    booking = {"on": today, "status": "booked", "appointment": today, "time": "14:35:00"}
    follow(screening, ("referral", booking))
    page = sign_in("nurse").get(reverse("worklist", args=["blood"])).text
    assert re.search(r">\s*37\s*<", page) and "14:35" not in page

"""Deciding many at once, and one after another."""

import re
from html import unescape

import pytest
from django.urls import reverse

from gcscreen.clinics.models import Clinic, Membership
from gcscreen.screening.models import Screening
from gcscreen.screening.services.questionnaires import join_queue
from tests.forms import accept, errors, save, send
from tests.people import LOW, follow, screen

LIST = reverse("worklist", args=["decision"])
MEDIUM = {"g17": "9"}


@pytest.fixture
def doctor(sign_in):
    return sign_in("clinician")


def ticks(client, tab):
    return [line.tick for line in client.get(LIST, {tab: 1}).context["table"].lines]


def send_ticks(client, chosen):
    return client.post(reverse("accept_in_bulk"), {"chosen": chosen}, follow=True).text


def refer_to(clinic, unit):
    Clinic.objects.filter(pk=clinic.pk).update(has_endoscopy=False, usual_unit=unit)


def press_accept(client, page):
    form = re.search(
        r'<form method="post"\s+action="([^"]*/decide/.*?)".*?</form>', page.text, re.S
    )
    fields = dict(re.findall(r'name="(\w+)"\s+value="(.*?)"', form[0]))
    return client.post(unescape(form[1]), fields, follow=True)


def test_plain_referrals_go_to_each_clinics_usual_unit(doctor, clinic, other_clinic):
    refer_to(clinic, other_clinic)
    Membership.objects.create(staff=doctor.staff, clinic=other_clinic, role="clinician")
    screen(clinic, smoking="yes", **MEDIUM)
    screen(other_clinic, birth_date="1950-01-01", **MEDIUM)
    chosen = ticks(doctor, "referrals")
    assert "accepted: 2" in send_ticks(doctor, chosen)
    assert "accepted" not in send_ticks(doctor, chosen)
    assert set(Screening.objects.values_list("clinic__code", "unit__code", "step")) == {
        ("A", "B", "to_book"),
        ("B", None, "to_book"),
    }


def test_the_others_say_why_and_are_never_decided_in_bulk(doctor, clinic):
    reasons = {
        "Black, tarry stools": MEDIUM | {"symptoms": "melaena"},
        "not validated for this person": MEDIUM | {"exclusions": "gastroscopy_risk"},
        "Age: 86": {"birth_date": "1940-01-01"},
        "“Fainted”": MEDIUM | {"remark": "Fainted"},
        "Gastrin-17 is above 100": {"g17": "150"},
        "safety questions were not asked": MEDIUM | {"symptoms": ""},
        "Smoking": LOW | {"smoking": "yes"},
    }
    for number, values in enumerate(reasons.values()):
        given = LOW | values | {"patient_id": str(number)}
        screen(clinic, {name: value for name, value in given.items() if value})
    page = doctor.get(LIST)
    assert [tab.size for tab in page.context["tabs"]] == [len(reasons), 0, 0]
    for line, row in zip(page.context["table"].lines, page.context["rows"], strict=True):
        assert list(reasons)[int(row.code)] in " ".join(cell for _, cell in line.cells)
    accept(doctor, *Screening.objects.all())
    assert not Screening.objects.exclude(step="decision")


def test_a_patient_with_an_alarm_at_another_screening_is_not_decided_in_bulk(doctor, clinic):
    screen(clinic, screening_date="2025-01-01", symptoms="melaena")
    accept(doctor, screen(clinic, **MEDIUM))
    assert not Screening.objects.exclude(step="decision")


@pytest.mark.parametrize("unit_stops", [False, True])
def test_with_nowhere_to_refer_someone_must_choose(doctor, clinic, other_clinic, unit_stops):
    refer_to(clinic, other_clinic if unit_stops else None)
    refer_to(other_clinic, None)
    screening = screen(clinic, **MEDIUM)
    assert "no usual endoscopy unit" in doctor.get(LIST).text
    accept(doctor, screening)
    assert Screening.objects.get().step == "decision"


def test_whoever_changed_after_the_list_was_shown_is_left_and_the_clinician_told(doctor, clinic):
    same, changed = (screen(clinic, LOW, patient_id=code) for code in ("same", "changed"))
    chosen = ticks(doctor, "routine")
    save(doctor, "blood", changed, g17="9", reason="Reissued")
    page = send_ticks(doctor, chosen)
    assert "accepted: 1" in page and "after the list was shown: 1" in page
    send_ticks(doctor, ["x", "9" * 30, str(changed.pk)])
    steps = dict(Screening.objects.values_list("id", "step"))
    assert steps == {same.pk: "recall_screening", changed.pk: "decision"}


def test_an_alarm_that_comes_after_the_list_was_shown_stops_its_acceptance(doctor, clinic):
    typed, on_phone, _calm = (
        screen(clinic, LOW, patient_id=name, name=name) for name in ("Li Na", "Zhang Wei", "Wu Yi")
    )
    chosen = ticks(doctor, "routine")
    screen(clinic, LOW, patient_id="Li Na", name="Li Na", symptoms="melaena")
    for name, symptoms in (("Zhang Wei", "dysphagia"), ("Wu Yi", "none")):
        join_queue(clinic, {"name": name, "birth_date": LOW["birth_date"], "symptoms": symptoms})
    assert "accepted: 1" in send_ticks(doctor, chosen)
    page = doctor.get(LIST)
    assert [row.id for row in page.context["rows"]] == [typed.pk, on_phone.pk]
    for each in (page, doctor.get(reverse("screening", args=[on_phone.pk]))):
        assert "phone hold an alarm symptom" in each.text


def test_an_emptied_tab_leads_to_the_next_with_the_same_filter(doctor, clinic):
    screen(clinic, locality="Hill", **MEDIUM)
    screen(clinic, LOW, patient_id="2", locality="Hill")
    screen(clinic, patient_id="3", locality="Lake")
    sent = {"chosen": ticks(doctor, "referrals"), "next": f"{LIST}?locality=Hill&referrals=1"}
    assert doctor.post(reverse("accept_in_bulk"), sent).url == f"{LIST}?locality=Hill&routine=1"


def test_nobody_is_referred_to_a_unit_that_the_list_did_not_show(doctor, clinic, other_clinic):
    screen(clinic, **MEDIUM)
    chosen = ticks(doctor, "referrals")
    refer_to(clinic, other_clinic)
    send_ticks(doctor, chosen)
    assert Screening.objects.get().step == "decision"


def test_one_click_decides_and_leads_to_the_next(doctor, clinic, other_clinic):
    refer_to(clinic, other_clinic)
    screen(clinic, patient_id="elsewhere", locality="Lake", symptoms="melaena")
    for code, values in {
        "skipped": {"symptoms": "melaena"},
        "outside": {"symptoms": "abdominal_pain"},
        "low": {"smoking": "yes"},
    }.items():
        screen(clinic, patient_id=code, locality="Hill", **values)
    second = doctor.get(LIST, {"locality": "Hill"}).context["rows"][1]
    page = doctor.get(reverse("screening", args=[second.id]) + second.query)
    for code in ("outside", "low", "skipped"):
        assert page.context["patient"].ids == [code]
        page = press_accept(doctor, page)
    assert page.redirect_chain[-1][0] == f"{LIST}?locality=Hill"
    assert set(Screening.objects.values_list("patient__code", "step", "unit__code")) == {
        ("elsewhere", "decision", None),
        ("skipped", "to_book", "B"),
        ("outside", "to_book", "B"),
        ("low", "recall_screening", None),
    }


def test_a_decision_outside_the_list_stays_with_the_patient_and_offers_the_next(doctor, clinic):
    first, other = screen(clinic, **MEDIUM), screen(clinic, patient_id="2")
    page = press_accept(doctor, doctor.get(reverse("screening", args=[first.pk])))
    assert page.context["screening"].id == first.pk
    assert page.context["next_to_decide"].startswith(reverse("screening", args=[other.pk]))


def test_no_gastroscopy_outside_the_rule_needs_a_reason(doctor, clinic):
    screening = screen(clinic, symptoms="abdominal_pain")
    assert "reason" in errors(send(doctor, "decide", screening, refer="no_gastroscopy"))


def test_the_timeline_groups_entries_by_round(doctor, clinic):
    older, newer = screen(clinic, screening_date="2023-01-01"), screen(clinic)
    follow(older, ("call", {"on": "2026-05-01", "outcome": "agreed"}))
    follow(newer, ("consent", {"on": "2026-04-01", "given": False}))
    rounds = doctor.get(reverse("screening", args=[newer.pk])).context["rounds"]
    assert [(each.title, {str(moment.title) for moment in each.moments}) for each in rounds] == [
        ("Screened: 31 Mar 2026", {"Assessed"}),
        ("Screened: 1 Jan 2023", {"Assessed", "Call"}),
        ("About the patient", {"Consent"}),
    ]

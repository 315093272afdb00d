"""The Endoscopy quality page."""

import pytest
from django.urls import reverse

from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.domain.entries import KINDS
from gcscreen.screening.models import Entry
from gcscreen.screening.services.changes import Change, Noted
from gcscreen.screening.services.submit import submit
from gcscreen.screening.services.undo import undo
from tests.forms import save
from tests.people import SYSTEM, P, follow, screen

REPORT = {"on": "2026-04-10", "seen": ["normal_or_non_atrophic"], "biopsies": []}
TYPED = {"on": "2026-04-10", "seen": "normal_or_non_atrophic", "biopsies": "none"}


def figures(client, **query):
    """Each row's volume, then each share's numerator and denominator."""
    content = client.get(reverse("endoscopy_quality"), query).context["content"]
    rows = content.panels[0].rows if content else []
    return {
        who.text: [volume.number, *(tuple(part.number for part in each.parts) for each in shares)]
        for who, volume, *shares in rows
    }


def volumes(client, **query):
    return {name: row[0] for name, row in figures(client, **query).items()}


def referred_and_scoped(number, clinic, unit):
    """Dr Wu does 20 of 23. Every second one is biopsied, and the first two of those are cancer."""
    report = REPORT | {
        "endoscopist": "Dr Wu" if number < 20 else "Dr An",
        "minutes": 7 if number < 15 else 6,
        "complete": number != 1,
        "biopsies": [] if number % 2 else ["antrum"],
        "complications": ["bleeding" if number == 3 else "none"],
    }
    entries = [("decision", {"on": "2026-04-01", "refer": True, "unit": unit.pk})]
    entries.append(("gastroscopy", report))
    if not number % 2:
        vienna = "5" if number < 4 else "1"
        entries.append(("pathology", {"on": "2026-04-15", "exam": "2026-04-10", "vienna": vienna}))
    noted = tuple(Noted(KINDS[kind].checked(data)) for kind, data in entries)
    return Change(clinic.pk, P | {"patient_id": str(number), "name": f"P{number}"}, entries=noted)


def test_a_unit_sees_the_gastroscopies_that_it_did_whoever_referred_them(
    sign_in, clinic, other_clinic
):
    submit(SYSTEM, [referred_and_scoped(number, clinic, other_clinic) for number in range(23)])
    assert figures(sign_in("clinician")) == {}
    unit = sign_in("clinician", other_clinic)
    assert figures(unit) == {
        "Dr An": [3, (0, 3), (3, 3), (2, 3), (0, 3), (0, 3)],
        "Dr Wu": [20, (15, 20), (19, 20), (10, 20), (2, 19), (1, 20)],
    }
    assert reverse("endoscopy_quality") in unit.get(reverse("dashboard")).text
    few, many = unit.get(reverse("endoscopy_quality")).context["content"].panels[0].rows
    assert (few[2].text, few[2].interval) == ("–", None)
    # Wilson's interval for 15 of 20.
    interval = many[2].interval
    assert (interval.low, interval.high) == pytest.approx((0.5313, 0.8881), abs=1e-4)
    assert "Dr Wu,20,0.75" in unit.get(reverse("endoscopy_download", args=["endoscopists"])).text
    for days, volume in {
        "04-01 04-09": 0,
        "04-10 04-10": 20,
        "04-11 04-30": 0,
        "03-20 04-20": 20,
    }.items():
        dates = dict(zip(("from", "to"), (f"2026-{day}" for day in days.split()), strict=True))
        assert volumes(unit, **dates).get("Dr Wu", 0) == volume
    assert unit.get(reverse("endoscopy_quality"), {"clinic": clinic.code}).status_code == 404


def test_several_units_are_listed_by_name(sign_in, clinic, other_clinic):
    for each in (clinic, other_clinic):
        follow(screen(each), ("gastroscopy", REPORT))
    assert list(volumes(sign_in("administrator"))) == ["Hillside Clinic", "Riverside Clinic"]


def test_the_counts_follow_amendments_retractions_errors_and_undo(sign_in, clinic):
    doctor, screening = sign_in("clinician"), screen(clinic)
    save(doctor, "gastroscopy", screening, **TYPED, endoscopist="Dr Wu")
    save(doctor, "gastroscopy", screening, **TYPED, endoscopist="Dr An", reason="Wrong name")
    assert volumes(doctor) == {"Dr An": 1}
    second = save(
        doctor, "gastroscopy", screen(clinic, patient_id="2"), **TYPED, endoscopist="dr. an"
    )
    submit(SYSTEM, [Change(clinic.pk, P | {"patient_id": "3", "finding": "gastric_ulcer"})], 7)
    assert volumes(doctor) == {"Dr An": 2, "Not recorded": 1}
    undo(SYSTEM, 7)
    save(doctor, "close", second, closure="in_error", reason="Twice")
    first = Entry.objects.filter(kind="gastroscopy").earliest("id")
    save(doctor, "retract", screening, entry=first.pk, reason="Wrong patient")
    assert volumes(doctor) == {}
    assert counts_are_right()


def test_a_gastroscopy_outside_the_programme_is_no_units_work(sign_in, clinic):
    clinic.has_endoscopy = False
    clinic.save()
    doctor = sign_in("clinician")
    save(doctor, "gastroscopy", screen(clinic), **TYPED)
    assert volumes(doctor) == {}

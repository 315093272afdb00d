"""Family history, smoking and a precancerous condition, once known, stay known."""

import random

import pytest
from django.urls import reverse

from gcscreen.exchange.imports.services import store_records
from gcscreen.screening.counts.rebuild import recount
from gcscreen.screening.domain import patient_record
from gcscreen.screening.models import Screening
from gcscreen.screening.services.changes import Change
from scoring.remembered import results_afresh
from scoring.rules import facts
from tests.followup.test_pathway import lists_of
from tests.people import LOW, SYSTEM, follow, record_of, screen

EARLIER = {"screening_date": "2024-03-01"}
SCOPED = {"gastroscopy_date": "2024-03-20"}
DENIALS = dict.fromkeys(facts.RISKS, "no")
ACCEPTED = ("decision", {"on": "2026-04-01", "refer": False})


@pytest.mark.parametrize(
    ("earlier", "shown"),
    [
        ({"family_history": "yes"}, "Family history"),
        ({"smoking": "yes"}, "Smoking"),
        ({"cigarettes_per_day": "20", "smoking_years": "30"}, "Smoking"),
        ({"smoking": "no", "smoking_years": "30"}, "Smoking"),
        ({"precancerous_condition": "yes"}, "Known precancerous condition"),
        (SCOPED | {"finding": "gastric_polyp"}, "Known precancerous condition"),
        (SCOPED | {"finding": "intestinal_metaplasia"}, "Known precancerous condition"),
    ],
)
@pytest.mark.parametrize("answers", [{}, DENIALS])
def test_a_risk_carries_over_and_is_shown(sign_in, clinic, earlier, shown, answers):
    nurse, first = sign_in("nurse"), screen(clinic, LOW, **EARLIER, **earlier)
    notice = f"Known from other records</strong>: {shown}"
    assert notice in nurse.get(reverse("screen_again", args=[first.pk])).text
    later = screen(clinic, LOW, **answers)
    assert (later.recommendation, later.routine) == ("no_referral", False)
    assert notice in nurse.get(reverse("screening", args=[later.pk])).text


@pytest.mark.parametrize(
    "earlier", [DENIALS, {"cigarettes_per_day": "0"}, SCOPED | {"finding": "duodenal_ulcer"}]
)
def test_nothing_else_carries_over(clinic, earlier):
    screen(clinic, LOW, **EARLIER, **earlier)
    assert screen(clinic, LOW).routine


def test_a_screening_entered_in_error_gives_no_risk(clinic):
    wrong, later = screen(clinic, LOW, **EARLIER, smoking="yes"), screen(clinic, LOW)
    follow(wrong, ("closure", {"on": "2026-04-01", "reason": "in_error"}))
    assert Screening.objects.get(pk=later.pk).routine


def test_an_accepted_result_goes_to_a_clinician_when_an_upgrade_finds_a_risk(clinic, monkeypatch):
    with monkeypatch.context() as release_1_0:
        release_1_0.setattr(facts, "AMOUNTS_SMOKED", ())
        release_1_0.setattr(patient_record, "results_of", results_afresh)
        screen(clinic, LOW, **EARLIER, cigarettes_per_day="20")
        accepted = [screen(clinic, LOW), screen(clinic, LOW, patient_id="002", smoking_years="30")]
        for screening in accepted:
            follow(screening, ACCEPTED)
    assert not Screening.objects.filter(changed=True).exists()
    recount(mend=True)
    assert [lists_of(each) for each in accepted] == [{"changed", "decision"}] * 2
    assert not any(recount(mend=False))


@pytest.mark.parametrize("seed", range(6))
def test_a_risk_survives_any_later_entries(clinic, seed):
    chance, risk = random.Random(seed), facts.RISKS[seed % 3]
    latest = screen(clinic, LOW, screening_date="2015-03-01", **{risk: "yes"})
    for year in range(2016, 2026):
        on = f"{year}-03-01"
        if chance.random() < 0.3:
            resent = LOW | DENIALS | {"screening_date": str(latest.date)}
            store_records(SYSTEM, [Change(clinic.pk, resent)], "a file")
        elif chance.random() < 0.5:
            latest = screen(clinic, LOW, screening_date=on, **chance.choice([{}, DENIALS]))
        else:
            entries = [
                ("decision", {"on": on, "refer": chance.random() < 0.5}),
                ("finding", {"on": on, "finding": "normal_or_non_atrophic"}),
                ("closure", {"on": on, "reason": "moved"}),
                ("plan", {"on": on, "action": "discharge"}),
            ]
            follow(latest, chance.choice(entries))
        assert risk in facts.risks_of(record_of(latest).screenings[-1].inputs)
        assert not Screening.objects.filter(routine=True).exists()

import csv
from collections import Counter

import pytest

from gcscreen.audit.models import AuditEvent
from gcscreen.screening.bulk import staged
from gcscreen.screening.changes import Change
from gcscreen.screening.models import Screening
from gcscreen.screening.rebuild import counts_are_right
from tests.paths import DATA
from tests.people import BLOOD, QUESTIONNAIRE, SYSTEM, chart_of, screen


def publish(changes, batch=1):
    with staged(SYSTEM, changes, batch) as work:
        with work.publish():
            pass
        return Counter(outcome.status for outcome in work.outcomes)


def test_the_derivation_cohort_gives_the_papers_tiers_once(clinic):
    with (DATA / "derivation_cohort.csv").open() as file:
        changes = [
            Change(clinic.pk, {k: v for k, v in row.items() if v}) for row in csv.DictReader(file)
        ]
    assert publish(changes) == {"new": 9838}
    assert publish(changes) == {"unchanged": 9838}
    tiers = Counter(Screening.objects.values_list("tier", flat=True))
    assert tiers == {"low": 6564, "medium": 2715, "high": 559}
    assert AuditEvent.objects.count() == 9838
    assert counts_are_right()


def test_nothing_is_stored_until_it_is_published(clinic):
    with (
        pytest.raises(KeyError),
        staged(SYSTEM, [Change(clinic.pk, QUESTIONNAIRE)], 1) as work,
        work.publish(),
    ):
        raise KeyError
    assert not Screening.objects.exists()
    assert counts_are_right()


@pytest.mark.parametrize("registered_first", [True, False])
def test_a_save_made_while_an_import_is_staged_is_kept(clinic, registered_first):
    if registered_first:
        screen(clinic, QUESTIONNAIRE)
    row = {name: QUESTIONNAIRE[name] for name in ("patient_id", "birth_date", "screening_date")}
    with staged(SYSTEM, [Change(clinic.pk, row | BLOOD)], 1) as work:
        screening = screen(clinic, QUESTIONNAIRE, symptoms="dysphagia")
        with work.publish():
            pass
    (case,) = chart_of(screening).cases
    assert (case.assessment.recommendation, case.inputs["g17"]) == ("urgent", "3.0")
    assert counts_are_right()


def test_a_row_with_only_a_specimen_finds_its_patient_in_the_same_import(clinic):
    rows = [
        QUESTIONNAIRE | {"specimen_id": "S1"},
        BLOOD | {"specimen_id": "S1"},
        BLOOD | {"specimen_id": "S2"},
    ]
    assert publish(Change(clinic.pk, row) for row in rows) == {"new": 1, "changed": 1, "waiting": 1}
    assert Screening.objects.get().score_max == 11


def test_an_import_stores_the_same_changes_as_a_form(clinic, other_clinic):
    def stored(at):
        patient = ("patient__phone", "patient__national_id", "patient__revision")
        columns = ("specimen_id", "score_min", "tier", "step", "due", "profile", *patient)
        return Screening.objects.filter(clinic=at).values_list(*columns).get()

    added = BLOOD | {"specimen_id": "S1", "phone": "10012345678", "national_id": "E123"}
    for at in (clinic, other_clinic):
        screen(at, QUESTIONNAIRE)
    publish([Change(clinic.pk, QUESTIONNAIRE | added)])
    screen(other_clinic, QUESTIONNAIRE | added)
    assert stored(clinic) == stored(other_clinic)

from collections import Counter
from random import Random

import pytest

from gcscreen.patients.models import Patient
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Entry, Screening, Statement
from gcscreen.screening.services import spool
from gcscreen.screening.services.bulk import staged
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity.merge import merge
from gcscreen.screening.services.undo import undo
from tests.people import BLOOD, QUESTIONNAIRE, SYSTEM, record_of, resident_id, screen


def publish(changes, import_id=1):
    with staged(SYSTEM, changes, import_id) as work:
        with work.publish():
            pass
        return Counter(outcome.status for outcome in work.outcomes)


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
    (case,) = record_of(screening).screenings
    assert (case.assessment.recommendation, case.inputs["g17"]) == ("urgent", "3.0")
    assert counts_are_right()


def test_an_undo_while_another_import_is_staged_loses_nobody(clinic):
    rows = [Change(clinic.pk, QUESTIONNAIRE | {"symptoms": "melaena"})]
    publish(rows, 1)
    with staged(SYSTEM, rows, 2) as work:
        undo(SYSTEM, 1)
        with work.publish():
            pass
    assert Screening.objects.get().recommendation == "urgent"
    assert counts_are_right()


def test_two_ids_of_one_resident_are_one_patient_in_any_chunk(clinic, monkeypatch):
    monkeypatch.setattr(spool, "CHUNK", 1)
    resident = QUESTIONNAIRE | {"national_id": "110101197006150018"}
    rows = [
        resident | {"patient_id": "z", "screening_date": "2025-03-31"},
        QUESTIONNAIRE | {"patient_id": "m"},
        resident | {"patient_id": "a"},
        BLOOD | {"patient_id": "A", "screening_date": "2026-04-02"},
    ]
    assert publish(Change(clinic.pk, row) for row in rows) == {"new": 3, "changed": 1}
    assert record_of(Screening.objects.get(score_max=11)).ids == ["z", "a"]


def test_a_row_with_only_a_specimen_finds_its_patient_in_the_same_import(clinic):
    rows = [
        QUESTIONNAIRE | {"specimen_id": "S1"},
        BLOOD | {"specimen_id": "S1"},
        BLOOD | {"specimen_id": "S2"},
    ]
    assert publish(Change(clinic.pk, row) for row in rows) == {"new": 1, "changed": 1, "waiting": 1}
    assert Screening.objects.get().score_max == 11


def test_a_specimen_that_two_patients_share_waits_in_any_chunk(clinic, monkeypatch):
    monkeypatch.setattr(spool, "CHUNK", 1)
    rows = [QUESTIONNAIRE | {"patient_id": code, "specimen_id": "S1"} for code in "AZ"]
    outcomes = publish(Change(clinic.pk, row) for row in [*rows, BLOOD | {"specimen_id": "S1"}])
    assert outcomes == {"new": 2, "waiting": 1}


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


@pytest.mark.parametrize("seed", range(4))
def test_saves_during_an_import_end_as_if_they_had_come_first(
    clinic, other_clinic, monkeypatch, seed
):
    monkeypatch.setattr(spool, "CHUNK", 4)
    random, codes = Random(seed), [f"P{number}" for number in range(14)]
    known, saved = random.sample(codes, 9), random.sample(codes, 6)
    merged = [code for code in known if code not in saved][:2]

    def rows(at):
        visit = {name: QUESTIONNAIRE[name] for name in ("birth_date", "screening_date")}
        extras = (BLOOD, BLOOD, {"phone": "10012345678"})
        return [
            Change(at.pk, visit | {"patient_id": code} | extra)
            for extra in extras
            for code in codes
        ]

    def work_meanwhile(at):
        for code in saved:
            screen(at, QUESTIONNAIRE, patient_id=code, symptoms="dysphagia")
        merge(SYSTEM, *(Patient.objects.get(clinic=at, code=code).pk for code in merged), "")

    def stored(at):
        columns = ("patient__code", "patient__phone", "recommendation", "score_min", "profile")
        said = [model.objects.filter(patient__clinic=at).count() for model in (Statement, Entry)]
        return said, sorted(Screening.objects.filter(clinic=at).values_list(*columns))

    for at in (clinic, other_clinic):
        for code in known:
            screen(at, QUESTIONNAIRE, patient_id=code)
    work_meanwhile(other_clinic)
    in_turn = publish(rows(other_clinic))
    with staged(SYSTEM, rows(clinic), 2) as work:
        work_meanwhile(clinic)
        with work.publish():
            pass
        assert Counter(outcome.status for outcome in work.outcomes) == in_turn
        ids = {outcome.screening_id for outcome in work.outcomes}
    assert stored(clinic) == stored(other_clinic)
    assert ids == set(Screening.objects.filter(clinic=clinic).values_list("id", flat=True))
    assert counts_are_right()


def test_two_ids_that_are_merged_while_their_file_is_read_lose_nothing(clinic, monkeypatch):
    monkeypatch.setattr(spool, "CHUNK", 1)
    twins = [screen(clinic, QUESTIONNAIRE, patient_id=code).patient_id for code in "AB"]

    def rows():
        yield Change(clinic.pk, QUESTIONNAIRE | BLOOD | {"patient_id": "A"})
        yield Change(clinic.pk, QUESTIONNAIRE | {"patient_id": "B", "symptoms": "melaena"})
        merge(SYSTEM, *twins, "")

    assert publish(rows()) == {"changed": 2}
    (case,) = record_of(Screening.objects.get()).screenings
    assert (case.inputs["g17"], case.inputs["symptoms"]) == ("3.0", "melaena")
    assert counts_are_right()


@pytest.mark.parametrize("chunk", [1, 2000])
@pytest.mark.parametrize("who", [{"patient_id": "000"}, {"national_id": resident_id()}])
def test_rows_under_a_stored_patients_other_id_keep_their_order(clinic, monkeypatch, chunk, who):
    monkeypatch.setattr(spool, "CHUNK", chunk)
    for code in ("001", "000"):
        screen(clinic, QUESTIONNAIRE, patient_id=code, national_id=resident_id())
    visit = {name: QUESTIONNAIRE[name] for name in ("name", "symptoms")}
    visit |= {"screening_date": "2026-09-01", "fried_food": "regular"}
    rows = visit | {"patient_id": "001"}, visit | who | {"fried_food": "occasional"}
    assert publish([Change(clinic.pk, row) for row in rows]) == {"new": 1, "refused": 1}
    assert record_of(Screening.objects.first()).screenings[-1].inputs["fried_food"] == "regular"

"""The quick ways through a large or a repeated file must end where the plain way does."""

import csv
import io
import random
from collections import Counter
from itertools import islice

import pytest
from django.core.management import call_command
from django.db import transaction

from gcscreen.clinics.access import Actor
from gcscreen.core import parallel
from gcscreen.exchange.exports import rows
from gcscreen.patients.models import Patient
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.models import Entry, Screening, Statement, WaitingRow
from gcscreen.screening.services import bulk, spool
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.identity.erase import erase
from gcscreen.screening.services.matching import repeats
from gcscreen.screening.services.submit import submit_one
from gcscreen.screening.services.undo import undo
from tests.exchange.test_export import state
from tests.paths import DATA
from tests.people import SYSTEM, P, follow, make_staff, resident_id
from tests.screening.persons.stories import HIM

with (DATA / "derivation_cohort.csv").open() as file:
    PEOPLE = [
        {name: value for name, value in row.items() if value and name != "clinic"}
        for row in islice(csv.DictReader(file), 30)
    ]
OTHERS = [
    HIM | {"patient_id": "a1", "specimen_id": "s1", "consent": "no", "age": "56"},
    P | {"patient_id": "B", "remark": "Came with his son", "placeholders": "pg_ratio"},
    {"patient_id": "C", "screening_date": "2026-03-31", "age": "59", "age_max": "60"},
    P | {"patient_id": "D", "hp_active_date": "2026-04-02", "hp_active_result": "positive",
         "hp_active_method": "carbon_13", "finding": "gastric_cancer"},
]  # fmt: skip


def send(clinic, records, import_id, actor=SYSTEM, meanwhile=lambda: None):
    changes = [Change(clinic.pk, values, ref) for ref, values in enumerate(records)]
    with bulk.staged(actor, changes, import_id) as work:
        meanwhile()
        with work.publish():
            no_ids = {"statement_id": 0, "patient_id": 0, "screening_id": 0}
            return [outcome._replace(**no_ids) for outcome in work.outcomes]


def stored():
    """Without IDs, which PostgreSQL does not give again after a rollback."""
    whose = ("patient__code", "patient__revision", "screening__date", "data")
    said = Statement.objects.values_list(*whose, "is_pinned", "import_id")
    entries = Entry.objects.values_list(*whose, "position")
    waiting = WaitingRow.objects.values_list("data", "hold", "status")
    return state(), *map(Counter, (said, entries, waiting))


def both_ways(clinic, records, monkeypatch):
    """How it ends if every row is planned, how it ends if repeats are known, and how many were."""
    found, among, ends = [], repeats.among, []
    for finder in (lambda changes: {}, lambda changes: found.append(among(changes)) or found[-1]):
        monkeypatch.setattr(repeats, "among", finder)
        with transaction.atomic():
            ends.append((send(clinic, records, 2), stored()))
            transaction.set_rollback(True)
    return *ends, sum(map(len, found))


def his(clinic):
    return Screening.objects.get(clinic=clinic, patient__code="a1")


def in_error(clinic):
    follow(his(clinic), ("closure", {"on": "2026-04-01", "reason": "in_error"}))


@pytest.mark.parametrize(
    ("since", "more", "known"),
    [
        (lambda clinic: None, [], 34),
        (lambda clinic: send(clinic, OTHERS, 3), OTHERS, 38),
        (lambda clinic: send(clinic, [OTHERS[0] | {"g17": "9"}], 3), [], 33),
        (lambda clinic: erase(SYSTEM, his(clinic).patient_id), [], 33),
        (in_error, [], 33),
        (lambda clinic: None, [OTHERS[0] | {"g17": "9"}], 33),
        (lambda clinic: None, [OTHERS[0] | {"patient_id": "another"}], 33),
        (lambda clinic: None, [{"specimen_id": "S1", "hp1564": "positive"}], 33),
        (lambda clinic: type(clinic).objects.update(other_kit="Eiken"), [], 0),
    ],
)
def test_a_repeat_ends_as_if_it_had_been_planned(clinic, monkeypatch, since, more, known):
    send(clinic, PEOPLE + OTHERS, 1)
    since(clinic)
    plain, quick, found = both_ways(clinic, OTHERS + PEOPLE + more, monkeypatch)
    assert (quick, found) == (plain, known)


def odd_rows(draw):
    """Rows about a few people, with any fields given, left out or changed."""
    more = {name: value for each in OTHERS for name, value in each.items()} | {
        "specimen_id": "S1", "pg_ratio": "5", "hp_igg_other": "12", "symptoms": "melaena",
        "gastroscopy_date": "2026-04-10", "cancer_stage": "early", "cigarettes_per_day": "5",
        "screening_date": "2025-06-01", "national_id": resident_id(), "fasting": "no",
        "name": "测试乙", "hp_treatment_start": "2026-04-05", "g17": "<0.5",
    }  # fmt: skip
    for _ in range(25):
        row = draw.choice([P, P, *OTHERS]) | dict(draw.sample(list(more.items()), 3))
        row["patient_id"] = f"{draw.choice('pP')}{draw.randrange(40)}"
        yield dict(draw.sample(list(row.items()), len(row) - draw.randrange(3)))


@pytest.mark.parametrize("seed", range(3))
def test_files_that_overlap_end_the_same_whether_or_not_repeats_are_known(
    clinic, monkeypatch, seed
):
    draw = random.Random(seed)
    monkeypatch.setattr(spool, "CHUNK", draw.choice([8, 2000]))
    first = list(odd_rows(draw))
    send(clinic, first, 1)
    again = draw.sample(first, 20) + list(odd_rows(draw))[:5]
    plain, quick, known = both_ways(clinic, again, monkeypatch)
    assert known and plain == quick


def test_a_repeat_keeps_the_record_when_the_first_is_undone(clinic):
    send(clinic, OTHERS, 1)
    send(clinic, OTHERS, 2)
    before = state()
    undo(SYSTEM, 1)
    assert state() == before


def test_a_repeat_is_worked_out_again_if_its_patient_changes_meanwhile(clinic):
    send(clinic, [P], 1)
    (outcome,) = send(clinic, [P], 2, meanwhile=lambda: undo(SYSTEM, 1))
    assert (outcome.status, Statement.objects.get().patient) == ("new", Patient.objects.get())
    corrected = Change(clinic.pk, P | {"g17": "9"}, by_hand=True)
    (outcome,) = send(clinic, [P], 3, meanwhile=lambda: submit_one(SYSTEM, corrected))
    assert (outcome.status, outcome.recommendation) == ("waiting", "refer")
    assert counts_are_right()


def test_a_repeat_is_refused_to_a_role_that_could_not_enter_it(clinic):
    send(clinic, [P], 1)
    (outcome,) = send(clinic, [P], 2, Actor.of(make_staff("lab", clinic).pk))
    assert outcome.status == "refused"


@pytest.mark.django_db(transaction=True)
def test_other_processes_import_and_export_what_one_would(clinic, monkeypatch, tmp_path):
    def exported():
        call_command("export_file", tmp_path / "out.csv", "--identified", stderr=io.StringIO())
        return (tmp_path / "out.csv").read_bytes()

    records = [*PEOPLE, *OTHERS, P | {"screening_date": "2999-01-01"}]
    monkeypatch.setattr(spool, "CHUNK", 4)
    monkeypatch.setattr(rows, "CHUNK", 4)
    alone = [each.problem or each.status for each in send(clinic, records, 1)], exported()
    undo(SYSTEM, 1)
    monkeypatch.setattr(parallel, "ROWS_WORTH_SHARING", 1)
    monkeypatch.setattr(parallel, "PROCESSES", 2)
    assert ([each.problem or each.status for each in send(clinic, records, 2)], exported()) == alone
    assert counts_are_right()

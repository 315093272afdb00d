"""Imports, API calls, staff's work and undos in any order.

After each undo, a second clinic is built by doing everything again without the undone imports. The
two must be equal. Nothing here catches a Problem: each step is one that its site must take.
"""

from collections import Counter
from datetime import date, timedelta
from itertools import count
from random import Random
from typing import NamedTuple

import pytest

from gcscreen.clinics.models import Clinic
from gcscreen.patients.models import Patient
from gcscreen.screening.counts.rebuild import counts_are_right
from gcscreen.screening.domain.entries.assessments import Assessed, Undo
from gcscreen.screening.models import Screening, WaitingRow
from gcscreen.screening.services import waiting
from gcscreen.screening.services.bulk import staged
from gcscreen.screening.services.changes import Change
from gcscreen.screening.services.storage import store
from gcscreen.screening.services.submit import submit, submit_one
from gcscreen.screening.services.undo import undo
from tests.people import BLOOD, QUESTIONNAIRE, SYSTEM, follow

DAYS = (date(2024, 3, 1), date(2025, 9, 1))
WHO = ("patient_id", "name", "sex", "birth_date")
ANSWERS = [{}, {}, {"symptoms": "melaena"}, {"acid_suppressant": "yes"}, {"fried_food": "regular"}]
RESULTS = [{}, {}, {"g17": "9"}, {"g17": "1"}, {"pg1": "30"}, {"fasting": "no"}]
ON = {"on": "2026-01-10"}
WORK = [
    ("decision", ON | {"refer": True}),
    ("decision", ON | {"refer": False}),
    ("referral", ON | {"status": "booked", "appointment": "2026-02-01"}),
    ("call", ON | {"outcome": "no_answer"}),
    ("closure", ON | {"reason": "unreachable"}),
    ("gastroscopy", ON | {"seen": ["gastric_ulcer"], "biopsies": []}),
    ("consent", ON | {"given": False}),
]
EDITS = [{"phone": "5"}, {"g17": "4"}, {"symptoms": "dysphagia"}, {"smoking": "yes"}]


def a_row(random):
    code, day = random.choice("abc"), random.choice(DAYS)
    specimen = {"specimen_id": f"{code}{day.year}"}
    visit = (
        QUESTIONNAIRE | {"patient_id": code, "screening_date": str(day)} | random.choice(ANSWERS)
    )
    blood = BLOOD | random.choice(RESULTS)
    dated = {"patient_id": code, "screening_date": str(day + timedelta(random.choice([0, 2])))}
    scoped = {"patient_id": code, "gastroscopy_date": str(day + timedelta(20))}
    stranger = {"patient_id": "c", "name": "Li Na", "sex": "female"}
    return random.choice(
        [
            visit,
            visit | specimen,
            visit | blood,
            visit | blood | {"phone": random.choice("12")},
            dated | blood,
            dated | blood | specimen,
            blood | specimen,
            scoped | {"finding": random.choice(["gastric_polyp", "gastric_cancer"])},
            visit | stranger,
        ]
    )


class Sent(NamedTuple):
    number: int
    changes: list
    is_file: bool

    def at(self, clinic):
        """Returns the changes that were not refused."""
        changes = [each.but(clinic_id=clinic.pk, ref=at) for at, each in enumerate(self.changes)]
        import_id = clinic.pk * 1000 + self.number
        if self.is_file:
            with staged(SYSTEM, changes, import_id) as work, work.publish():
                outcomes = list(work.outcomes)
        else:
            outcomes = submit(SYSTEM, changes, import_id)
        refused = {outcome.ref for outcome in outcomes if outcome.status == "refused"}
        return [change for change in changes if change.ref not in refused]


class Work(NamedTuple):
    """What a member of staff did. Where no import brought the patient, they register them first."""

    visit: dict
    entry: tuple | None = None
    edit: dict | None = None

    def at(self, clinic):
        here = Screening.objects.filter(clinic=clinic, patient__code=self.visit["patient_id"])
        found = here.filter(date=self.visit["screening_date"]).first()
        if not (self.entry or self.edit):
            submit_one(SYSTEM, Change(clinic.pk, self.visit, by_hand=True))
            return
        is_about_person = self.edit == EDITS[0] or self.entry == WORK[-1]
        if not found:
            bare = Change(clinic.pk, self.visit, by_hand=True, is_whole=True)
            found = Screening.objects.get(pk=submit_one(SYSTEM, bare))
            assert not is_about_person, "Such a patient has no screening: see test_sequences."
        if self.entry:
            follow(found, self.entry)
        else:
            edit = Change(clinic.pk, self.edit, screening_id=found.pk, by_hand=True)
            submit_one(SYSTEM, edit.but(is_edit=True, is_exact=True))


def something_to_do(random, clinic, number):
    dice = random.random()
    # Staff leave "c" alone, whose ID two people claim.
    known = list(
        Screening.objects.filter(clinic=clinic)
        .exclude(patient__code="c")
        .order_by("patient__code", "date")
    )
    if dice < 0.4:
        rows = [a_row(random) for _ in range(random.randint(1, 3))]
        return [Sent(number, [Change(0, row) for row in rows], is_file=True)]
    if dice < 0.6:
        return [Sent(number, [Change(0, a_row(random), corrects=dice < 0.47)], is_file=False)]
    if dice < 0.65:
        about = {"patient_id": random.choice("abc"), "screening_date": str(random.choice(DAYS))}
        taken = Change(0, about, corrects=True, withdrawn={"g17": ""}, stamps={"g17": str(number)})
        return [Sent(number, [taken], is_file=False)]
    if dice < 0.72 or not known:
        visit = {"patient_id": random.choice("ab"), "screening_date": str(random.choice(DAYS))}
        return [Work(QUESTIONNAIRE | visit | {"symptoms": "vomiting"})]
    screening = random.choice(known)
    visit = {name: QUESTIONNAIRE[name] for name in WHO}
    visit |= {"patient_id": screening.patient.code, "screening_date": str(screening.date)}
    done = (
        Work(visit, entry=random.choice(WORK))
        if dice < 0.9
        else Work(visit, edit=random.choice(EDITS))
    )
    return [Work(visit, entry=WORK[3]), done]


def contents(clinic, kept):
    """`kept` are patients who stay for staff's work, with the phone that staff were calling."""
    found = {}
    for patient in store.load(
        list(Patient.objects.filter(clinic=clinic).values_list("id", flat=True))
    ):
        code = patient.ids[0]
        details = {
            n: v for n, v in patient.details.items() if n != "phone" or v == "5" or code not in kept
        }
        found[code] = details, patient.has_withdrawn, list(map(facts, patient.screenings))
    rows = WaitingRow.objects.filter(clinic=clinic).exclude(hold="after_undo")
    changes = [(row, waiting.statement_of(row).change) for row in rows]
    listed = Counter(
        (str(sorted(each.values.items())), row.import_id % 1000) for row, each in changes
    )
    return found, listed, rows.filter(is_repeat=False).count()


def facts(screening):
    others = [
        each.content for each in screening.entries if not isinstance(each.content, Assessed | Undo)
    ]
    return screening.inputs, screening.assessment, others


def steps(clinic):
    rows = Screening.objects.filter(clinic=clinic)
    return {
        (row.patient.code, row.date): (row.step, row.due, row.routine, row.profile) for row in rows
    }


def sent_to_a_clinician(clinic):
    patients = store.load(list(Patient.objects.filter(clinic=clinic).values_list("id", flat=True)))
    return {
        patient.ids[0]
        for patient in patients
        for screening in patient.screenings
        if any(each.needs_review for each in screening.entries.of_kind(Undo))
    }


@pytest.mark.parametrize("seed", range(5))
def test_the_site_equals_one_built_without_the_undone_imports(clinic, seed):
    random, history, twins = Random(seed), [], count()
    for number in range(1, 25):
        imports = [step for step in history if isinstance(step, Sent)]
        if not imports or (random.random() > 0.2 and number < 24):
            for step in something_to_do(random, clinic, number):
                accepted = step.at(clinic)
                # A row that was refused stays refused: its sender was told so.
                history.append(step._replace(changes=accepted) if isinstance(step, Sent) else step)
            continue
        undone = random.choice(imports)
        undo(SYSTEM, clinic.pk * 1000 + undone.number)
        history = [step for step in history if step is not undone]
        twin = Clinic.objects.create(code=f"T{next(twins)}", name="Without them")
        for step in history:
            step.at(twin)
        worked_on = {step.visit["patient_id"] for step in history if isinstance(step, Work)}
        assert contents(clinic, worked_on) == contents(twin, worked_on)
        doubted, expected = sent_to_a_clinician(clinic), steps(twin)
        for (code, day), found in steps(clinic).items():
            assert code in doubted or found == expected[code, day]
    assert counts_are_right()

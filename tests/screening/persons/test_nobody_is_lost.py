"""Whatever is registered, linked, merged or moved, no referral or surveillance disappears."""

import random
from contextlib import suppress
from datetime import date, timedelta

import pytest

from gcscreen.patients.models import Patient
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.persons import records_of
from gcscreen.screening.services.identity import transfer
from gcscreen.screening.services.identity.links import link, unlink
from gcscreen.screening.services.identity.merge import merge
from gcscreen.screening.services.identity.move_screening import move_screening
from gcscreen.screening.services.storage import store
from scoring.problems import Problem
from tests.people import LOW, SYSTEM, follow, resident_id, screen

NAMES = ("吕长江", "Lv Changjiang", "王芳")
RISKS = ({}, {}, {"g17": "9"}, {"smoking": "yes"}, {"exclusions": "gastric_resection"})
# A clinician may be asked to look again, but the screening never ends or goes back to routine.
STEPS_OF = {"referral": {"to_book"}, "surveillance": {"recall_gastroscopy", "decision", "plan"}}


class Programme:
    def __init__(self, seed, clinics):
        self.chance, self.clinics = random.Random(seed), clinics
        # What was promised at the screening of each day. No two screenings share a day.
        self.promised = {}
        self.days = [date(2024, 1, 1) + timedelta(7 * week) for week in range(100)]
        self.chance.shuffle(self.days)

    def some(self, count, together=False):
        found = Patient.objects.filter(merged_into=None).order_by("id")
        if together:
            found = found.filter(clinic=self.chance.choice(self.clinics))
        ids = list(found.values_list("id", flat=True))
        if len(ids) < count:
            raise Problem("too few")
        return self.chance.sample(ids, count)

    def register(self):
        pick, day = self.chance.choice, self.days.pop()
        who = {"patient_id": f"P{len(self.days)}", "name": pick(NAMES), "screening_date": str(day)}
        number = pick(
            [{}, {"national_id": resident_id(1)}, {"national_id": resident_id(pick([1, 2]))}]
        )
        screening = screen(pick(self.clinics), LOW | who | number | pick(RISKS))
        if promise := pick([None, *STEPS_OF]):
            self.promised[day] = promise
            referral = ("decision", {"on": str(day), "refer": True})
            plan = ("plan", {"on": str(day), "action": "gastroscopy", "due": "2029-01-01"})
            follow(screening, referral if promise == "referral" else plan)

    def link(self):
        link(SYSTEM, *self.some(2), "One person")

    def unlink(self):
        (id,) = self.some(1)
        unlink(SYSTEM, id, sorted(records_of(id) - {id})[:1], "Two people")

    def merge(self):
        kept, other = self.some(2, together=True)
        merge(SYSTEM, kept, other, "Registered twice")
        theirs = Screening.objects.filter(patient=kept)
        if referred := [each for each in theirs if self.promised.get(each.date) == "referral"]:
            # One referral serves for them all.
            (left,) = (each for each in referred if each.step == "to_book")
            for each in set(referred) - {left}:
                del self.promised[each.date]

    def transfer(self):
        (id,) = self.some(1)
        others = [each for each in self.clinics if each != Patient.objects.get(pk=id).clinic]
        transfer.offer(SYSTEM, [id], self.chance.choice(others), "Moved house")

    def move(self):
        giver, taker = self.some(2, together=True)
        if screening := Screening.objects.filter(patient=giver).order_by("date").first():
            move_screening(SYSTEM, screening.pk, giver, taker, "The wrong patient")

    def check(self):
        by_day = {each.date: each for each in Screening.objects.all()}
        for day, promise in self.promised.items():
            holder = by_day[day]
            assert holder.step in STEPS_OF[promise]
            assert not (holder.step == "decision" and holder.routine)
            for other in store.load(records_of(holder.patient_id) - {holder.patient_id}):
                (told,) = (
                    each for each in other.elsewhere.records if each.patient_id == holder.patient_id
                )
                assert (told.clinic_id, bool(told.care)) == (holder.clinic_id, True)
                assert not Screening.objects.filter(patient=other.id, routine=True).exists()


@pytest.mark.parametrize("seed", range(4))
def test_no_open_referral_or_surveillance_disappears(seed, clinic, other_clinic, third_clinic):
    programme, done = Programme(seed, [clinic, other_clinic, third_clinic]), set()
    acts = ["link", "unlink", "merge", "transfer", "move"] * 4 + ["register"] * 6
    programme.chance.shuffle(acts)
    for act in ["register"] * 7 + acts:
        with suppress(Problem):
            getattr(programme, act)()
            done.add(act)
        programme.check()
    assert len(done) >= 5

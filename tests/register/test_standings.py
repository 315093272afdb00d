from datetime import timedelta

import pytest
from dateutil.relativedelta import relativedelta
from hypothesis import given
from hypothesis import strategies as st

from gcscreen.patients.domain.register_numbers import number_of, person_id_in
from gcscreen.register import queries
from gcscreen.register.models import Invitation, Way
from gcscreen.register.queries import Coverage
from gcscreen.register.services import standings
from scoring.rules.registry import RULES
from tests.people import SYSTEM
from tests.register.lists import enrol


def born(clinic, years, days=0):
    return str(clinic.today() - relativedelta(years=years, days=days))


@pytest.mark.parametrize("rule", RULES)
def test_the_rules_ages_decide_who_is_due_to_the_day(clinic, rule):
    clinic.rule = rule
    ages = {"Forty tomorrow": (40, -1), "Forty": (40, 0), "Eighty": (81, -1), "Older": (81, 0)}
    for name, age in ages.items():
        enrol(clinic, name=name, birth_date=born(clinic, *age))
    enrol(clinic, name="Not known")
    due = queries.due_invitation([clinic])
    assert {person.name for person in due} == {"Forty", "Eighty", "Not known"}


def test_an_invitation_is_recorded_once_and_is_due_again_later(clinic):
    person, today = enrol(clinic), clinic.today()
    standings.record_invitations(SYSTEM, [person.pk], Way.CALL, today - timedelta(30))
    assert list(queries.due_invitation([clinic])) == [person]
    for _twice in range(2):
        standings.record_invitations(SYSTEM, [person.pk], Way.LETTER, today)
    assert Invitation.objects.count() == 2
    assert not queries.due_invitation([clinic]).exists()


@pytest.mark.parametrize("mark", standings.MARKS)
def test_someone_marked_is_not_invited_until_that_is_taken_back(clinic, mark):
    person = enrol(clinic)
    standings.mark(SYSTEM, person, mark)
    assert not queries.due_invitation([clinic]).exists()
    assert standings.record_invitations(SYSTEM, [person.pk], Way.TEXT, clinic.today()) == 0
    standings.mark(SYSTEM, person, "")
    assert list(queries.due_invitation([clinic])) == [person]


def test_coverage_counts_each_person_once(clinic):
    people = [enrol(clinic, name=name, locality="East") for name in "ABCDE"]
    enrol(clinic, name="Child", locality="East", birth_date=born(clinic, 9))
    standings.record_invitations(SYSTEM, [p.pk for p in people[2:4]], Way.TEXT, clinic.today())
    for person, mark in zip(people, ("moved", "died", "declined"), strict=False):
        standings.mark(SYSTEM, person, mark)
    assert queries.coverage([clinic]) == {
        (clinic.pk, "East"): Coverage(
            people=6, eligible=3, invited=2, moved=1, died=1, other_age=1, declined=1,
            not_come=1, not_invited=1,
        )
    }  # fmt: skip


@given(st.integers(1, 10**12), st.integers(2, 10), st.integers(1, 9))
def test_a_register_number_with_a_wrong_digit_finds_nobody(id, place, slip):
    number = number_of(id)
    assert person_id_in(number.lower()) == id
    wrong = number[:place] + str((int(number[place]) + slip) % 10) + number[place + 1 :]
    assert person_id_in(wrong) is None

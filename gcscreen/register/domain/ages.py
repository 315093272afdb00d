"""Who is of an age to be screened. The clinic's rule says."""

from datetime import date, timedelta
from functools import cache

from dateutil.relativedelta import relativedelta

from scoring.reading.days import OLDEST_AGE
from scoring.rules.facts import facts_of
from scoring.rules.rule import Rule


@cache
def ages_of(rule: Rule) -> tuple[int, int]:
    """The youngest and the oldest whom it covers."""
    ages = [age for age in range(OLDEST_AGE + 1) if rule.points(facts_of({"age": str(age)}))]
    return ages[0], ages[-1]


def birth_dates(rule: Rule, today: date) -> tuple[date, date]:
    """The first and the last that give one of those ages today."""
    youngest, oldest = ages_of(rule)
    too_old = today - relativedelta(years=oldest + 1)
    return too_old + timedelta(days=1), today - relativedelta(years=youngest)


@cache
def born_about(age: int, on: date) -> date:
    return on - relativedelta(years=age, months=6)

"""A result that is remembered for one person must be right for the next who is given it."""

import random
from decimal import Decimal
from itertools import product

import pytest

from scoring.fields import CARRIED, FIELDS, KIT
from scoring.kinds import Choice, Day, Number, Result
from scoring.problems import Problem
from scoring.reading.scores import Scorer
from scoring.records import inputs_of
from scoring.remembered import results_afresh, results_of
from scoring.rules import assessment, blood, cai, comparators, facts, miki
from scoring.rules.comparators import COMPARATORS
from scoring.rules.model import Bands, Levels, Model, Slope
from scoring.rules.ranges import band
from scoring.rules.registry import RULES

EVERY_FIELD = FIELDS | KIT | CARRIED
LOW_RISK = {
    "age": "45", "sex": "female", "symptoms": "none", "exclusions": "none", "fasting": "yes",
    "acid_suppressant": "no", "g17_delayed": "no", "fried_food": "occasional", "pg1": "100",
    "pg2": "10", "g17": "1", **assessment.OUTSIDE_ENTRY_CRITERIA,
}  # fmt: skip


def numbers_in(thing):
    if isinstance(thing, Decimal | int):
        return {Decimal(thing)}
    if isinstance(thing, Model | Bands):
        thing = vars(thing)
    parts = thing.values() if isinstance(thing, dict) else thing if isinstance(thing, tuple) else ()
    return set().union(*map(numbers_in, parts))


# Every number that the rules name, so that a new cut-off is tried without being listed here.
LIMITS = sorted(
    limit
    for limit in set().union(
        *(
            numbers_in(value)
            for module in (assessment, blood, cai, comparators, facts, miki)
            for name, value in vars(module).items()
            if name.isupper()
        )
    )
    if 0 < limit < 1000
)
NEAR = [str(limit + Decimal(step)) for limit in LIMITS for step in ("-0.001", "0", "0.001")]


def answers(name):
    kind = EVERY_FIELD[name].kind
    if name == "hp_cut_off":
        return ["3", "10"]
    if isinstance(kind, Result):
        return [bound + number for bound in ("", "<", "<=", ">", ">=") for number in NEAR]
    if isinstance(kind, Number):
        return [str(number) for number in range(90)]
    if isinstance(kind, Choice):
        return list(kind.options)
    return ["1950-06-15", "2026-03-31"] if isinstance(kind, Day) else ["one", "another"]


ANSWERS = {name: answers(name) for name in EVERY_FIELD}


def check(scorer, records):
    """Returns how many were scored."""
    scored = 0
    for record in records:
        try:
            quick = scorer.score(record)
        except Problem:
            continue
        inputs = inputs_of(record)
        assert quick == scorer.score_afresh(inputs), record
        assert results_of(scorer.rule, inputs) == results_afresh(scorer.rule, inputs), record
        scored += 1
    return scored


def test_the_cut_offs_are_among_those_tried():
    assert {Decimal(each) for each in ("3.89", "1.5", "5.7", "34", "30", "70", "3", "7")} <= {
        *LIMITS
    }


@pytest.mark.parametrize("rule", RULES)
def test_each_value_of_each_field(rule):
    records = [LOW_RISK | {name: value} for name in ANSWERS for value in ANSWERS[name]]
    records += [{name: LOW_RISK[name] for name in LOW_RISK.keys() - {gap}} for gap in LOW_RISK]
    for pg2, ratio in product(("0.7", "21.4", "130"), NEAR):
        records.append(LOW_RISK | {"pg1": str(Decimal(pg2) * Decimal(ratio)), "pg2": pg2})
    records += [LOW_RISK | {"pg1": ">50", "pg_ratio": ratio} for ratio in ANSWERS["pg_ratio"]]
    for titre, cut_off in product(NEAR, ANSWERS["hp_cut_off"]):
        records.append(LOW_RISK | {"hp_igg_other": titre, "hp_cut_off": cut_off})
    scorer = Scorer(RULES[rule], COMPARATORS)
    assert check(scorer, records) > 5 * len(scorer.remembered.known)


@pytest.mark.parametrize("rule", RULES)
def test_people_who_differ_in_one_thing_from_the_one_before(rule):
    def people(draw):
        for _ in range(150):
            record = dict(LOW_RISK)
            for _ in range(20):
                name = draw.choice([*EVERY_FIELD, *blood.MARKERS * 10, "age"])
                record = record | {name: draw.choice(ANSWERS[name])}
                if draw.random() < 0.2:
                    del record[name]
                yield record

    assert check(Scorer(RULES[rule], COMPARATORS), people(random.Random(rule))) > 1000


@pytest.mark.parametrize(
    "term",
    [
        Slope("pg_ratio", 0.1),
        Slope("age", 0.1),
        Levels("red_meat", {"occasional": 0, "regular": 1}),
        Bands("weight", ((band(below="60"), 0), (band(at_least="60"), 1))),
        Bands("pg_ratio", ((band(at_most="12"), 1), (band(above="12"), 0))),
    ],
)
def test_a_local_model_may_read_what_no_rule_does(term):
    scorer = Scorer(RULES["cai"], {"local": Model("", "", "", "cancer_now", "linear", (term,))})
    names = {"pg_ratio": ["pg2"]}.get(term.input, [term.input])
    assert check(scorer, [LOW_RISK | {name: each} for name in names for each in ANSWERS[name]])

import json
import math

import pytest
from django.utils import translation
from hypothesis import given
from hypothesis import strategies as st

from scoring.model_files.faults import ModelFileError
from scoring.model_files.loading import load
from scoring.rules.facts import facts_of
from tests.research.files import LINEAR, POINTS, SEX


def with_term(**term):
    return POINTS | {"terms": [SEX, {"input": "g17", **term}]}


def test_a_missing_input_gives_a_range():
    model = load(json.dumps(POINTS))
    assert model.result(facts_of({"sex": "male"})) == (2, 3)
    assert model.tier((2, 3)) == ""


def test_a_linear_predictor_gives_a_hazard_and_a_risk():
    model = load(json.dumps(LINEAR).encode("utf-16"))
    result = model.result({"age": "60"})
    assert result == pytest.approx((math.e, math.e))
    assert model.is_positive(result)
    assert model.risk(result)[0] == pytest.approx(0.02695, abs=1e-5)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (POINTS | {"examples": []}, "examples"),
        (POINTS | {"examples": [{"inputs": {"sex": "male", "g17": 1}, "expected": 3}]}, "gives 2"),
        (POINTS | {"examples": [{"inputs": {"sex": "male"}, "expected": 3}]}, "do not settle"),
        (POINTS | {"examples": [{"inputs": {"g17": "x"}, "expected": 3}]}, "usable number"),
        (LINEAR | {"examples": [{"inputs": {"age": 60}, "expected": 3}]}, "gives 2.718"),
        (LINEAR | {"examples": [{"inputs": {"age": 1e9}, "expected": 3}]}, "too large"),
        (LINEAR | {"horizon_years": None}, "horizon_years"),
        (POINTS | {"formula": "import os"}, "formula"),
        (POINTS | {"name": "a\0"}, "name: must be plain text"),
        (POINTS | {"name": "a" * 101}, "name: too long. The limit is 100"),
        (POINTS | {"kind": "score"}, "kind: must be one of 'points', 'linear'"),
        (POINTS | {"terms": {"sex": 1}}, "terms: must be a list"),
        (POINTS | {"tiers": [0, 6]}, "tiers: must be keys and values"),
        (POINTS | {"threshold": "high"}, "threshold: must be a number"),
        (LINEAR | {"baseline_survival": 99}, "baseline_survival: must be below 1"),
        (POINTS | {"tiers": {"a": 0, "b": 0}}, "same value"),
        (with_term(coefficient=True), "must be a number"),
        (with_term(coefficient=1, levels={"a": 1}), "one of"),
        (with_term(bands=[{"value": 1}], centre=3), "centre"),
        (
            with_term(bands=[{"below": None, "value": 1}]),
            "terms 2 › bands 1 › below: not filled in",
        ),
        (with_term(bands=[{"above": 1, "at_least": 2, "value": 1}]), "at most one"),
        (with_term(bands=[{"above": 3, "below": 2, "value": 1}]), "no value"),
        (with_term(bands=[{"at_most": 2, "value": 0}, {"at_least": 2, "value": 1}]), "overlap"),
    ],
)
def test_refusals(content, cause):
    with pytest.raises(ModelFileError, match=cause):
        load(json.dumps(content))


@pytest.mark.parametrize(
    "text", ["[" * 100_000, " " * 200_001, '{"a": 1, "a": 1}', "1e" + "9" * 30], ids=range(4)
)
def test_what_is_not_a_model_file(text):
    with pytest.raises(ModelFileError):
        load(text)


def test_a_number_that_is_null_is_named():
    with pytest.raises(ModelFileError, match="not filled in"):
        load(json.dumps(POINTS | {"terms": [SEX | {"levels": {"female": 0, "male": None}}]}))


@given(st.sampled_from([POINTS, LINEAR]), st.integers(0, 400), st.text('0-9e.",{}[]:n', max_size=4))
def test_a_damaged_file_is_refused_or_works(content, at, junk):
    text = json.dumps(content)
    try:
        model = load(text[:at] + junk + text[at + 1 :])
    except ModelFileError as error:
        assert str(error)
    else:
        low, high = model.result({})
        assert low <= high


def test_a_slip_in_typing_is_placed_and_explained_in_the_readers_language():
    with pytest.raises(ModelFileError, match=r"line 2, column 14: not JSON. Look for a missing"):
        load('{\n "name": "A" "version": "1"}')
    with translation.override("zh-hans"), pytest.raises(ModelFileError, match="terms：未填写"):
        load(json.dumps(POINTS | {"terms": []}))


def test_a_rule_that_1_0_0_derived_for_one_kind_of_cancer_keeps_that_outcome():
    notes = "9632 people, 61 gastric cancers (%s)."
    assert load(json.dumps(POINTS | {"notes": notes % "diffuse"})).outcome == "diffuse"
    assert load(json.dumps(POINTS | {"notes": notes % "all"})).outcome == ""

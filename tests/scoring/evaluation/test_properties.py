import json
from dataclasses import asdict, astuple

import numpy as np
import pytest
from pytest import approx
from scipy.stats import poisson

from scoring import evaluation as ev


@pytest.mark.parametrize("seed", range(10))
def test_a_table_of_counts_equals_its_people_and_the_definition_of_auc(seed):
    random = np.random.default_rng(seed)
    scores, rival = random.integers(0, 6, (2, 12))
    cells = random.integers(0, 5, (2, 12))
    table = ev.Counts.of(*cells)
    rows = np.repeat(np.tile(np.arange(12), 2), cells.ravel())
    sick = np.repeat([True, False], cells.sum(axis=1))
    people = ev.Counts.of_people(sick)

    area = ev.auc(table, scores)
    assert astuple(area) == approx(astuple(ev.auc(people, scores[rows])))
    paired = ev.compare_paired(people, scores[rows], rival[rows])
    assert astuple(ev.compare_paired(table, scores, rival)) == approx(astuple(paired))
    wins = np.sign(scores[rows][sick, None] - scores[rows][~sick])
    assert area.estimate == approx((wins.mean() + 1) / 2)
    curve = ev.roc_curve(table, scores)
    assert np.trapezoid(curve.sensitivity, curve.false_positive_rate) == approx(area.estimate)


@pytest.mark.filterwarnings("error")
def test_sparse_tables_give_a_finite_figure_or_a_reason():
    random = np.random.default_rng(0)
    for _ in range(200):
        rows = random.integers(0, 5)
        cells = random.choice([0, 0, 1, 6], (4, rows))
        scores = random.integers(0, 4, rows)
        unscoped = cells[2] * random.integers(0, 2)
        counts = ev.Counts.of(*cells[:2], unscoped=unscoped, set_aside=cells[3], tiers=scores // 2)
        risks = (scores + 1) / 10
        resampled = ev.bootstrap(counts, scores, 2, risks, samples=20)
        results = [
            ev.accuracy(counts, scores >= 2),
            ev.auc(counts, scores),
            ev.compare_paired(counts, scores, -scores),
            ev.calibration(counts, risks),
            ev.decision_curve(counts, risks, [0.1]),
            *ev.plan_capacity(counts, scores, ev.Programme(100, 10)),
            *(resampled.values() if isinstance(resampled, dict) else [resampled]),
        ]
        assert json.dumps([asdict(result) for result in results], allow_nan=False)


@pytest.mark.parametrize("coverage", [0.95, 0.998])
def test_a_clinic_is_outside_the_funnel_exactly_when_the_poisson_test_says_so(coverage):
    expected = np.geomspace(0.0005, 60, 80)
    limits = ev.funnel_limits(expected, coverage)
    observed, tail = np.arange(120)[:, None], (1 - coverage) / 2
    ratio = observed / expected
    assert np.array_equal(ratio < limits.low, poisson.cdf(observed, expected) < tail)
    assert np.array_equal(ratio > limits.high, poisson.sf(observed - 1, expected) < tail)

"""Expected values are Cai 2019's, or R's (pROC, prop.test, poisson.test, dcurves)."""

from dataclasses import astuple

import numpy as np
import pandas as pd
from pytest import approx

from scoring import evaluation as ev


def interval(figure):
    return figure.estimate, figure.low, figure.high


def test_wilson_interval():
    assert astuple(ev.proportion(189, 267)) == approx((0.707865, 0.650671, 0.759163), abs=1e-5)
    assert astuple(ev.proportion(0, 30)) == approx((0, 0, 0.113513), abs=1e-6)


def test_accuracy_at_twelve(derivation):
    result = ev.accuracy(derivation.counts, derivation.scores >= 12)
    shares = [result.sensitivity, result.specificity, result.ppv, result.npv, result.accuracy]
    assert [round(100 * share.estimate, 1) for share in shares] == [70.8, 67.8, 5.8, 98.8, 67.8]
    assert astuple(result.sensitivity) == approx(astuple(ev.proportion(189, 267)))
    assert interval(result.lr_positive) == approx((2.19, 2.02, 2.38), abs=0.01)
    assert interval(result.lr_negative) == approx((0.43, 0.36, 0.52), abs=0.01)


def test_auc_of_both_cohorts_and_their_difference(derivation, validation):
    first, second = (ev.auc(cohort.counts, cohort.scores) for cohort in (derivation, validation))
    assert interval(first) == approx((0.7573, 0.7287, 0.7858), abs=5e-5)
    assert interval(second) == approx((0.7268, 0.6825, 0.7710), abs=5e-5)
    assert ev.compare_independent(first, second).p == approx(0.256, abs=5e-4)


def test_bootstrap_gives_table_3_and_is_seeded(derivation):
    result = ev.bootstrap(derivation.counts, derivation.scores, 12)
    assert interval(result["sensitivity"]) == approx((0.707, 0.655, 0.761), abs=0.008)
    assert interval(result["lr_positive"]) == approx((2.19, 2.02, 2.37), abs=0.02)
    assert interval(result["auc"]) == approx((0.7573, 0.7287, 0.7858), abs=0.003)
    assert result == ev.bootstrap(derivation.counts, derivation.scores, 12)
    assert result != ev.bootstrap(derivation.counts, derivation.scores, 12, seed=1)


def test_calibration_against_the_derivation_prevalence(validation):
    published = {"low": 78 / 6564, "medium": 120 / 2715, "high": 69 / 559}
    result = ev.calibration(validation.counts, [published[tier] for tier in validation.tiers])
    found = [(3352, 42), (1460, 65), (279, 31)]
    assert [(group.scoped, group.cancers) for group in result.groups] == found
    assert result.brier == approx(0.026, abs=5e-4)
    pairs = zip(found, published.values(), strict=True)
    by_hand = sum((k - n * p) ** 2 / (n * p * (1 - p)) for (n, k), p in pairs)
    assert astuple(result.hosmer_lemeshow)[:2] == approx((by_hand, 3))


def test_observed_over_expected():
    assert astuple(ev.observed_over_expected(7, 3.5)) == approx((2, 0.804104, 4.120764), abs=1e-6)
    assert astuple(ev.observed_over_expected(0, 2)) == approx((0, 0, 1.844440), abs=1e-6)


def test_capacity_at_twelve_is_the_papers_headline(derivation):
    programme = ev.Programme(2 * 9838, slots=2 * 3274, screening_cost=1, gastroscopy_cost=10)
    plans = ev.plan_capacity(derivation.counts, derivation.scores, programme)
    cost = 2 * (9838 + 32740)
    assert astuple(plans[12]) == approx((12, 6548, True, cost, 378, 156, cost / 378))
    assert not plans[11].fits
    assert plans[-1].cost_per_cancer == ev.Withheld(ev.Reason.NO_CASES)


def test_paired_delong(public):
    table = pd.read_csv(public / "statistics/dcurves_df_binary.csv")
    counts = ev.Counts.of_people(table.cancer)
    marker, age = ev.auc(counts, table.marker), ev.auc(counts, table.age)
    assert interval(marker) == approx((0.708749, 0.649521, 0.767976), abs=1e-6)
    assert interval(age) == approx((0.765670, 0.717488, 0.813852), abs=1e-6)
    test = ev.compare_paired(counts, table.marker, table.age)
    assert (test.z, test.p) == approx((-1.332533, 0.182685), abs=1e-6)


def test_net_benefit(public):
    table = pd.read_csv(public / "statistics/dcurves_df_binary.csv")
    answers = pd.read_csv(public / "statistics/dcurves_r_case1_results.csv")
    expected = answers.pivot(index="threshold", columns="variable", values="net_benefit").iloc[1:]
    curve = ev.decision_curve(ev.Counts.of_people(table.cancer), table.famhistory, expected.index)
    np.testing.assert_allclose(curve.model, expected["famhistory"], atol=1e-9)
    np.testing.assert_allclose(curve.scope_everyone, expected["all"], atol=1e-9)


def test_hosmer_lemeshow(public):
    table = pd.read_csv(public / "statistics/hosmer_lemeshow_seed43657.csv")
    counts = ev.Counts.of_people(table.y)
    groups = ev.risk_groups(counts, table.fitted)
    test = ev.calibration(counts, table.fitted, groups, fitted=True).hosmer_lemeshow
    assert astuple(test) == approx((7.4866, 8, 0.4851), abs=5e-5)

from collections import Counter

import numpy as np
from pytest import approx

from scoring import evaluation as ev

LOW_TIER = ev.Withheld(ev.Reason.TOO_FEW_VERIFIED, "low")


def test_scoping_half_the_low_tier_keeps_the_estimates_and_widens_the_intervals(derivation):
    half, positive = derivation.partly_scoped(0.5), derivation.scores >= 12
    plain, weighted = ev.accuracy(derivation.counts, positive), ev.accuracy(half, positive)
    for name, figure in vars(weighted).items():
        assert figure.estimate == approx(getattr(plain, name).estimate)
    assert weighted.sensitivity.low < plain.sensitivity.low - 0.01
    assert ev.auc(half, derivation.scores).estimate == approx(0.7573, abs=5e-5)


def test_an_unscoped_low_tier_withholds_only_what_depends_on_it(derivation):
    counts, scores = derivation.partly_scoped(0), derivation.scores
    figures = vars(ev.accuracy(counts, scores >= 12))
    assert figures.pop("ppv").estimate == approx(189 / 3274)
    assert set(figures.values()) == {LOW_TIER}
    risks = np.full(len(scores), 0.03)
    assert ev.auc(counts, scores) == ev.roc_curve(counts, scores) == LOW_TIER
    assert ev.bootstrap(counts, scores, 12) == ev.decision_curve(counts, risks, [0.1]) == LOW_TIER
    calibration = ev.calibration(counts, risks)
    assert calibration.brier == calibration.groups[0].observed == LOW_TIER
    assert calibration.groups[2].observed.estimate == approx(69 / 559)
    plan = ev.plan_capacity(counts, scores, ev.Programme(9838, 0))[12]
    assert (plan.gastroscopies, plan.cancers_found, plan.cancers_missed) == (3274, 189, LOW_TIER)


def test_five_cancers_or_a_fully_scoped_tier_are_enough():
    def sensitivity(cancers, unscoped):
        counts = ev.Counts.of([cancers, 9], [50, 50], unscoped=[unscoped, 0], tiers=["low", "high"])
        return ev.accuracy(counts, [False, True]).sensitivity

    assert sensitivity(4, unscoped=1) == LOW_TIER
    assert sensitivity(4, unscoped=0).estimate == approx(9 / 13)
    assert sensitivity(5, unscoped=55).estimate == approx(9 / 19)


def test_other_types_of_cancer_count_as_scoped_but_not_as_controls():
    counts = ev.Counts.of([5, 30], [85, 60], set_aside=10, unscoped=[100, 0], tiers=["low", "high"])
    result = ev.accuracy(counts, [False, True])
    assert result.sensitivity.estimate == approx(30 / 40)
    assert result.specificity.estimate == approx(170 / 230)


def test_intervals_cover_the_truth_when_a_fifth_of_the_low_tier_is_scoped(derivation):
    def figures(counts):
        area = ev.auc(counts, derivation.scores)
        return {"auc": area, **vars(ev.accuracy(counts, derivation.scores >= 12))}

    truth, design = figures(derivation.counts), derivation.partly_scoped(0.2, medium=0.7)
    chances = np.concatenate([design.cases, design.controls, design.unscoped]) / 9838
    covered, runs = Counter(), 1000
    for cells in np.random.default_rng(1).multinomial(12_000, chances, size=runs):
        cases, controls, unscoped = cells.reshape(3, -1)
        counts = ev.Counts.of(cases, controls, unscoped=unscoped, tiers=derivation.tiers)
        for name, figure in figures(counts).items():
            covered[name] += figure.low <= truth[name].estimate <= figure.high
    coverage = {name: hits / runs for name, hits in covered.items()}
    assert coverage == approx(dict.fromkeys(truth, 0.95), abs=0.025)

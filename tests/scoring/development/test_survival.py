"""Expected values are R's (survival, timeROC), on a synthetic file with late entry and ties."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from scoring.development.columns import Columns
from scoring.development.cox.horizon import Horizon, discriminate
from scoring.development.cox.study import Roles, read_study
from scoring.development.cox.validation import draw_folds

START_STOP = Path(__file__).with_name("synthetic_start_stop.csv")
ROLES = Roles("stop", "event", start="start", weight="w", id="id")


def columns(table):
    return Columns(table.astype(str))


@pytest.mark.parametrize(("days", "expected"), [(365, 82.30), (1095, 83.42), (1825, 86.23)])
def test_time_dependent_auc(public, days, expected):
    table = pd.read_csv(public / "statistics/pbc.csv")[["time", "status", "bili"]]
    study = read_study(columns(table), Roles("time", "status", event_value="2"))
    tests = {"bili": (study.values[:, 0], study.values[:, 0] > 2)}
    area = discriminate(Horizon(study.follow_up, days), tests, samples=50)["bili"].figures["auc"]
    assert round(100 * area.estimate, 2) == expected
    assert area.low < area.estimate < area.high


def test_without_censoring_the_figures_at_a_horizon_are_plain_shares():
    table = pd.DataFrame({"t": range(1, 11), "e": 1, "x": [9, 8, 2, 7, 6, 1, 1, 8, 1, 1]})
    study = read_study(columns(table), Roles("t", "e"))
    tests = {"x": (study.values[:, 0], study.values[:, 0] > 5)}
    figures = discriminate(Horizon(study.follow_up, 4.5), tests, samples=50)["x"].figures
    expected = {
        "auc": 20.5 / 24,
        "sensitivity": 3 / 4,
        "specificity": 4 / 6,
        "ppv": 0.6,
        "npv": 0.8,
    }
    assert {name: figure.estimate for name, figure in figures.items()} == approx(expected)


def test_cases_and_controls_split_as_the_weighted_kaplan_meier_curve_does():
    follow_up = read_study(columns(pd.read_csv(START_STOP)), ROLES).follow_up
    counts = Horizon(follow_up, 7.5).outcomes(follow_up.weight)
    assert (counts.controls.sum(), counts.cases.sum()) == approx((0.33010086, 1 - 0.33010086))


def test_a_persons_rows_share_a_fold_and_cases_are_spread_evenly():
    follow_up = read_study(columns(pd.read_csv(START_STOP)), ROLES).follow_up
    folds = draw_folds(follow_up, seed=3)
    assert (pd.Series(folds).groupby(follow_up.person).nunique() == 1).all()
    assert np.ptp(np.bincount(folds[follow_up.event])) <= 1


def test_nested_weights_are_one_over_the_chance_of_being_drawn():
    cohort = pd.DataFrame(
        {"t": [1, 2, 3, 4, 5, 1, 9, 9], "e": [1, 0, 1, 0, 0, 1, 0, 0], "sex": [*"mmmmm", *"fff"]}
    )
    roles = Roles("t", "e", match=("sex",))
    study = read_study(columns(cohort.iloc[[0, 1, 2, 4, 5, 6]]), roles, columns(cohort))
    assert 1 / study.follow_up.weight == approx([1, 1 / 4, 1, 1 - 3 / 4 * 1 / 2, 1, 1 / 2])

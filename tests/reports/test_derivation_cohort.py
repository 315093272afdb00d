"""Expected values are the paper's, or were computed in R from the same cohort."""

import io
import json

import pytest
from django.core.management import CommandError, call_command
from pytest import approx

from scoring.rules.study_tables import FACTORS
from tests.reports.reading import keyed, page_text, signed_in, table

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def _cohort(derivation):
    pass


def command(*arguments):
    printed = io.StringIO()
    call_command("report", *arguments, stdout=printed)
    return json.loads(printed.getvalue())


def test_the_report_gives_the_papers_counts_and_accuracy():
    report = command()
    assert (report["screenings"], report["cancers"], len(report["clinics"])) == (9838, 267, 115)
    assert report["recommendations"] == {"refer_priority": 559, "refer": 2715, "no_referral": 6564}
    assert [list(tier.values()) for tier in report["tiers"].values()] == [
        [6564, 6564, 78, 30], [2715, 2715, 120, 48], [559, 559, 69, 23],
    ]  # fmt: skip
    area, *others = report["performance"].values()
    assert [area["estimate"], area["low"], area["high"]] == approx(
        [0.7573, 0.7287, 0.7858], abs=5e-5
    )
    estimates = [figure["estimate"] for figure in others]
    assert estimates[:5] == approx([0.708, 0.678, 0.058, 0.988, 0.678], abs=5e-4)
    assert estimates[5:] == approx([2.20, 0.43], abs=5e-3)


def test_the_report_includes_both_dates_and_names_an_unknown_clinic():
    day = command("--clinic", "H001", "--from", "2016-01-21", "--to", "2016-01-21")
    assert day["clinics"] == {"H001": {"screenings": day["screenings"], "cancers": 0}}
    assert day["screenings"] >= 1
    assert day["performance"]["auc"]["estimate"] is None and day["performance"]["auc"]["reason"]
    with pytest.raises(CommandError, match="NOPE"):
        command("--clinic", "NOPE")
    with pytest.raises(CommandError, match="after the last"):
        command("--from", "2016-02-01", "--to", "2016-01-01")


def test_the_overview_shows_people_and_cancers_by_tier(client):
    text = page_text(signed_in(client), "overview")
    for count in ("6,564", "2,715", "559", "78", "120", "69"):
        assert f">{count}</a>" in text


def test_the_local_auc_is_tested_against_the_validation_cohort(client):
    rows = keyed(table(signed_in(client), "validation", "performance"))
    assert float(rows["AUC"]["Study: validation"]) == approx(0.7268, abs=5e-5)
    difference = rows["p for the difference from the AUC here"]
    assert float(difference["Study: validation"]) == approx(0.256, abs=5e-4)
    assert float(rows["Sensitivity"]["Here, 1,000 bootstrap samples"]) == approx(0.707, abs=5e-3)


def test_the_risk_factors_are_the_papers_table_1(client):
    signed_in(client)
    scored = table(client, "factors", "scored_factors")
    levels = [
        row for row in scored + table(client, "factors", "other_factors") if row["Cancers detected"]
    ]
    printed = [tuple(level) for factor in FACTORS.values() for level in factor]
    assert [(int(row["With a tier"]), int(row["Cancers detected"])) for row in levels] == printed
    fitted = [row for row in scored if row["Odds ratio in the study"] not in ("", "Reference")]
    assert [float(row["Adjusted odds ratio here"]) for row in fitted] == approx(
        [2.77, 4.31, 8.67, 2.52, 2.02, 2.00, 2.84, 1.26, 1.49, 1.71], abs=0.02
    )


def test_a_filter_on_sex_leaves_the_other_odds_ratios(client):
    rows = keyed(table(signed_in(client), "factors", "scored_factors", sex="male"))
    assert float(rows["70–80"]["Adjusted odds ratio here"]) > 1
    assert rows["Male"]["Adjusted odds ratio here"] == "Too few people to estimate"


def test_the_comparators_are_ranked_on_the_same_patients(client):
    rows = keyed(table(signed_in(client), "subgroups", "comparators"))
    assert float(rows["Cai 2019"]["AUC here"]) == approx(0.7573, abs=5e-5)
    assert float(rows["ABC (Miki)"]["p against Cai's rule"]) < 0.001


@pytest.mark.parametrize("source", ["study", "local"])
def test_the_planner_scales_the_papers_counts(client, source):
    asked = {
        "people": 19676,
        "slots": 128,
        "others": 2,
        "screening_cost": 1,
        "gastroscopy_cost": 10,
    }
    rows = keyed(table(signed_in(client), "capacity", "plans", source=source, **asked))
    _, needed, fits, found, missed, cost, each = rows["12.0"].values()
    assert float(needed) == approx(6548 / 52 + 2)
    assert (float(found), float(missed), fits) == (378, 156, "Yes")
    assert (float(cost), float(each)) == approx((85156, 85156 / 378))
    assert rows["11.0"]["Fits your slots"] == "No"

import pandas as pd
import pytest
from django.core.management import CommandError
from pytest import approx

TABLE = pd.DataFrame(
    {
        "ill": [0, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 0],
        "a": [1.5, 2.5, 2.5, 3.5, 3.5, 1.5, 4.5, 5.5, 4.5, 2.5, 3.5, 3.5],
        "b": [2, 1, 1, 3, 2, 2, 1, 3, 1, 3, 2, 1],
    }
)
FLAGS = ("--outcome", "ill", "--positive", "1", "--score", "a", "--score", "b")


@pytest.mark.parametrize(
    "text",
    [
        TABLE.to_csv(index=False),
        TABLE.to_csv(sep=";", decimal=","),
        "Title\n\n" + TABLE.astype(float).rename(columns=str.upper).to_csv(sep="\t") + "\n\n",
    ],
    ids=["plain", "decimal commas", "title and capitals"],
)
def test_tied_scores_match_proc(run, csv, text):
    result = run("evaluate", csv(text), *FLAGS)
    area, [test] = result["scores"]["a"]["auc"], result["comparisons"]
    assert (area["estimate"], area["low"], area["high"]) == approx((0.7571429, 0.4804339, 1))
    assert (test["a"], test["b"]) == ("a", "b")
    assert (test["z"], test["p"]) == approx((1.2704365, 0.2039292))


def test_the_sheet_that_holds_the_columns_is_read(run, tmp_path):
    with pd.ExcelWriter(tmp_path / "data.xlsx") as workbook:
        pd.DataFrame({"note": ["synthetic"]}).to_excel(workbook, sheet_name="About")
        TABLE.to_excel(workbook, sheet_name="Data")
    assert run("evaluate", tmp_path / "data.xlsx", *FLAGS)["scores"]["b"]["people"] == 12


def test_a_missing_value_leaves_the_row_out_of_only_its_own_figures(run, csv):
    result = run("evaluate", csv(TABLE.to_csv(index=False) + "1,NA,2\n,1,1\n"), *FLAGS)
    assert [result["scores"][name]["left_out"] for name in "ab"] == [2, 1]
    assert result["comparisons"][0]["z"] == approx(1.2704365)


def test_one_case_gives_a_reason_and_no_figure(run, csv):
    result = run("evaluate", csv("ill,a,b\n1,2,1\n0,1,2\n0,0,3\n"), *FLAGS)
    assert result["scores"]["a"]["auc"]["estimate"] is result["comparisons"][0]["p"] is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ill,a,b\n1,2,3\n\n0,high,1\n", "row 4, column a: “high”. Not a number"),
        ("ill,a,b\n1,2,3\n0,inf,1\n", "row 3, column a"),
        ('ill,a,b\n1,"1,234",3\n0,2,1\n', "row 2, column a"),
        ("ill,a,b\nyes,2,3\nno,1,1\n", "It holds: yes, no"),
        ("ill,a\n1,2\n", "missing: b"),
        ("ill,a,b,a\n1,2,3,4\n", "Two columns are called a"),
        ("ill,a,b\n1,2,3,4\n", "Row 2: The row has more cells"),
        ("ill,a,b\n", "no rows"),
        ("ill;a;b\n1;1.234;3,5\n0;2;1\n", "row 2, column a: “1.234”"),
        ("id,ill,a,b\nx,1,2,3\ny,0,1,1\nTotal,1,3,4\n", "Row 4: This is a row of totals"),
    ],
)
def test_bad_input_is_named(run, csv, text, message):
    with pytest.raises(CommandError, match=message):
        run("evaluate", csv(text), *FLAGS)

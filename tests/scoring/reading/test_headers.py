import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.fields import FIELDS
from scoring.problems import Problem
from scoring.reading import per_test
from scoring.reading.headers import recognise, targets
from scoring.reading.questions import Ambiguous
from scoring.reading.text import in_every_language
from tests.paths import DATA


def seen(*kinds):
    with (DATA / "spellings_seen.csv").open(encoding="utf-8") as file:
        return [row["spelling"] for row in csv.DictReader(file) if row["kind"] in kinds]


@pytest.mark.parametrize(
    ("kind", "target"),
    [
        *[(name, name) for name in ("pg1", "pg2", "g17")],
        ("ratio", "pg_ratio"),
        ("hp_antibody", "hp_antibody"),
        ("hp_method_unstated", ""),
        ("hp_other_antibody", ""),
        ("judgement_column", ""),
        ("other_test", ""),
    ],
)
def test_names_seen_in_laboratory_exports(kind, target):
    assert {name: recognise(name).target for name in seen(kind)} == dict.fromkeys(
        seen(kind), target
    )


@pytest.mark.parametrize(
    "name",
    ["Gastrin", "胃泌素", "Pepsinogen", "PG II/I", "PGI+PGII", "PG III", "Hp IgM", "G-17 (餐后)",
     "PGI reference range", "PGI (PGII)", "Name (doctor)", "Smoking (1=no)", "H. pylori antigen"],
)  # fmt: skip
def test_look_alikes_are_never_mapped(name):
    assert recognise(name).target == ""


def test_every_field_is_known_by_its_name_and_labels():
    for name, field in FIELDS.items():
        spellings = (name, name.upper(), *in_every_language(field.label))
        allowed = {name, "hp_antibody"} if name in ("hp_igg", "hp_status") else {name}
        assert {recognise(spelling).target for spelling in spellings} <= allowed


def read_result(test, result, unit=""):
    """As a file with a row per test reads it."""
    cells = [test, result, unit]
    tests = per_test.Tests(["test", "result", "unit"], {}, lambda: [cells])
    ((column, cell),) = tests.reads(cells)
    return dict(column.pairs(cell))


@pytest.mark.parametrize("status", ["positive", "negative", "equivocal"])
def test_antibody_words_seen_in_laboratory_exports(status):
    for text in seen(f"generic_{status}", f"hp_{status}"):
        assert read_result("Hp IgG", text) == {"hp_status": status}, text


@pytest.mark.parametrize(
    ("test", "result", "unit", "record"),
    [
        ("Hp IgG", "61", "EIU", {"hp_igg": "61"}),
        ("Hp IgG", "61", "U/mL", {"hp_igg_other": "61"}),
        ("hp_igg", "1.2", "S/CO", {"hp_igg_other": "1.2"}),
        ("hp_igg", "61 U/mL", "", {"hp_igg_other": "61"}),
        ("ピロリ抗体 (U/mL)", "3.0未満", "", {"hp_igg_other": "<3.0"}),
        ("Hp IgG", "阳性(45.2)", "EIU", {"hp_igg": "45.2", "hp_status": "positive"}),
        ("Hp IgG", "12 (-)", "EIU", {"hp_igg": "12", "hp_status": "negative"}),
        ("Hp IgG", "-", "EIU", {}),
        ("G-17", "10", "pg/mL", {"g17": "4.766"}),
        ("G 17 (pg per mL)", "10", "", {"g17": "4.766"}),
        ("g17_pg_ml", "10", "", {"g17": "4.766"}),
        ("PG I [ng/ml]", "10", "μg/L", {"pg1": "10"}),
        ("ProGRP", "44", "pg/mL", {}),
        ("PGI", "详见报告", "", {}),
    ],
)
def test_one_result(test, result, unit, record):
    assert read_result(test, result, unit) == record


def test_a_titre_without_a_unit_is_asked_about():
    with pytest.raises(Ambiguous):
        read_result("Hp IgG", "20")


@pytest.mark.parametrize(
    ("test", "unit"),
    [("G-17 (pg/mL)", "pmol/L"), ("G-17 (nmol/L)", ""), ("G-17 (皮克/毫升)", ""), ("PGI", "mg/dL")],
)
def test_a_wrong_or_second_unit_is_refused(test, unit):
    with pytest.raises(Problem, match="unit"):
        read_result(test, "3", unit)


@given(st.text() | st.text("pgi12/() _-hl胃泌素7"))
def test_any_header_gives_a_target_or_none(header):
    assert recognise(header).target.removeprefix("unit:") in {"", *targets()}

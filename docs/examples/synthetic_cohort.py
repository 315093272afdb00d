"""Writes a synthetic cohort of the size of Murphy 2022, with known predictors. It is no evidence.

python docs/examples/synthetic_cohort.py OUT.csv
"""

import sys

import numpy as np
import pandas as pd

PEOPLE, CANDIDATES = 1422, 37
# Invented log hazard ratios, per unit.
PLANTED = {
    "age": 0.05,
    "male": 0.7,
    "atrophy": 1.1,
    "antibody_1": 0.7,
    "antibody_2": 0.6,
    "titre_1": 0.004,
}


def synthetic_cohort(seed: int = 0) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    columns = {
        "age": random.integers(40, 75, PEOPLE),
        "male": random.binomial(1, 0.6, PEOPLE),
        "atrophy": random.binomial(1, 0.4, PEOPLE),
    }
    for number in range(1, (CANDIDATES - len(columns)) // 2 + 1):
        columns[f"antibody_{number}"] = random.binomial(1, 0.5, PEOPLE)
        columns[f"titre_{number}"] = random.gamma(4, 40, PEOPLE).astype(int)
    table = pd.DataFrame(columns)
    predictor = table[list(PLANTED)].to_numpy() @ list(PLANTED.values())
    onset = random.exponential(14 / np.exp(predictor - predictor.mean()))
    censoring = random.uniform(5, 15, PEOPLE)
    return table.assign(
        years=np.ceil(np.minimum(onset, censoring) * 100) / 100, cancer=(onset <= censoring) * 1
    )


def with_abc_group(cohort: pd.DataFrame) -> pd.DataFrame:
    """A baseline to compare with, taking the first antibody as H. pylori."""
    groups = np.array([["A", "D"], ["B", "C"]])
    return cohort.assign(abc=groups[cohort["antibody_1"], cohort["atrophy"]])


if __name__ == "__main__":
    with_abc_group(synthetic_cohort()).to_csv(sys.argv[1], index=False)

"""The bootstrap against R's pROC, and the cross-validated Lasso Cox against cv.glmnet.

Run with `python -m benchmarks.statistics`. Each time is the best of three, start-up aside.
"""

import os
import shutil
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path

import django
import numpy as np
import pandas as pd

from docs.examples.synthetic_cohort import synthetic_cohort
from scoring.development.columns import Columns
from scoring.development.cox.solver import coefficients_at
from scoring.development.cox.study import Roles, read_study
from scoring.development.cox.validation import cross_validate, draw_folds
from scoring.evaluation import Counts, bootstrap
from scoring.rules.cai import MEDIUM_FROM
from scoring.rules.study import DERIVATION

REPEATS = 3


def run() -> None:
    rows = {"Bootstrap, 1,000 samples (pROC)": _bootstrap(), "Lasso Cox, 10 folds (glmnet)": _cox()}
    print(f"{'':34}{'gcscreen':>10}{'R':>11}{'faster':>9}")
    for name, (ours, theirs) in rows.items():
        against = (
            f"{theirs * 1000:8.0f} ms{theirs / ours:8.1f}x"
            if theirs
            else "  R or its package is missing"
        )
        print(f"{name:34}{ours * 1000:7.1f} ms{against}")


def _bootstrap() -> tuple[float, float | None]:
    scores, (people, cancers) = list(DERIVATION), np.array(list(DERIVATION.values())).T
    cells = [*cancers, *(people - cancers)]
    table = pd.DataFrame({"score": scores * 2, "ill": np.repeat([1, 0], len(scores))})
    return (
        _seconds(lambda: bootstrap(Counts.of(cancers, people - cancers), scores, MEDIUM_FROM)),
        _seconds_in_r(
            table.loc[table.index.repeat(cells)],
            "library(pROC); curve <- roc(d$ill, d$score, direction = '<')",
            "ci.auc(curve, method = 'bootstrap', boot.n = 1000, progress = 'none')",
        ),
    )


def _cox() -> tuple[float, float | None]:
    table = synthetic_cohort()
    study = read_study(Columns(table.astype(str)), Roles("years", "cancer"))

    def fit() -> None:
        found = cross_validate(study.values, study.follow_up, draw_folds(study.follow_up, seed=0))
        coefficients_at(study.values, study.follow_up, found.penalties[found.chosen])

    return _seconds(fit), _seconds_in_r(
        table,
        "library(glmnet); x <- as.matrix(subset(d, select = -c(years, cancer)))",
        "cv.glmnet(x, survival::Surv(d$years, d$cancer), family = 'cox', type.measure = 'C')",
    )


def _seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=REPEATS))


def _seconds_in_r(table: pd.DataFrame, setup: str, work: str) -> float | None:
    if not shutil.which("Rscript"):
        return None
    timed = f"cat(min(replicate({REPEATS}, system.time({work})[['elapsed']])))"
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(Path(folder) / "data.csv", index=False)
        command = ["Rscript", "-e", f"d <- read.csv('data.csv'); {setup}; {timed}"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return None if done.returncode else float(done.stdout)


if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "gcscreen.settings")
    django.setup()
    run()

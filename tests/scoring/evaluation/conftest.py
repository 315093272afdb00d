from types import SimpleNamespace

import numpy as np
import pytest

from scoring.evaluation import Counts

# Cai 2019, Table 4.
SCORES = np.array([*range(23), 24])
DERIVATION = (
    "206 107 51 248 857 491 345 639 1099 917 832 772 687 775 622 367 264 283 141 52 49 25 8 1",
    "0 0 0 0 7 5 1 4 12 13 20 16 24 26 31 19 20 28 18 6 12 4 1 0",
)
VALIDATION = (
    "123 46 19 133 424 256 184 302 532 512 429 392 376 443 317 179 145 130 76 32 22 12 4 3",
    "1 0 0 1 3 2 2 3 12 7 4 7 15 11 17 10 12 16 5 2 3 4 1 0",
)


def cohort(table):
    people, cancers = (np.array(line.split(), dtype=int) for line in table)
    tiers = np.select([SCORES >= 17, SCORES >= 12], ["high", "medium"], "low")

    def partly_scoped(low, medium=1.0):
        share = np.select([tiers == "low", tiers == "medium"], [low, medium], 1.0)
        controls = (people - cancers) * share
        return Counts.of(cancers * share, controls, unscoped=people * (1 - share), tiers=tiers)

    return SimpleNamespace(
        scores=SCORES, tiers=tiers, counts=partly_scoped(1.0), partly_scoped=partly_scoped
    )


@pytest.fixture
def derivation():
    return cohort(DERIVATION)


@pytest.fixture
def validation():
    return cohort(VALIDATION)

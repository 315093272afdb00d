"""What Cai et al. observed (Gut 2019, Table 4 and the results)."""

from typing import NamedTuple

from scoring.rules.cai import CAI


class Observed(NamedTuple):
    people: int
    cancers: int

    @property
    def prevalence(self) -> float:
        return self.cancers / self.people


# Score: (people, cancers). Everyone in the study was scoped.
DERIVATION = {
    0: (206, 0), 1: (107, 0), 2: (51, 0), 3: (248, 0), 4: (857, 7), 5: (491, 5),
    6: (345, 1), 7: (639, 4), 8: (1099, 12), 9: (917, 13), 10: (832, 20), 11: (772, 16),
    12: (687, 24), 13: (775, 26), 14: (622, 31), 15: (367, 19), 16: (264, 20), 17: (283, 28),
    18: (141, 18), 19: (52, 6), 20: (49, 12), 21: (25, 4), 22: (8, 1), 24: (1, 0),
}  # fmt: skip
VALIDATION = {
    0: (123, 1), 1: (46, 0), 2: (19, 0), 3: (133, 1), 4: (424, 3), 5: (256, 2),
    6: (184, 2), 7: (302, 3), 8: (532, 12), 9: (512, 7), 10: (429, 4), 11: (392, 7),
    12: (376, 15), 13: (443, 11), 14: (317, 17), 15: (179, 10), 16: (145, 12), 17: (130, 16),
    18: (76, 5), 19: (32, 2), 20: (22, 3), 21: (12, 4), 22: (4, 1), 24: (3, 0),
}  # fmt: skip
EARLY_CANCERS = {"low": 30, "medium": 48, "high": 23}


def by_tier(cohort: dict[int, tuple[int, int]]) -> dict[str, Observed]:
    totals = {tier.name: Observed(0, 0) for tier in CAI.tiers}
    for score, (people, cancers) in cohort.items():
        tier = CAI.tier_of(score)
        totals[tier] = Observed(totals[tier].people + people, totals[tier].cancers + cancers)
    return totals


PUBLISHED = by_tier(DERIVATION)

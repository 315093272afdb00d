"""Local screenings as the tables that `scoring.evaluation` takes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gcscreen.reports.domain import who
from gcscreen.reports.domain.groups import Group, known
from gcscreen.reports.queries.census import Census, Table
from gcscreen.screening.counts.dimensions import RANKED
from scoring.evaluation import Auc, Counts, Figure, Withheld, accuracy, auc
from scoring.evaluation.counts import Flags, Floats
from scoring.rules.cai import CAI
from scoring.rules.registry import DEFAULT_RULE, RULES, tier_key
from scoring.rules.rule import Rule
from scoring.rules.study import PUBLISHED

Cohort = dict[int, tuple[int, int]]
REFERRED_TIERS = [
    tier_key(rule, tier)
    for rule in RULES.values()
    for tier, recommendation in rule.tiers.items()
    if recommendation != "no_referral"
]


class Outcomes(NamedTuple):
    """People by outcome, with each row's dimensions in `rows`."""

    rows: Table
    counts: Counts

    def numbers(self, dimension: str) -> Floats:
        return self.rows[dimension].astype(float)

    @property
    def referred(self) -> Flags:
        return np.isin(self.counts.tiers, REFERRED_TIERS)

    @property
    def published_risks(self) -> Floats:
        return np.array([PUBLISHED[tier].prevalence for tier in self.counts.tiers])

    def auc(self, dimension: str = "score") -> Auc | Withheld:
        return auc(self.counts, self.numbers(dimension))

    def accuracy(self) -> dict[str, Figure]:
        return vars(accuracy(self.counts, self.referred))


def outcomes(
    census: Census,
    among: Group = who.SCREENED,
    by: Sequence[str] = (),
    kind: Group = who.SCREENED,
    rule: Rule = DEFAULT_RULE,
) -> Outcomes:
    """Those with a tier, by tier and more. Cancers that are not of this `kind` are set aside."""
    among &= who.in_tier(rule)
    rows = census.cross(
        ("tier", *by),
        cases=among & who.CANCERS & kind,
        cancers=among & who.CANCERS,
        controls=among & who.FREE_OF_CANCER,
        unscoped=among & who.UNVERIFIED,
    )
    cases, cancers, controls, unscoped = (
        rows[name] for name in ("cases", "cancers", "controls", "unscoped")
    )
    counts = Counts.of(
        cases, controls, set_aside=cancers - cases, unscoped=unscoped, tiers=rows["tier"]
    )
    return Outcomes(rows, counts)


def scored(census: Census, among: Group = who.SCREENED, kind: Group = who.SCREENED) -> Outcomes:
    return outcomes(census, among & who.EXACT_SCORE, ["score"], kind)


def published(cohort: Cohort) -> Outcomes:
    people, cancers = np.array(list(cohort.values())).T
    counts = Counts.of(cancers, people - cancers, tiers=[CAI.tier_of(score) for score in cohort])
    return Outcomes({"score": np.array(list(cohort))}, counts)


def performance(census: Census, rule: Rule = DEFAULT_RULE) -> dict[str, Figure]:
    result = result_dimension(rule)
    exact = outcomes(census, known(result), [result], rule=rule)
    return {"auc": exact.auc(result), **outcomes(census, rule=rule).accuracy()}


def result_dimension(rule: Rule) -> str:
    """The one that holds a rule's exact score, or the rank of its group."""
    return next((name for name, model in RANKED.items() if model is rule.model), "score")

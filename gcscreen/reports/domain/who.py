"""The groups of screenings that the figures count."""

from gcscreen.reports.domain.groups import Group, having, known, other_than
from scoring.rules.assessment import FOR_GASTROSCOPY, OUTSIDE_THE_RULE
from scoring.rules.findings import UPTAKE_AFTER_DAYS
from scoring.rules.registry import DEFAULT_RULE, tier_key
from scoring.rules.rule import Rule

PATHOLOGY_OVERDUE_DAYS = 14


def under(rule: Rule) -> Group:
    return having(rule=rule.code)


def in_tier(rule: Rule, *tiers: str) -> Group:
    """With no tier named, in any of the rule's."""
    return having(tier=tuple(tier_key(rule, tier) for tier in tiers or rule.tiers))


SCREENED = Group()
UNDER_ANOTHER_RULE = other_than("rule", DEFAULT_RULE.code)
# These two are of Cai's rule, since they are set beside its study.
TIERED = in_tier(DEFAULT_RULE)
EXACT_SCORE = known("score")
UNDETERMINED = having(tier="") & other_than("recommendation", *OUTSIDE_THE_RULE)
OUTSIDE_RULE = having(tier="", recommendation=OUTSIDE_THE_RULE)
RECOMMENDED = having(recommendation=FOR_GASTROSCOPY)
SETTLED = having(recommendation=(*FOR_GASTROSCOPY, "no_referral"))
REFERRED = having(referred="yes")
LONG_REFERRED = REFERRED & Group(referred_days_ago=UPTAKE_AFTER_DAYS)
AVOIDED = having(recommendation="no_referral", referred="no")
NOT_SCOPED = REFERRED & having(outcome="not_scoped")
SCOPED = other_than("outcome", "not_scoped")
UNVERIFIED = having(outcome=("not_scoped", "pending"))
WITH_FINDING = other_than("outcome", "not_scoped", "pending")
CANCERS = having(outcome="cancer")
DIAGNOSED = having(outcome=("cancer", "high_grade"))
TREATED = DIAGNOSED & having(treated="yes")
FREE_OF_CANCER = having(outcome=("no_cancer", "high_grade"))
# Oesophageal cancers, and cancers that were already counted, leave the accuracy figures.
VERIFIED = having(outcome=("cancer", "no_cancer", "high_grade"))
SET_APART = having(outcome=("oesophageal", "known_cancer"))
EARLY = CANCERS & having(cancer_stage="early")
STAGED = CANCERS & known("cancer_stage")
INTERVAL_CANCERS = having(interval_cancer="yes")
URGENT = having(urgent="yes")
AWAITING_TREATMENT = having(step="treatment")
WITHOUT_APPOINTMENT = NOT_SCOPED & having(step=("to_book", "missed"))
OVERDUE_PATHOLOGY = having(step=("report", "pathology")) & Group(
    waiting_days=PATHOLOGY_OVERDUE_DAYS + 1
)

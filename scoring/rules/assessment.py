"""The recommendation for one screening, and the cautions that go with it."""

from collections.abc import Set
from dataclasses import dataclass

from scoring.rules import blood
from scoring.rules.blood import Inputs
from scoring.rules.cai import CAI
from scoring.rules.choices import ticked
from scoring.rules.comparators import LI
from scoring.rules.facts import RISKS, exclusions_of, facts_of
from scoring.rules.model import Facts
from scoring.rules.registry import VERSIONS
from scoring.rules.rule import Points, Rule, Verdict

ALARM_SYMPTOMS = frozenset(
    {"abdominal_mass", "weight_loss", "dysphagia", "melaena", "haematemesis", "vomiting", "anaemia"}
)
# Most pressing first.
RECOMMENDATIONS = (
    "urgent", "refer_priority", "refer", "clinician_review", "incomplete", "no_referral"
)  # fmt: skip
FOR_GASTROSCOPY = RECOMMENDATIONS[:3]
# These have no tier, whatever the score.
OUTSIDE_THE_RULE = ("urgent", "clinician_review")
_NOT_COVERED = Verdict("clinician_review", "", None)
# By rule: the caution on its lowest tier. Only Cai's may quote that study.
_NOT_NO_RISK = {"cai": "low_tier", "li": "li_low_tier", "abc": "group_a"}
_FROM_BLOOD = frozenset({*blood.MARKERS, "atrophy"})
SAFETY_QUESTIONS = frozenset({"symptoms", "exclusions", "acid_suppressant"})
SAMPLE_QUESTIONS = frozenset({"fasting", "g17_delayed"})
_WITH_BLOOD = SAFETY_QUESTIONS | SAMPLE_QUESTIONS
_UNSCORED_WARNINGS = (*RISKS, "earlier_concern")
REASONS_TO_REFER = frozenset({*_UNSCORED_WARNINGS, "abc_atrophy", "li_higher", "group_b_by_kit"})
# With any of these cautions, the inputs themselves may be wrong or incomplete.
IN_DOUBT = blood.UNUSUAL | {"safety_not_asked", "remark", "placeholder"}
NOT_ROUTINE = REASONS_TO_REFER | IN_DOUBT
# The answers of someone who meets none of the study's entry criteria.
OUTSIDE_ENTRY_CRITERIA = {
    "high_incidence_area": "no",
    "hp_status": "negative",
    "family_history": "no",
    "high_salt_diet": "no",
    "pickled_food": "occasional",
    "smoking": "no",
    "alcohol": "no",
}


@dataclass(frozen=True, slots=True)
class Assessment:
    recommendation: str
    tier: str
    score_min: int | None
    score_max: int | None
    points: Points | None
    cautions: list[str]
    rule: str  # Its version, by which `registry.VERSIONS` finds it.

    @property
    def score(self) -> int | None:
        """The score, when it is one number."""
        return self.score_min if self.score_min == self.score_max else None

    @property
    def is_routine(self) -> bool:
        """Whether a clinician may accept it in bulk."""
        return self.recommendation == "no_referral" and NOT_ROUTINE.isdisjoint(self.cautions)

    def is_milder_than(self, earlier: "Assessment") -> bool:
        """A less pressing recommendation, or a lower highest score."""
        now, then = (RECOMMENDATIONS.index(each.recommendation) for each in (self, earlier))
        return now > then or (now == then and (self.score_max or 0) < (earlier.score_max or 0))

    @property
    def routine(self) -> str:
        """As a file gives it: `yes` or `no`, and blank unless it is a `no_referral`."""
        return "" if self.recommendation != "no_referral" else "yes" if self.is_routine else "no"

    @property
    def tier_in_study(self) -> str:
        """The tier, if it is one of Cai's. That study says nothing of another rule's tiers."""
        return self.tier if VERSIONS[self.rule].model is CAI else ""

    @property
    def unsettled(self) -> list[str]:
        """The inputs whose points are still a range."""
        return [name for name, (low, high) in (self.points or {}).items() if low != high]

    @property
    def awaits_answers(self) -> bool:
        """Of an incomplete one: whether it lacks anything that a blood test cannot give."""
        return not self.unsettled or not _FROM_BLOOD.issuperset(self.unsettled)


def is_alarming(inputs: Inputs) -> bool:
    return not ALARM_SYMPTOMS.isdisjoint(ticked(inputs.get("symptoms")))


def unasked(rule: Rule, inputs: Inputs) -> Set[str]:
    """The safety questions that have no answer."""
    needed = _WITH_BLOOD if rule.reads_gastrin and blood.has_blood(inputs) else SAFETY_QUESTIONS
    return needed - inputs.keys()


def assess(rule: Rule, inputs: Inputs, facts: Facts | None = None) -> Assessment:
    """Assess canonical inputs. Pass their facts if you have them already."""
    facts = facts or facts_of(inputs)
    points = rule.points(facts)
    recommendation, tier, score = rule.verdict(points) if points else _NOT_COVERED
    if is_alarming(inputs):
        recommendation, tier = "urgent", ""
    elif _is_excluded(inputs):
        recommendation, tier = "clinician_review", ""
    elif "age" not in inputs or (points and _may_be_too_old_or_young(rule, inputs, facts)):
        # The person could be outside the rule's ages, where no score applies.
        recommendation, tier = "incomplete", ""
    low, high = score or (None, None)
    cautions = _cautions(rule, inputs, facts, tier)
    return Assessment(recommendation, tier, low, high, points, cautions, rule.version)


def _may_be_too_old_or_young(rule: Rule, inputs: Inputs, facts: Facts) -> bool:
    ends = ("age", "age_max") if "age_max" in inputs else ()
    return any(rule.points({**facts, "age": inputs[end]}) is None for end in ends)


def _is_excluded(inputs: Inputs) -> bool:
    return inputs.get("symptoms", "none") != "none" or bool(exclusions_of(inputs))


def _cautions(rule: Rule, inputs: Inputs, facts: Facts, tier: str) -> list[str]:
    cautions = []
    if unasked(rule, inputs):
        cautions.append("safety_not_asked")
    if "remark" in inputs:
        cautions.append("remark")
    if "placeholders" in inputs and blood.placeholders(inputs):
        cautions.append("placeholder")
    cautions += rule.spoilers(inputs)
    if rule.tiers.get(tier) == "no_referral":
        cautions.append(_NOT_NO_RISK[rule.code])
        cautions += [name for name in _UNSCORED_WARNINGS if facts.get(name) == "yes"]
        if facts.get("atrophy") == "yes":
            cautions.append("abc_atrophy")
        if (li := LI.result(facts)) and LI.tier_of(li[0]) != "low":
            cautions.append("li_higher")
        if tier == "A" and blood.hp_is_borderline(inputs):
            cautions.append("group_b_by_kit")
    if facts["hp_status"] == "positive":
        cautions.append("hp_positive")
    elif blood.hp_is_borderline(inputs):
        cautions.append("hp_borderline")
    elif facts["hp_status"] is None and "hp_igg_other" in inputs and "hp_cut_off" not in inputs:
        cautions.append("hp_no_cut_off")
    if blood.has_blood(inputs):
        cautions += blood.unusual_values(inputs, facts["pg_ratio"])
        if "other_kit" in inputs and rule.reads_gastrin:
            cautions.append("other_kit")
    if tier and rule.model is CAI and OUTSIDE_ENTRY_CRITERIA.items() <= facts.items():
        cautions.append("no_entry_criteria")
    return cautions

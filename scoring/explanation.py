"""An assessment laid out for a page: each input's points, the scale and the cautions."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from scoring import options
from scoring.comparison import span_text
from scoring.evaluation.figures import wilson
from scoring.fields import FIELDS, Values
from scoring.kinds import Remarks
from scoring.rules import blood
from scoring.rules.assessment import OUTSIDE_THE_RULE, REASONS_TO_REFER, Assessment, unasked
from scoring.rules.cai import OLDEST, YOUNGEST
from scoring.rules.choices import ticked
from scoring.rules.facts import (
    ABC_GROUPS,
    AFTER_ERADICATION,
    ATROPHY_RATIO,
    exclusions_of,
    facts_of,
)
from scoring.rules.ranges import ANYTHING, INFINITY, Range
from scoring.rules.registry import VERSIONS
from scoring.rules.rule import PointsRule, Rule
from scoring.rules.study import PUBLISHED
from scoring.wording import CAUTIONS, GROUP_MEANINGS, action_for, detail_of

PREVALENCE = {tier: wilson(each.prevalence, each.people) for tier, each in PUBLISHED.items()}


class Line(NamedTuple):
    label: Any
    value: str
    points: str
    is_settled: bool
    is_set_aside: bool


@dataclass
class Explanation:
    inputs: Values
    assessment: Assessment
    # Cautions whose advice has been followed since.
    answered: tuple[str, ...] = ()

    @property
    def rule(self) -> Rule:
        return VERSIONS[self.assessment.rule]

    @property
    def action(self) -> Any:
        return action_for(self.assessment)

    @property
    def tier(self) -> Any:
        return options.ANY_TIER.get(self.assessment.tier, "")

    @property
    def score(self) -> str:
        low, high = self.assessment.score_min, self.assessment.score_max
        return "" if low is None or high is None else span_text((low, high))

    @property
    def is_indicative(self) -> bool:
        """Outside the study's population the score has no tier, and must not read as low risk."""
        return self.assessment.recommendation in OUTSIDE_THE_RULE

    @property
    def is_settled_without_blood(self) -> bool:
        is_settled = self.assessment.recommendation in ("refer", "refer_priority", "no_referral")
        return is_settled and not blood.has_blood(self.inputs)

    @property
    def grounds(self) -> list[Any]:
        """Why the rule does not apply to this person."""
        symptoms = ticked(self.inputs.get("symptoms"))
        grounds: list[Any] = [options.SYMPTOMS[code] for code in symptoms]
        grounds += [options.EXCLUSIONS[code] for code in sorted(exclusions_of(self.inputs))]
        if self.assessment.points is None:
            ages = {"youngest": YOUNGEST, "oldest": OLDEST}
            grounds.append(_("Not aged %(youngest)d to %(oldest)d") % ages)
        return grounds

    @cached_property
    def lines(self) -> list[Line]:
        spoiled = blood.set_aside(self.inputs) if blood.has_blood(self.inputs) else set()
        points = self.assessment.points or {}
        return [
            Line(
                FIELDS[name].label,
                self.value(name),
                span_text(points[name]) if name in points else "",
                name not in self._unsettled,
                name in spoiled,
            )
            for name in self.rule.inputs
        ]

    @property
    def unsettled(self) -> list[Any]:
        return [line.label for line in self.lines if not line.is_settled]

    @cached_property
    def _unsettled(self) -> set[str]:
        names = {*self.assessment.unsettled, *({"age"} - self.inputs.keys())}
        return names | {"pg1", "pg_ratio"} if "atrophy" in names else names

    @property
    def has_points(self) -> bool:
        """Otherwise the rule has groups."""
        return isinstance(self.rule, PointsRule)

    @property
    def highest(self) -> int:
        return max(scores[-1] for scores in self._scores.values())

    @property
    def scale(self) -> list[dict[str, Any]]:
        low, high = self.assessment.score_min or 0, self.assessment.score_max or 0
        return [
            {
                "score": score,
                "tier": "" if self.is_indicative else tier,
                "is_possible": low <= score <= high,
            }
            for tier, scores in self._scores.items()
            for score in scores
        ]

    @property
    def scale_key(self) -> list[dict[str, Any]]:
        """A cell for each score, with a tier's name and scores in the cell where it starts."""
        return [
            {"label": options.TIERS[tier], "scores": span_text((score, scores[-1]))}
            if score == scores.start
            else {}
            for tier, scores in self._scores.items()
            for score in scores
        ]

    @property
    def _scores(self) -> dict[str, range]:
        assert isinstance(self.rule, PointsRule)
        return self.rule.scores

    @cached_property
    def possible_groups(self) -> list[str]:
        if self.has_points or not self.assessment.points:
            return []
        is_eradicated = "hp_eradication" in exclusions_of(self.inputs)
        return (
            [AFTER_ERADICATION]
            if is_eradicated
            else self.rule.possible_tiers(self.assessment.points)
        )

    @property
    def group(self) -> str:
        """Such as `Group C` or `Group B or C`. Blank for a rule with points."""
        if len(self.possible_groups) in (0, len(ABC_GROUPS)):
            return ""
        return _("Group %(groups)s") % {"groups": _(" or ").join(self.possible_groups)}

    @property
    def groups(self) -> list[dict[str, Any]]:
        return [
            {
                "name": group,
                "meaning": GROUP_MEANINGS[group],
                "recommendation": "" if self.is_indicative else recommendation,
                "is_possible": group in self.possible_groups,
            }
            for group, recommendation in self.rule.tiers.items()
        ]

    @property
    def prevalence(self) -> dict[str, Any] | None:
        if not self.assessment.tier_in_study:
            return None
        share = PREVALENCE[self.assessment.tier]
        in_hundred = round(100 * share.estimate)
        return {
            **PUBLISHED[self.assessment.tier]._asdict(),
            "share": f"{share.estimate:.1%}",
            "interval": span_text((share.low, share.high), ".1%"),
            "in_hundred": in_hundred,
            "dots": [index < in_hundred for index in range(100)],
        }

    @property
    def reasons_to_refer(self) -> list[str]:
        return [CAUTIONS[code] for code in self.assessment.cautions if code in REASONS_TO_REFER]

    @property
    def cautions(self) -> list[str]:
        shown_apart = {*REASONS_TO_REFER, "remark", *self.answered}
        return [self._caution(code) for code in self.assessment.cautions if code not in shown_apart]

    @property
    def remarks(self) -> list[str]:
        return Remarks.parts(self.inputs.get("remark", ""))

    def _caution(self, code: str) -> str:
        if code == "safety_not_asked":
            return self._unasked()
        return f"{CAUTIONS[code]}{detail_of(code, self.inputs)}"

    def _unasked(self) -> str:
        missing = unasked(self.rule, self.inputs)
        labels = _("; ").join(str(field.label) for name, field in FIELDS.items() if name in missing)
        named = _("Not recorded: %(questions)s.") % {"questions": labels}
        return f"{CAUTIONS['safety_not_asked']} {named}"

    def value(self, name: str) -> str:
        inputs = self.inputs
        if name == "pg_ratio":
            parts = f" ({inputs.get('pg1', '?')} / {inputs.get('pg2', '?')})"
            return ratio_text(blood.ratio(inputs)) + (
                parts if inputs.keys() & {"pg1", "pg2"} else ""
            )
        if name == "age" and "age_max" in inputs:
            return f"{inputs['age']}–{inputs['age_max']}"
        if name == "hp_status":
            status = FIELDS[name].kind.show(str(facts_of(inputs)[name] or ""))
            if titre := self._with_unit("hp_igg") or self._with_unit("hp_igg_other"):
                return f"{status} ({titre})" if status else titre
        return self._with_unit(name)

    def _with_unit(self, name: str) -> str:
        return FIELDS[name].kind.with_unit(self.inputs.get(name, ""))


def ratio_text(ratio: Range) -> str:
    """Cut short and never rounded up, so that neither 3.886 nor 3.0004 is shown as a cut-off."""

    def cut(value: Decimal) -> str:
        return f"{Decimal(int(value * 1000)).scaleb(-3).normalize():f}"

    if ratio == ANYTHING:
        return ""
    if ratio.is_exact:
        is_just_above = Decimal(cut(ratio.low)) in set(ATROPHY_RATIO.values()) - {ratio.low}
        return f">{cut(ratio.low)}" if is_just_above else cut(ratio.low)
    return f">{cut(ratio.low)}" if ratio.high == INFINITY else f"<{cut(ratio.high)}"

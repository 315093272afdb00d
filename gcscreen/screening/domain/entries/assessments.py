"""A screening's result, and the entries that take something back."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, Self

from django.utils.translation import gettext_lazy as _

from gcscreen.screening.domain.codes import RecommendationCode
from gcscreen.screening.domain.entries.base import Content, changed_values, labelled
from scoring.fields import CARRIED, FIELDS, KIT, Values
from scoring.kinds import Remarks
from scoring.options import RECOMMENDATIONS
from scoring.rules.assessment import FOR_GASTROSCOPY, REASONS_TO_REFER, Assessment, assess
from scoring.rules.choices import ticked
from scoring.rules.registry import DEFAULT_RULE, VERSIONS

if TYPE_CHECKING:
    from gcscreen.screening.domain.followup_state import FollowupState


class Assessed(Content, tag="assessment", frozen=True, kw_only=True):
    """All of a screening's inputs at one moment, and what its rule made of them."""

    title = _("Assessed")
    identifying = ("inputs",)

    inputs: Values
    result: Assessment

    @classmethod
    def checked(cls, data: Mapping[str, Any]) -> Self:
        """A file's own result is never trusted: the rule that it names scores it again."""
        fields = FIELDS | KIT | CARRIED
        parsed = {name: fields[name].parse(text) for name, text in data["inputs"].items()}
        inputs = {name: value for name, value in parsed.items() if value}
        if not inputs.keys() >= {"age", "screening_date"}:
            raise ValueError("age")
        if known := inputs.get("known_history"):
            inputs["known_history"] = "|".join(sorted(known.split("|")))
        rule = VERSIONS[data.get("rule", DEFAULT_RULE.version)]
        return cls(inputs=inputs, result=assess(rule, inputs))

    def exported(self) -> dict[str, Any]:
        return {"inputs": self.inputs, "rule": self.result.rule}

    def play(self, state: "FollowupState") -> None:
        state.reassess(self)

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield labelled(_("Recommendation"), RECOMMENDATIONS[self.result.recommendation])
        if previous:
            yield from changed_values(previous.inputs, self.inputs)

    def is_overtaken_by(self, now: "Assessed", was_referred: bool) -> bool:
        """By another result, a new symptom or exclusion, a reason to refer or a remark."""
        return now is not self and (
            now.result.recommendation != self.result.recommendation
            or self.result.tier not in ("", now.result.tier)
            or not now._warnings(was_referred) <= self._warnings(was_referred)
        )

    def _warnings(self, was_referred: bool) -> set[str]:
        listed = ticked(self.inputs.get("symptoms"), self.inputs.get("exclusions"))
        reasons = () if was_referred else REASONS_TO_REFER.intersection(self.result.cautions)
        remarks = () if was_referred else Remarks.parts(self.inputs.get("remark", ""))
        return {*listed, *reasons, *remarks}


class Retraction(Content, tag="retraction", frozen=True, kw_only=True):
    title = _("Entry retracted")
    identifying = ()
    is_exported = False
    is_work = False

    entry: int

    def play(self, state: "FollowupState") -> None:
        """The entry that it names is never played."""

    def lines(self, previous: Self | None) -> Iterator[str]:
        yield from ()


class Undo(Content, tag="undo", frozen=True, kw_only=True):
    """Left on a screening that an undo has changed."""

    title = _("Import undone")
    identifying = ("relied_on",)
    is_exported = False
    is_work = False

    import_id: int
    # Someone has acted on what the import said.
    needs_review: bool = False
    # If only the result is in doubt, the one that they saw. The doubt ends if it comes back.
    relied_on: Assessed | None = None
    was: RecommendationCode | None = None
    became: RecommendationCode | None = None

    def play(self, state: "FollowupState") -> None:
        state.acted_on = self.relied_on or state.acted_on
        state.is_doubted |= self.needs_review and not self.relied_on
        if self.needs_review and self.was != self.became and self.became in FOR_GASTROSCOPY:
            state.reopen(voids_plan=True)

    def lines(self, previous: Self | None) -> Iterator[str]:
        if self.was and self.became and self.was != self.became:
            change = f"{RECOMMENDATIONS[self.was]} → {RECOMMENDATIONS[self.became]}"
            yield labelled(_("Recommendation"), change)

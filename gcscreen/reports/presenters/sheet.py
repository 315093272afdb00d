"""Makes a dashboard's values: counts that link to their patients, and rates."""

from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property, lru_cache
from typing import Any
from urllib.parse import urlencode

from django.http import QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.reports.domain import figures, rates, who
from gcscreen.reports.domain.figures import Indicator, Unit
from gcscreen.reports.domain.groups import Group
from gcscreen.reports.presenters import values
from gcscreen.reports.presenters.breakdown import Breakdown
from gcscreen.reports.presenters.reasons import why_withheld
from gcscreen.reports.presenters.values import Value
from gcscreen.reports.queries.census import Census
from gcscreen.reports.queries.places import each_clinic, next_level
from gcscreen.reports.queries.targets import Progress, progress
from gcscreen.screening.queries.selection import Selection
from scoring import options
from scoring.development.wording import show_p
from scoring.evaluation import ChiSquared, Difference, Estimate, Figure, Reason, Withheld
from scoring.rules.findings import UPTAKE_AFTER_DAYS
from scoring.rules.registry import DEFAULT_RULE, tier_key
from scoring.rules.rule import Rule

Query = dict[str, list[str]]


def panel_name(name: str, rule: Rule) -> str:
    return name if rule is DEFAULT_RULE else f"{name}_{rule.code}"


@lru_cache(maxsize=4096)
def _encoded(query: tuple[tuple[str, tuple[str, ...]], ...]) -> str:
    return urlencode(query, doseq=True)


def _days(day: date | None) -> list[str]:
    return [day.isoformat()] if day else []


class Sheet:
    def __init__(
        self, actor: Actor, selection: Selection, filters: Query, asked: QueryDict, back: str = ""
    ) -> None:
        self.actor, self.census = actor, Census(selection)
        self.clinics = selection.clinics
        # The filters, which every link carries, and the whole query string.
        self.filters, self.asked = filters, asked
        # The page to which a list leads back.
        self._back = back
        self._lists = reverse("dashboard_patients", query={"back": back})
        self._reasons: dict[Withheld, Value] = {}

    def changed(self, **limits: Any) -> "Sheet":
        """A sheet of the same selection, with these of its fields changed."""
        selection, filters = replace(self.census.selection, **limits), dict(self.filters)
        if selection == self.census.selection:
            return self
        for name in self.census.selection.where.keys() - selection.where.keys():
            del filters[name]
        filters |= {"from": _days(selection.first), "to": _days(selection.last)}
        if selection.clinics != self.clinics:
            filters["clinic"] = [clinic.code for clinic in selection.clinics]
        filters = {name: values for name, values in filters.items() if values}
        return Sheet(self.actor, selection, filters, self.asked, self._back)

    def between(self, first: date, last: date) -> "Sheet":
        return self.changed(first=first, last=last)

    @cached_property
    def places(self) -> Breakdown:
        """Regions, clinics or localities: the next level down from what is in view."""
        return Breakdown(self, next_level(self.census))

    @cached_property
    def each_clinic(self) -> Breakdown:
        return Breakdown(self, each_clinic(self.census))

    @cached_property
    def progress(self) -> Progress | None:
        return progress(self.census)

    @property
    def rules(self) -> list[Rule]:
        return self.census.rules

    @property
    def other_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if rule is not DEFAULT_RULE]

    def about(self, rule: Rule, title: object) -> str:
        """A title, which names its rule wherever the rule could be another than Cai's."""
        return f"{options.RULES[rule.code]} · {title}" if self.other_rules else str(title)

    @cached_property
    def tiers(self) -> dict[str, str]:
        """The name of each tier of each rule that scored these screenings, by its key."""
        return {
            tier_key(rule, tier): self.about(rule, options.ANY_TIER[tier])
            for rule in self.rules
            for tier in rule.tiers
        }

    def count(self, group: Group) -> Value:
        return self.counted(self.census.count(group), self.list_url(group))

    def counted(self, count: int, url: str = "") -> Value:
        return Value(f"{count:,}", count, url if count else "")

    @cached_property
    def uptake(self) -> Indicator:
        """`Uptake` once all who were referred have had time to come, or else `Uptake so far`."""
        census, last = self.census, self.census.selection.last
        is_past = last and last <= census.today - timedelta(UPTAKE_AFTER_DAYS)
        if is_past and census.count(who.LONG_REFERRED) == census.count(who.REFERRED):
            # These are the same people, and quicker to count without their referral dates.
            return replace(figures.UPTAKE, among=who.REFERRED)
        return figures.UPTAKE_SO_FAR

    def value(self, indicator: Indicator) -> Value:
        part = self.count(indicator.numerator)
        if indicator.unit == "count":
            return part
        return self.rate(part, self.count(indicator.among), indicator)

    def rate(self, part: Value, whole: Value, indicator: Indicator | None = None) -> Value:
        """A share with its counts beside it."""
        is_inverse = indicator and indicator.unit == "inverse"
        parts = (whole, part) if is_inverse else (part, whole)
        return self.share(part, whole, indicator)._replace(parts=parts)

    def share(self, part: Value, whole: Value, indicator: Indicator | None = None) -> Value:
        """A rate whose counts are shown elsewhere. With no indicator, a plain percentage."""
        count, total = int(part.number or 0), int(whole.number or 0)
        if total < figures.LEAST_FOR_A_RATE:
            return self.too_few if total else self.figure(Withheld(Reason.NO_DENOMINATOR))
        if indicator and indicator.has_interval:
            return self.figure(rates.estimate(count, total, indicator.unit), indicator.unit)
        return values.number(count / total, "percent")

    @cached_property
    def too_few(self) -> Value:
        reason = _("No rate is shown for fewer than %(count)d.")
        return Value("–", reason=reason % {"count": figures.LEAST_FOR_A_RATE})

    def figure(self, figure: Figure | float, unit: Unit = "percent") -> Value:
        if isinstance(figure, Estimate):
            return values.with_interval(figure, unit)
        if not isinstance(figure, Withheld):
            return values.number(figure, unit)
        if figure not in self._reasons:
            text = _("Withheld") if figure.reason == Reason.TOO_FEW_VERIFIED else "–"
            self._reasons[figure] = Value(text, reason=why_withheld(figure))
        return self._reasons[figure]

    def p(self, test: Difference | ChiSquared | Withheld) -> Value:
        return self.figure(test) if isinstance(test, Withheld) else Value(show_p(test.p), test.p)

    def list_url(self, group: Group, **others: list[str]) -> str:
        query = self.filters | group.query(self.census.today) | others
        pairs = tuple((name, tuple(values)) for name, values in query.items())
        return f"{self._lists}&{_encoded(pairs)}"

    def page_url(self, name: str, **others: list[str]) -> str:
        return reverse(name, query=self.filters | others)

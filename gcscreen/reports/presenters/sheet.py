"""Makes a dashboard's values: counts that link to their patients, and rates."""

from dataclasses import replace
from datetime import timedelta
from functools import cached_property, lru_cache
from urllib.parse import urlencode

from django.http import QueryDict
from django.urls import reverse
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.reports.domain import figures, rates, who
from gcscreen.reports.domain.figures import Indicator, Unit
from gcscreen.reports.domain.groups import Group
from gcscreen.reports.presenters import values
from gcscreen.reports.presenters.reasons import why_withheld
from gcscreen.reports.presenters.values import Value
from gcscreen.reports.queries.census import Census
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


class Sheet:
    def __init__(
        self, actor: Actor, selection: Selection, filters: Query, asked: QueryDict
    ) -> None:
        self.actor, self.census = actor, Census(selection)
        self.clinics = selection.clinics
        # The filters, which every link carries, and the whole query string.
        self.filters, self.asked = filters, asked
        self._lists = reverse("dashboard_patients")
        self._reasons: dict[Withheld, Value] = {}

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

    def counts_by_clinic(self, group: Group) -> list[Value]:
        url = self.list_url(group, clinic=[])
        counts = zip(self.census.by_clinic(group), self._clinic_queries, strict=True)
        return [self.counted(count, f"{url}&{clinic}") for count, clinic in counts]

    @cached_property
    def uptake(self) -> Indicator:
        """Uptake once all who were referred have had their time to come, and until then so far."""
        census, last = self.census, self.census.selection.last
        is_past = last and last <= census.today - timedelta(UPTAKE_AFTER_DAYS)
        if is_past and census.count(who.LONG_REFERRED) == census.count(who.REFERRED):
            # The same people, and counted with no look at their dates.
            return replace(figures.UPTAKE, among=who.REFERRED)
        return figures.UPTAKE_SO_FAR

    def value(self, indicator: Indicator) -> Value:
        part = self.count(indicator.numerator)
        if indicator.unit == "count":
            return part
        return self.rate(part, self.count(indicator.among), indicator)

    def values_by_clinic(self, indicator: Indicator) -> list[Value]:
        parts = self.counts_by_clinic(indicator.numerator)
        if indicator.unit == "count":
            return parts
        pairs = zip(parts, self.counts_by_clinic(indicator.among), strict=True)
        return [self.rate(part, whole, indicator) for part, whole in pairs]

    def rate(self, part: Value, whole: Value, indicator: Indicator | None = None) -> Value:
        """A share with its counts beside it."""
        is_inverse = indicator and indicator.unit == "inverse"
        parts = (whole, part) if is_inverse else (part, whole)
        return self.share(part, whole, indicator)._replace(parts=parts)

    def share(self, part: Value, whole: Value, indicator: Indicator | None = None) -> Value:
        """A rate whose counts are shown elsewhere. With no indicator, a plain percentage."""
        count, total = int(part.number or 0), int(whole.number or 0)
        if total < figures.LEAST_FOR_A_RATE:
            return self._too_few if total else self.figure(Withheld(Reason.NO_DENOMINATOR))
        if indicator and indicator.has_interval:
            return self.figure(rates.estimate(count, total, indicator.unit), indicator.unit)
        return values.number(count / total, "percent")

    @cached_property
    def _too_few(self) -> Value:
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
        return f"{self._lists}?{_encoded(pairs)}"

    def clinic_names(self) -> list[Value]:
        """Each opens the overview of that clinic."""
        url = f"{reverse('dashboard')}?{urlencode(self.filters | {'clinic': []}, doseq=True)}"
        queries = zip(self.clinics, self._clinic_queries, strict=True)
        return [Value(clinic.name, url=f"{url}&{query}") for clinic, query in queries]

    @cached_property
    def _clinic_queries(self) -> list[str]:
        return [urlencode({"clinic": clinic.code}) for clinic in self.clinics]

"""The dashboard's figures as plain data, for the `report` command and the API."""

from dataclasses import asdict
from typing import Any

from gcscreen.register.queries import Coverage, coverage
from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import Group, having
from gcscreen.reports.domain.rates import estimate, expected_cancers
from gcscreen.reports.presenters.reasons import why_withheld
from gcscreen.reports.queries.census import Census
from gcscreen.reports.queries.performance import performance
from gcscreen.reports.returns.activity import totals
from gcscreen.screening.queries.persons import repeats_in
from gcscreen.screening.queries.selection import Selection
from scoring.evaluation import Figure, Withheld, observed_over_expected
from scoring.options import RECOMMENDATIONS
from scoring.rules.registry import DEFAULT_RULE
from scoring.rules.rule import Rule

_OF_TIER = {
    "screenings": who.SCREENED,
    "scoped": who.WITH_FINDING,
    "cancers": who.CANCERS,
    "early_cancers": who.EARLY,
}
_INDICATORS = {
    "referral_rate": figures.REFERRAL_RATE,
    "uptake": figures.UPTAKE,
    "yield": figures.YIELD,
    "number_needed_to_scope": figures.NEEDED_TO_SCOPE,
    "cancers_per_1000": figures.CANCERS_PER_1000,
    "cancers_and_high_grade_per_1000": figures.WITH_HIGH_GRADE_PER_1000,
    "early_share": figures.EARLY_SHARE,
    "early_or_high_grade_share": figures.EARLY_DIAGNOSIS_RATE,
    "gastroscopies_avoided": figures.GASTROSCOPIES_AVOIDED,
}


def report(selection: Selection) -> dict[str, Any]:
    census = Census(selection)
    count = census.count

    def plain(figure: Figure) -> dict[str, Any]:
        if isinstance(figure, Withheld):
            return {"estimate": None, "reason": why_withheld(figure)}
        return {name: round(value, 6) for name, value in asdict(figure).items()}

    def rate(indicator: figures.Indicator) -> dict[str, Any]:
        part, whole = count(indicator.numerator), count(indicator.among)
        figure = plain(estimate(part, whole, indicator.unit))
        return figure | {"numerator": part, "denominator": whole}

    def of_rule(rule: Rule) -> dict[str, Any]:
        return {
            "tiers": {tier: counts(who.in_tier(rule, tier)) for tier in rule.tiers},
            "performance": {name: plain(each) for name, each in performance(census, rule).items()},
        }

    def counts(among: Group) -> dict[str, int]:
        return {name: count(group & among) for name, group in _OF_TIER.items()}

    cai = of_rule(DEFAULT_RULE)
    register = Coverage.total(coverage(selection.clinics).values())
    recommendations = {code: count(having(recommendation=code)) for code in RECOMMENDATIONS}
    by_clinic = zip(
        selection.clinics, *map(census.by_clinic, (who.SCREENED, who.CANCERS)), strict=True
    )
    observed = count(who.CANCERS & who.TIERED)
    return {
        "screenings": count(who.SCREENED),
        "people": count(who.SCREENED) - repeats_in(selection),
        "cancers": count(who.CANCERS),
        "activity": totals(selection, census),
        "interval_cancers": count(who.INTERVAL_CANCERS),
        "register": {name: getattr(register, name) for name in ("people", "invited", "screened")},
        "recommendations": {code: each for code, each in recommendations.items() if each},
        "tiers": cai["tiers"],
        "without_tier": counts(having(tier="")),
        "clinics": {
            clinic.code: {"screenings": screenings, "cancers": cancers}
            for clinic, screenings, cancers in by_clinic
        },
        "indicators": {name: rate(indicator) for name, indicator in _INDICATORS.items()},
        "observed_over_expected": plain(observed_over_expected(observed, expected_cancers(count))),
        "performance": cai["performance"],
        "other_rules": {
            rule.code: {"screenings": count(who.under(rule)), **of_rule(rule)}
            for rule in census.rules
            if rule is not DEFAULT_RULE
        },
        "rounded_to": 1,
    }

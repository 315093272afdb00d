"""Columns that the tables by place share: progress against the target, and tiers."""

from typing import NamedTuple

from gcscreen.reports.domain import figures, who
from gcscreen.reports.presenters import bars, values
from gcscreen.reports.presenters.breakdown import Breakdown
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import BLANK, Value
from gcscreen.reports.queries.places import Groupings
from scoring import options
from scoring.rules.rule import Rule


class Column(NamedTuple):
    cells: list[Value]
    total: Value


def column(sheet: Sheet, rows: Breakdown, indicator: figures.Indicator) -> Column:
    """A rate comes without its counts, which have columns of their own."""
    cells = [value._replace(parts=None) for value in rows.values(indicator)]
    return Column(cells, sheet.value(indicator)._replace(parts=None))


def target_column(sheet: Sheet, rows: Breakdown) -> Column | None:
    if not (sheet.progress and isinstance(rows.places, Groupings)):
        return None
    done, due = sheet.progress
    pairs = [
        *zip(rows.places.added_up(done), rows.places.added_up(due), strict=True),
        sheet.progress.whole(),
    ]
    *cells, total = (against_target(sheet, *pair)._replace(parts=None) for pair in pairs)
    return Column(cells, total)


def against_target(sheet: Sheet, done: int, due: float) -> Value:
    if not due:
        return BLANK
    parts = sheet.counted(done), values.number(due)
    shown = (
        Value(f"{done / due:.0%}", done / due) if due >= figures.LEAST_FOR_A_RATE else sheet.too_few
    )
    return shown._replace(parts=parts)


def tier_column(sheet: Sheet, rows: Breakdown) -> Column:
    """A bar for each rule that a place has used: two rules' tiers are never added together."""
    by_rule = [_bars(sheet, rows, rule) for rule in sheet.rules]
    *cells, total = (
        Value(
            "; ".join(filter(None, (bar.text for bar in own))),
            drawing="".join(bar.drawing for bar in own),
        )
        for own in zip(*by_rule, strict=True)
    )
    return Column(cells, total)


def _bars(sheet: Sheet, rows: Breakdown, rule: Rule) -> list[Value]:
    """One for each row, then one for all of them."""
    labels = {tier: str(options.ANY_TIER[tier]) for tier in rule.tiers}
    named = rule if sheet.other_rules else None
    groups = [who.in_tier(rule, tier) for tier in rule.tiers]
    columns = [[*rows.counts(group), sheet.count(group)] for group in groups]
    return [
        bars.stacked(dict(zip(labels, counts, strict=True)), labels, named)
        if any(count.number for count in counts)
        else BLANK
        for counts in zip(*columns, strict=True)
    ]


def colour_key(sheet: Sheet) -> dict[str, str]:
    """An ABC group goes by its letter."""
    return {tier: str(options.TIERS.get(tier, tier)) for rule in sheet.rules for tier in rule.tiers}

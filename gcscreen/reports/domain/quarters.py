"""What a quarterly table may show to someone who may not see patients, and when."""

from collections.abc import Collection, Mapping
from datetime import date, timedelta
from typing import Any, NamedTuple

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import Group, having
from scoring.options import TIERS
from scoring.rules.findings import UPTAKE_AFTER_DAYS
from scoring.wording import TIER_NAMES

ROUNDED_TO = 10
FEW = 5
LEAST_SCREENINGS = 20
# A table cannot take in later findings, so it waits for them as long as uptake does.
WAIT = timedelta(UPTAKE_AFTER_DAYS)

Counts = Mapping[str, int | None]


class Column(NamedTuple):
    label: Any
    group: Group
    # The column that holds all of these people.
    among: str = "screenings"


COLUMNS = {
    "screenings": Column(figures.SCREENINGS, who.SCREENED, among=""),
    **{tier: Column(label, having(tier=tier)) for tier, label in TIER_NAMES.items()},
    "referred": Column(figures.REFERRED, who.REFERRED),
    "scoped": Column(figures.WITH_FINDING, who.WITH_FINDING),
    "cancers": Column(figures.CANCERS, who.CANCERS, among="scoped"),
    "early_cancers": Column(figures.EARLY, who.EARLY, among="cancers"),
}


def columns_for(tables: Collection[Mapping[str, Any]]) -> dict[str, Column]:
    """Without the tiers of other rules than Cai's, unless a table has a count in them."""
    return {
        key: column
        for key, column in COLUMNS.items()
        if key in TIERS or key not in TIER_NAMES or any(table.get(key) for table in tables)
    }


def last_day(first_day: date) -> date:
    return (first_day + timedelta(92)).replace(day=1) - timedelta(1)


def name(first_day: date) -> str:
    return f"{first_day.year}-Q{first_day.month // 3 + 1}"


def is_due(since: date, today: date, screenings: int, published: int) -> bool:
    """`since` is the quarter's last day, or the day of its latest table.

    A table is replaced only for many screenings at once, such as a late file or an undone one.
    """
    return today - since > WAIT and abs(screenings - published) >= LEAST_SCREENINGS


def protect(exact: Mapping[str, int]) -> Counts:
    """Hide a count of few people, and one of nearly all, which would tell about each of them."""
    if exact["screenings"] < LEAST_SCREENINGS:
        return dict.fromkeys(COLUMNS)

    def shown(count: int, among: str) -> int | None:
        if count < FEW or (among and exact[among] - count < FEW):
            return None
        return (count + ROUNDED_TO // 2) // ROUNDED_TO * ROUNDED_TO

    return {key: shown(exact[key], column.among) for key, column in COLUMNS.items()}

"""A range of dates as the fewest whole years, whole months and odd days."""

from calendar import monthrange
from datetime import date
from typing import NamedTuple

from gcscreen.screening.tally import month_of


class Periods(NamedTuple):
    """Years and months are ranges of month numbers. Each run of odd days lies within one month."""

    years: range
    months: list[range]
    days: list[tuple[date, date]]


def first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)


def last_day(month: int) -> date:
    start = first_day(month)
    return start.replace(day=monthrange(start.year, start.month)[1])


def split(first: date | None, last: date | None, use_years: bool = True) -> Periods:
    first, last = first or date.min, last or date.max
    if first > last:
        return Periods(range(0), [], [])
    ends = {month_of(first), month_of(last)}
    runs = {month: (max(first, first_day(month)), min(last, last_day(month))) for month in ends}
    odd = {month: run for month, run in runs.items() if run != (first_day(month), last_day(month))}
    start, stop = min(ends) + (min(ends) in odd), max(ends) + (max(ends) not in odd)
    years = range(start + -start % 12, stop - stop % 12)
    if use_years and years:
        months = [range(start, years.start), range(years.stop, stop)]
    else:
        years, months = range(0), [range(start, stop)]
    return Periods(years, [span for span in months if span], list(odd.values()))

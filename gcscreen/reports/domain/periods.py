"""A range of dates as the fewest whole years, whole months and odd days."""

from calendar import monthrange
from datetime import date, timedelta
from typing import NamedTuple

from gcscreen.screening.counts.tally import month_of

_DAY, _HALF_MONTH = timedelta(1), 15


class Periods(NamedTuple):
    """Years and months are ranges of month numbers.

    Odd months and days are to be added (+1) or taken away (-1). A run of days is within a month.
    """

    years: range
    months: list[tuple[range, int]]
    days: list[tuple[date, date, int]]


def first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)


def last_day(month: int) -> date:
    start = first_day(month)
    return start.replace(day=monthrange(start.year, start.month)[1])


def split(first: date | None, last: date | None, use_years: bool = True) -> Periods:
    first, last = first or date.min, last or date.max
    if first > last:
        return Periods(range(0), [], [])
    start, stop, days = month_of(first), month_of(last) + 1, []
    # Each end moves to the nearer edge of a month, and the odd days make up the difference.
    if first.day > _HALF_MONTH:
        days.append((first, last_day(start), +1))
        start += 1
    elif first.day > 1:
        days.append((first_day(start), first - _DAY, -1))
    if last.day <= _HALF_MONTH:
        stop -= 1
        days.append((first_day(stop), last, +1))
    elif last < last_day(stop - 1):
        days.append((last + _DAY, last_day(stop - 1), -1))
    # Likewise for years.
    years = range(*((edge + 6) // 12 * 12 for edge in (start, stop)))
    if use_years and years:
        edges = [(start, years.start), (years.stop, stop)]
    else:
        years, edges = range(0), [(start, stop)]
    months = [(range(*sorted(pair)), 1 if pair[0] < pair[1] else -1) for pair in edges]
    return Periods(years, [each for each in months if each[0]], days)


Dates = tuple[date, date]


def whole_months(start: int, count: int) -> Dates:
    return first_day(start), last_day(start + count - 1)


def last_quarter(today: date) -> Dates:
    return whole_months(month_of(today) // 3 * 3 - 3, 3)


def previous(first: date, last: date, today: date) -> Dates | None:
    """The period before, of the same length. One that is not over is set beside as much of it."""
    end = min(last, today)
    if end < first or first - date.min <= last - first:
        return None
    if first.day > 1 or last < last_day(month_of(last)):
        return first - (end - first) - _DAY, first - _DAY
    months = month_of(last) - month_of(first) + 1
    closing = last_day(month_of(end) - months)
    is_whole = end == last_day(month_of(end))
    return (
        first_day(month_of(first) - months),
        closing if is_whole else closing.replace(day=min(end.day, closing.day)),
    )


def last_two_years(day: date) -> tuple[Dates, Dates]:
    """The last 12 months that had ended by the day, and the 12 before them."""
    start = month_of(day + _DAY) - 12
    return whole_months(start, 12), whole_months(start - 12, 12)


def share_of_year(year: int, first: date, last: date) -> float:
    start, end = whole_months(year * 12, 12)
    return max((min(last, end) - max(first, start)).days + 1, 0) / ((end - start).days + 1)

"""Activity by month, and how long people waited."""

from dataclasses import replace

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, who
from gcscreen.reports.domain.groups import Group, having, known
from gcscreen.reports.domain.periods import first_day, last_day
from gcscreen.reports.presenters import charts
from gcscreen.reports.presenters.bars import with_bar
from gcscreen.reports.presenters.panels import Panel, row
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import Value
from gcscreen.screening.counts.dimension_labels import words_for
from scoring.development.charts import titled
from scoring.options import RECOMMENDATIONS

TREND_MONTHS = 36
_SHOWN = figures.SCREENINGS, figures.REFERRED, figures.SCOPED, figures.CANCERS


def trend(sheet: Sheet) -> Panel:
    # Without a first date, a long programme shows its last three years.
    names, columns = _by_month(sheet, None if sheet.census.selection.first else TREND_MONTHS)
    shades = "#c5dcda", "#6aaaa5", charts.LOCAL
    traces = [
        charts.bars(title, names, column, shade)
        for title, column, shade in zip(_SHOWN, columns, shades, strict=False)
    ]
    x = charts.NAMES | {"tickangle": 0, "nticks": 8, "tickmode": "auto"}
    return replace(
        _months(names, columns),
        chart=charts.figure(traces, x, charts.WHOLE, barmode="overlay"),
        is_folded=True,
    )


def last_months(sheet: Sheet, count: int) -> Panel:
    names, (screened, *others) = _by_month(sheet, count)
    most = max((each.number or 0 for each in screened), default=0)
    return _months(names, [[with_bar(each, most) for each in screened], *others])


def _by_month(sheet: Sheet, most: int | None) -> tuple[list[str], list[list[Value]]]:
    counts = [sheet.census.by_month(each.numerator) for each in _SHOWN]
    months = range(min(counts[0], default=0), max(counts[0], default=-1) + 1)[
        -most if most else 0 :
    ]
    selection = sheet.census.selection
    spans = [
        f"&from={max(first_day(month), selection.first or first_day(month))}"
        f"&to={min(last_day(month), selection.last or last_day(month))}"
        for month in months
    ]
    urls = [sheet.list_url(each.numerator, **{"from": [], "to": []}) for each in _SHOWN]
    columns = [
        [
            sheet.counted(found.get(month, 0), url + span)
            for month, span in zip(months, spans, strict=True)
        ]
        for found, url in zip(counts, urls, strict=True)
    ]
    return [date_format(first_day(month), "YEAR_MONTH_FORMAT") for month in months], columns


def _months(names: list[str], columns: list[list[Value]]) -> Panel:
    return Panel(
        "months",
        _("Month by month"),
        [_("Month"), *_SHOWN],
        [row(*cells) for cells in zip(names, *columns, strict=True)][::-1],
        [
            _(
                "Everything is counted in the month of the screening, so recent months have had "
                "less time to be scoped. Choose a first date to see more than three years."
            )
        ],
        is_wide=True,
    )


def waits(sheet: Sheet) -> list[Panel]:
    """There are none until someone has been scoped."""
    is_shown = sheet.census.count(who.SCOPED)
    return [_gastroscopy_waits(sheet), _pathology_waits(sheet)] if is_shown else []


def _gastroscopy_waits(sheet: Sheet) -> Panel:
    pressing = {
        str(RECOMMENDATIONS[code]): having(recommendation=code)
        for code in ("urgent", "refer_priority")
    }
    definition = _("Days from the first referral to the first gastroscopy, where both have a date.")
    groups = {_("All referrals"): who.SCREENED, **pressing}
    return _waits(sheet, "gastroscopy_wait", _("Wait for gastroscopy"), groups, definition)


def _pathology_waits(sheet: Sheet) -> Panel:
    definition = _("Days from the first gastroscopy to its pathology report.")
    groups = {_("All reports"): who.SCREENED}
    return _waits(sheet, "pathology_wait", _("Wait for pathology"), groups, definition)


def _waits(
    sheet: Sheet, dimension: str, title: str, groups: dict[str, Group], definition: str
) -> Panel:
    axis, words = words_for(dimension)
    del words[""]
    columns: list[list[Value]] = [
        [
            sheet.rate(
                sheet.count(group & having(**{dimension: band})),
                sheet.count(group & known(dimension)),
            )
            for band in words
        ]
        for group in groups.values()
    ]
    bands = list(words.values())
    series = zip(groups, columns, charts.SERIES, strict=False)
    traces = [
        charts.bars(label, bands, shares, colour)
        for label, shares, colour in series
        if any(share.number for share in shares)
    ]
    timed = sheet.count(known(dimension))
    return Panel(
        dimension,
        title,
        [_("Days"), *groups],
        [row(*cells) for cells in zip(bands, *columns, strict=True)],
        [definition],
        _("%(count)s waits that have ended. People who are still waiting are left out.")
        % {"count": timed.text},
        charts.figure(traces, titled(axis, **charts.NAMES), charts.PERCENT),
        is_folded=True,
    )

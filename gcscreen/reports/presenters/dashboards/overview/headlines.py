"""The overview's tiles, each beside the previous period."""

from datetime import date

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures, periods, who
from gcscreen.reports.presenters.dashboards.places import against_target
from gcscreen.reports.presenters.panels import Line, Tile
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import Value
from gcscreen.screening.counts.tally import month_of


def tiles(sheet: Sheet) -> list[Tile]:
    others = _other_periods(sheet)
    beside = {
        figures.SCREENINGS: _target(sheet),
        figures.CANCERS: [Line(figures.EARLY, sheet.value(figures.EARLY))],
        figures.NOT_SCOPED: [Line(figures.REFERRED, sheet.value(figures.REFERRED))],
        sheet.uptake: [],
    }
    return [
        Tile(
            indicator,
            sheet.value(indicator),
            lines=lines,
            earlier=[
                Line(label, _earlier(other, indicator, len(others) == 1))
                for label, other in others.items()
            ],
        )
        for indicator, lines in beside.items()
    ]


def _target(sheet: Sheet) -> list[Line]:
    if not sheet.progress:
        return []
    done, due = sheet.progress.whole()
    is_partial = done < sheet.census.count(who.SCREENED)
    remark = _("where set") if is_partial else ""
    return [Line(figures.AGAINST_TARGET, against_target(sheet, done, due)._replace(remark=remark))]


def _earlier(sheet: Sheet, indicator: figures.Indicator, has_room: bool) -> Value:
    value = sheet.value(indicator)
    if has_room and indicator is figures.CANCERS and value.number:
        early = _("(%(count)s early)") % {"count": sheet.value(figures.EARLY).text}
        return value._replace(remark=early)
    return value


def _other_periods(sheet: Sheet) -> dict[str, Sheet]:
    """With no first date nothing came before, so the last two years are set side by side."""
    selection, today = sheet.census.selection, sheet.census.today
    if selection.first:
        before = periods.previous(selection.first, selection.last or today, today)
        return {period_name(*before): sheet.between(*before)} if before else {}
    recent, earlier = periods.last_two_years(min(selection.last or today, today))
    found = {period_name(*dates): sheet.between(*dates) for dates in (recent, earlier)}
    return found if found[period_name(*earlier)].census.count(who.SCREENED) else {}


def period_name(first: date, last: date) -> str:
    if (first, last) == periods.whole_months(first.year * 12, 12):
        return _("In %(year)d") % {"year": first.year}
    quarter, months_into_it = divmod(first.month - 1, 3)
    if not months_into_it and (first, last) == periods.whole_months(month_of(first), 3):
        return _("In Q%(quarter)d %(year)d") % {"quarter": quarter + 1, "year": first.year}
    is_whole = first.day == 1 and last == periods.last_day(month_of(last))
    style = "YEAR_MONTH_FORMAT" if is_whole else "DATE_FORMAT"
    return " – ".join(dict.fromkeys(date_format(day, style) for day in (first, last)))

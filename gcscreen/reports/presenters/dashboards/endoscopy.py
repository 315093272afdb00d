"""The quality of each unit's gastroscopies, and of each endoscopist's."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext as _

from gcscreen.reports.domain import figures
from gcscreen.reports.presenters.panels import Content, Panel, Tile
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import Value
from gcscreen.reports.queries.endoscopy import Examinations, by_endoscopist, by_unit
from gcscreen.screening.counts.endoscopy import Mark

# Indicator: the marks of its numerator and its denominator.
_MEASURES = {
    figures.LONG_ENOUGH: (Mark.LONG_ENOUGH, Mark.TIMED),
    figures.COMPLETE: (Mark.COMPLETE, Mark.EXTENT_RECORDED),
    figures.BIOPSIES_TAKEN: (Mark.BIOPSIED, Mark.REPORTED),
    figures.NEOPLASIA_FOUND: (Mark.DETECTED, Mark.FINAL),
    figures.COMPLICATIONS: (Mark.COMPLICATED, Mark.COMPLICATIONS_RECORDED),
}


def content(sheet: Sheet) -> Content | None:
    """None where these clinics did no gastroscopy."""
    counts = by_unit(sheet.census.selection)
    # A clinic with no unit may still send files of gastroscopies that were done elsewhere.
    units = {
        clinic: done
        for clinic in sheet.clinics
        if (done := counts.get(clinic.pk)) and (clinic.has_endoscopy or done.having(Mark.REPORTED))
    }
    if not units:
        return None
    whole = Examinations()
    for done in units.values():
        whole.update(done)
    tiles = [Tile(*pair) for pair in _values(sheet, whole).items()]
    if len(units) == 1:
        people = by_endoscopist(replace(sheet.census.selection, clinics=list(units)))
        names = sorted(people, key=lambda name: (not name, name.casefold()))
        named = [(Value(name or _("Not recorded")), people[name]) for name in names]
        title = _("Endoscopists at %(unit)s") % {"unit": next(iter(units)).name}
        return Content(tiles, [_panel(sheet, "endoscopists", title, _("Endoscopist"), named)])
    named = [
        (Value(unit.name, url=sheet.page_url("endoscopy_quality", clinic=[unit.code])), done)
        for unit, done in units.items()
    ]
    title = _("Units. Choose one to see its endoscopists")
    return Content(tiles, [_panel(sheet, "units", title, _("Endoscopy unit"), named)])


def _panel(
    sheet: Sheet, name: str, title: str, heading: Any, named: Sequence[tuple[Value, Examinations]]
) -> Panel:
    return Panel(
        name,
        title,
        [heading, figures.GASTROSCOPIES, *_MEASURES],
        [(who, *_values(sheet, done).values()) for who, done in named],
        note=_("In order of name. These figures are no ranking: read each with its interval."),
        is_wide=True,
    )


def _values(sheet: Sheet, done: Examinations) -> dict[figures.Indicator, Value]:
    def counted(mark: Mark) -> Value:
        return sheet.counted(done.having(mark))

    return {figures.GASTROSCOPIES: sheet.counted(done.total())} | {
        indicator: sheet.rate(counted(of), counted(among), indicator)
        for indicator, (of, among) in _MEASURES.items()
    }

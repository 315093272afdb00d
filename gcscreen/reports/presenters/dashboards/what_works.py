"""Who comes for a gastroscopy: by the contact made and by place, and how long the wait is."""

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from gcscreen.appointments.queries import WEEKS_AHEAD, Capacity, capacities
from gcscreen.reports.domain import figures
from gcscreen.reports.domain.groups import having
from gcscreen.reports.presenters import values
from gcscreen.reports.presenters.bars import with_bar
from gcscreen.reports.presenters.panels import Content, Panel, Row, heading, row, tile
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import Value
from gcscreen.reports.queries.places import ROWS_ON_A_SCREEN
from gcscreen.screening.counts.contact import CONTACTS


def content(sheet: Sheet) -> Content:
    shown = figures.REFERRED, sheet.uptake, figures.MISSED
    return Content(
        [tile(sheet, each) for each in (shown[0], figures.NOT_SCOPED, *shown[1:])],
        [_by_contact(sheet, shown), *_waits(sheet), _by_place(sheet, shown)],
    )


def _by_contact(sheet: Sheet, shown: tuple[figures.Indicator, ...]) -> Panel:
    groups = {label: having(contact=code) for code, label in CONTACTS.items()}
    rows = [
        row(label, *(sheet.value(each.within(group)) for each in shown))
        for label, group in groups.items()
        if sheet.census.count(group)
    ]
    definition = _(
        "Contact counts until the first appointment or the gastroscopy. A call counts only if "
        "someone answered it."
    )
    caution = _(
        "This is not a trial. Staff chose whom to contact, so a difference may come from the "
        "people and not from the contact."
    )
    return Panel(
        "contact",
        _("By the contact made"),
        [_("Contact made"), *shown],
        list(map(_with_bars, rows)),
        [definition],
        caution,
        is_wide=True,
        is_by_place=True,
    )


def _by_place(sheet: Sheet, shown: tuple[figures.Indicator, ...]) -> Panel:
    by = sheet.places if len(sheet.clinics) == 1 else sheet.each_clinic
    rows: list[Row] = list(zip(by.names("dashboard_works"), *map(by.values, shown), strict=True))
    total = [heading(_("Total"), *map(sheet.value, shown))] if len(rows) > 1 else []
    return Panel(
        "places",
        _("By clinic and locality"),
        [by.heading, *shown],
        list(map(_with_bars, [*total, *rows])),
        note=_("Choose a clinic to see its localities.") if len(sheet.clinics) > 1 else "",
        is_wide=True,
        is_by_place=True,
    )


def _with_bars(cells: Row) -> Row:
    name, referred, *rates = cells
    return name, referred, *(with_bar(each, 1) for each in rates)


def _waits(sheet: Sheet) -> list[Panel]:
    """Each diary is read as it stands, so many of them are read only when someone asks."""
    units = [clinic for clinic in sheet.clinics if clinic.keeps_diary]
    title = _("The wait for a gastroscopy today")
    if len(units) > ROWS_ON_A_SCREEN and not sheet.asked.get("waits"):
        words = _("Show the wait at all %(count)d units") % {"count": len(units)}
        ask = Value(words, url=sheet.page_url("dashboard_works", waits=["all"]) + "#works-waits")
        return [Panel("waits", title, [], [], is_wide=True, more=ask)]
    found = capacities(units)
    rows = [row(unit.name, *_wait(found[unit.pk])) for unit in units if unit.pk in found]
    columns = [_("Endoscopy unit"), _("Places a week"), _("Next free place"), figures.DAYS_TO_WAIT]
    return [Panel("waits", title, columns, rows, is_wide=True, is_by_place=True)] if rows else []


def _wait(unit: Capacity) -> Row:
    places = values.number(unit.places_a_week)
    if unit.next_free:
        return places, Value(date_format(unit.next_free)), values.number(unit.wait_days or 0)
    full = _("None in %(weeks)d weeks") % {"weeks": WEEKS_AHEAD}
    return places, Value(full), Value(f"> {7 * WEEKS_AHEAD}")

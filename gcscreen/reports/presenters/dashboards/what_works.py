"""Who comes for a gastroscopy: by the contact made and by place, and how long the wait is."""

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from gcscreen.appointments.queries import WEEKS_AHEAD, capacities
from gcscreen.reports.domain import figures
from gcscreen.reports.domain.groups import having
from gcscreen.reports.presenters import values
from gcscreen.reports.presenters.bars import with_bar
from gcscreen.reports.presenters.panels import Content, Panel, Row, heading, row, tile
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import Value
from gcscreen.screening.counts.contact import CONTACTS


def content(sheet: Sheet) -> Content:
    shown = figures.REFERRED, sheet.uptake, figures.MISSED
    return Content(
        [tile(sheet, each) for each in (*shown, figures.WITHOUT_APPOINTMENT)],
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
    """There is none unless one of these clinics keeps a diary."""
    units, rows = capacities(sheet.clinics), []
    for clinic in sheet.clinics:
        if unit := units.get(clinic.pk):
            if unit.next_free:
                day, days = Value(date_format(unit.next_free)), values.number(unit.wait_days or 0)
            else:
                day = Value(_("None in %(weeks)d weeks") % {"weeks": WEEKS_AHEAD})
                days = Value(f"> {7 * WEEKS_AHEAD}")
            rows.append(row(clinic.name, values.number(unit.places_a_week), day, days))
    columns = [_("Endoscopy unit"), _("Places a week"), _("Next free place"), figures.DAYS_TO_WAIT]
    title = _("The wait for a gastroscopy today")
    return [Panel("waits", title, columns, rows, is_wide=True, is_by_place=True)] if rows else []

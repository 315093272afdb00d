"""What needs attention, in plain sentences. Patients count as of today, whatever the dates."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Can
from gcscreen.reports.domain import figures, who
from gcscreen.reports.presenters.panels import Notice
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.screening.queries import tubes
from gcscreen.screening.queries.selection import UNKNOWN


def items(sheet: Sheet) -> list[Notice]:
    now = sheet.changed(first=None, last=None, where={})
    found = [*_patients(now), *_tubes(now), *_behind(sheet)]
    return [notice for notice in found if notice.value.number]


def _patients(sheet: Sheet) -> Iterator[Notice]:
    sentences = {
        figures.URGENT: _("They have an alarm symptom, and no gastroscopy yet."),
        figures.AWAITING_TREATMENT: _("They have cancer or neoplasia, and no treatment recorded."),
        figures.OVERDUE_PATHOLOGY: _("They were scoped over %(days)d days ago, with no result yet.")
        % {"days": who.PATHOLOGY_OVERDUE_DAYS},
        figures.WITHOUT_APPOINTMENT: _("They are referred, and still to book or rebook."),
    }
    for indicator, sentence in sentences.items():
        yield Notice(indicator, sheet.value(indicator), sentence, indicator is figures.URGENT)


def _tubes(sheet: Sheet) -> Iterator[Notice]:
    locality = sheet.census.selection.locality
    if locality == UNKNOWN:  # Their list cannot be narrowed to these.
        return
    overdue = tubes.overdue([clinic.pk for clinic in sheet.clinics], sheet.census.today)
    count = (overdue.filter(screening__locality=locality) if locality else overdue).count()
    if count:
        is_all = sheet.clinics == sheet.actor.clinics(Can.VIEW)
        codes = [] if is_all else [clinic.code for clinic in sheet.clinics]
        url = reverse("tubes", query={"overdue": 1, "clinic": codes, "locality": locality or []})
        sentence = _("The blood was drawn over %(days)d days ago, with no result yet.")
        days = {"days": tubes.DAYS_TO_RESULT}
        yield Notice(figures.OVERDUE_TUBES, sheet.counted(count, url), sentence % days)


def _behind(sheet: Sheet) -> Iterator[Notice]:
    if not sheet.progress:
        return
    behind = sorted((share, at) for at, share in sheet.progress.behind().items())
    if behind:
        share, name = behind[0][0], sheet.clinics[behind[0][1]].name
        codes = [sheet.clinics[at].code for _share, at in behind]
        sentence = (
            _("%(clinic)s is furthest behind, at %(share)s of its target for these dates.")
            if len(behind) > 1
            else _("%(clinic)s is at %(share)s of its target for these dates.")
        )
        url = sheet.page_url("dashboard_clinics", clinic=codes, sort=["target"])
        words = sentence % {"clinic": name, "share": f"{share:.0%}"}
        yield Notice(figures.BEHIND, sheet.counted(len(behind), url), words)

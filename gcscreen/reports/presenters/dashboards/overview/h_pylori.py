"""The numbers at each step of the H. pylori pathway."""

from collections import Counter

from django.utils.translation import gettext as _

from gcscreen.reports.domain.groups import having, known
from gcscreen.reports.presenters.bars import with_bar
from gcscreen.reports.presenters.panels import Panel, Row, heading, row
from gcscreen.reports.presenters.sheet import Sheet
from gcscreen.reports.presenters.values import BLANK
from gcscreen.screening.domain.entries.h_pylori import HpStep
from gcscreen.screening.domain.h_pylori import HP_REASONS, OPEN_STEPS
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.h_pylori import at_steps


def panels(sheet: Sheet) -> list[Panel]:
    """There are none unless one of these clinics has turned the pathway on."""
    if not (following := [clinic for clinic in sheet.clinics if clinic.follows_h_pylori]):
        return []
    sheet = sheet.changed(clinics=following)
    whole, later = sheet.count(known("hp_step")), _due_later(sheet)

    def cells(step: HpStep, *reasons: str) -> Row:
        group = having(hp_step=step.value, **{"hp_reason": reasons} if reasons else {})
        patients = sheet.count(group)
        waiting = sum(later[step.value, reason] for reason in reasons or HP_REASONS)
        due = sheet.counted(sheet.census.count(group) - waiting) if step in OPEN_STEPS else BLANK
        return with_bar(patients, whole.number or 0), due, sheet.share(patients, whole)

    rows = []
    for step in HpStep:
        sizes = {
            each: sheet.census.count(having(hp_step=step.value, hp_reason=each))
            for each in HP_REASONS
        }
        held = sorted(filter(sizes.get, sizes), key=lambda reason: -sizes[reason])
        rows.append(heading(step.label, *cells(step)))
        if len(held) > 1 or step is HpStep.STOPPED:
            rows += [row(HP_REASONS[reason], *cells(step, reason)) for reason in held]
    definition = _(
        "Each patient counts once, at today's step, under the screening that started the pathway. "
        "Only clinics that follow up H. pylori are counted."
    )
    columns = [_("Stage"), _("Patients"), _("Due by today"), _("Share")]
    return [Panel("h_pylori", _("H. pylori"), columns, rows, [definition], is_wide=True)]


def _due_later(sheet: Sheet) -> Counter[tuple]:
    """By step and reason. They are few, and the tallies count all the others."""
    later = at_steps(OPEN_STEPS, sheet.clinics).filter(hp_due__gt=sheet.census.today)
    chosen = sheet.census.selection.matching(Screening.objects.filter(id__in=later.values("id")))
    return Counter(chosen.values_list("hp_step", "hp_reason"))

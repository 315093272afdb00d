"""A day's list, and the diary's tasks on Home."""

from collections.abc import Iterator
from datetime import date, time
from typing import Any, NamedTuple

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gcscreen.appointments.domain import Slot
from gcscreen.appointments.queries import Diary
from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.lists.columns import Cell
from gcscreen.lists.tasks import Stage, Task
from gcscreen.screening.domain.labels import STEPS
from gcscreen.screening.presenters import columns as show
from gcscreen.screening.presenters.rows import Row, screening_rows
from scoring.rules.assessment import FOR_GASTROSCOPY

# Someone who looks at more units than this on Home runs none of them.
MOST_ON_HOME = 5


class Line(NamedTuple):
    """A patient, or the places that are free at one time."""

    time: time | None
    room: int | None = None
    row: Row | None = None
    is_displaced: bool = False
    free: int = 0
    kept: int = 0

    @property
    def status(self) -> str:
        """That of the referral, until a gastroscopy has fulfilled it."""
        assert self.row is not None
        return self.row.state.referral.status.value if self.row.state.referral else "scoped"

    @property
    def step(self) -> Any:
        assert self.row is not None
        return STEPS[self.row.step.name]

    @property
    def grounds(self) -> Any:
        """Why the patient comes, where the recommendation beside it does not say."""
        assert self.row is not None
        state, recommendation = self.row.state, self.row.screening.assessment.recommendation
        if state.exams and state.has_open_referral:
            return _("Follow-up gastroscopy")
        return (
            "" if recommendation in FOR_GASTROSCOPY else _("Referred on a clinician's judgement.")
        )

    @property
    def cells(self) -> dict[str, str]:
        assert self.row is not None
        columns = {"patient": show.PATIENT, "phone": show.PHONE, "why": show.RECOMMENDATION}
        return {name: Cell.of(column.show(self.row)).html for name, column in columns.items()}


def day_list(actor: Actor, diary: Diary, shown: date) -> list[Line]:
    """In time order. Those who have only a date come last."""
    day = diary.day(shown)
    rows = {row.id: row for row in screening_rows([each.screening_id for each in day.bookings])}
    audit(actor.user_id, Action.LIST, (row.patient.key for row in rows.values()))
    displaced = day.displaced if shown >= diary.today else []
    lines = [
        Line(each.time, each.room, rows[each.screening_id], each in displaced)
        for each in day.bookings
        if each.screening_id in rows
    ]
    free = diary.free_on(shown, is_urgent=True)
    for at in {slot.time for slot in free}:
        lines.append(_free_line(diary, at, [slot for slot in free if slot.time == at]))
    return sorted(lines, key=lambda line: (line.time or time.max, line.row is None))


def _free_line(diary: Diary, at: time, slots: list[Slot]) -> Line:
    kept = sum(slot.is_kept and not diary.is_released(slot.day) for slot in slots)
    return Line(at, free=len(slots) - kept, kept=kept)


def tasks(actor: Actor, clinics: list[Clinic]) -> Iterator[Task]:
    units = [each for each in clinics if each.keeps_diary and actor.can(Can.CONTACT, each.pk)]
    if not 0 < len(units) <= MOST_ON_HOME:
        return
    for diary in Diary.of_each(units).values():
        unit = diary.unit
        where = f" · {unit.name}" if len(units) > 1 else ""
        if displaced := len(diary.displaced()):
            title = _("Move appointments that have lost their place")
            url = reverse("rebook", args=[unit.pk])
            yield Task(Stage.BOOK, f"{title}{where}", displaced, url, True)
        expected = sum(each.is_expected for each in diary.day(diary.today).bookings)
        title, url = _("Record who arrives today"), reverse("day_list", args=[unit.pk, diary.today])
        yield Task(Stage.SCOPE, f"{title}{where}", expected, url)

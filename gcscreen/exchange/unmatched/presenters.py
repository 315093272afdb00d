"""A waiting row as its pages show it."""

from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _

from gcscreen.core.translating import in_active_language
from gcscreen.screening.domain.entries.base import labelled
from gcscreen.screening.domain.entries.tubes import Rejected
from gcscreen.screening.domain.holds import FINAL_HOLDS, NO_SCREENING, Hold
from gcscreen.screening.models import WaitingRow
from gcscreen.screening.presenters.values import digest, shown
from gcscreen.screening.services.waiting import statement_of
from scoring.fields import FIELDS


class UnmatchedRow:
    def __init__(self, row: WaitingRow, source: str = "") -> None:
        self.row, self.source = row, source
        self.id, self.clinic_id, self.patient_id = row.pk, row.clinic_id, row.patient_id
        self.change = statement_of(row).change
        self.values = self.change.values

    @property
    def reason(self) -> str:
        row = self.row
        reason = (
            in_active_language(row.reason)
            or (Hold.REMARK if self.is_held else Hold(row.hold)).label
        )
        return labelled(FIELDS[row.field].label, reason) if row.field in FIELDS else str(reason)

    @property
    def digest(self) -> str:
        return digest(self.values)

    @cached_property
    def shown(self) -> list[tuple[Any, str]]:
        withdrawn = [(FIELDS[name].label, _("Withdrawn")) for name in self.change.withdrawn]
        reason = self.change.rejects
        rejected = [(Rejected.title, str(reason.label))] if reason else []
        return [*shown(self.values).values(), *withdrawn, *rejected]

    @property
    def is_held(self) -> bool:
        return self.change.is_held and self.row.hold not in FINAL_HOLDS

    @property
    def may_attach(self) -> bool:
        return self.row.hold != Hold.REFUSED and not self.change.is_held

    @property
    def may_start_screening(self) -> bool:
        return self.row.hold in NO_SCREENING and "screening_date" in self.values and self.may_attach

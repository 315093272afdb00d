"""The kinds of file that can be imported. Each has the same methods."""

from collections import ChainMap
from pathlib import Path

from gcscreen.clinics.models import Clinic
from gcscreen.exchange.exports.columns import BESIDES_FIELDS
from gcscreen.exchange.imports.changes import ChangeMaker
from gcscreen.exchange.imports.lab_file import LabFile
from gcscreen.exchange.imports.lab_messages import is_lab_file
from gcscreen.exchange.models import Import
from gcscreen.patients.models import Patient
from gcscreen.screening.domain.field_groups import ANSWERS
from gcscreen.screening.services.changes import Change
from scoring.reading import flags
from scoring.reading.columns import has_a_point
from scoring.reading.files import Reading
from scoring.reading.headers import STRAY, UNREAD
from scoring.reading.rows import Row

EXAMPLE_LENGTH = 30


class Spreadsheet(Reading):
    @property
    def titles(self) -> list[str]:
        return list(self.targets)

    def notes_with_flags(self) -> list[str]:
        return list(flags.notes(self))

    def check_columns(self, has_clinic: bool) -> None:
        self.require("patient_id", "specimen_id")
        targets = set(self.targets.values())
        # A laboratory's results need none: each tube has its clinic.
        if not has_clinic and not ("specimen_id" in targets and ANSWERS.isdisjoint(targets)):
            self.require("clinic")

    def change(self, row: Row, maker: ChangeMaker) -> Change:
        change = maker.change(row.number, row.record)
        is_marked = row.corrects or row.is_held
        return change.but(corrects=row.corrects, is_held=row.is_held) if is_marked else change

    def columns(self) -> list[tuple[str, str, str]]:
        """Each column, then each test: its title, what it is read as, and its first cell."""
        examples = self.first_cells()
        return [
            (
                title,
                UNREAD if target == STRAY else target,
                examples.get(title, "")[:EXAMPLE_LENGTH],
            )
            for title, target in (self.targets | self.tests).items()
            if target != STRAY or title in examples
        ]


def source_of(content: Path | bytes, import_: Import) -> Spreadsheet | LabFile:
    if is_lab_file(content):
        return LabFile(content, import_)
    known = {"patient_ids": "as_written"} if _has_ids_with_a_point(import_.clinic) else {}
    return Spreadsheet(content, ChainMap(import_.answers, known), BESIDES_FIELDS)


def _has_ids_with_a_point(clinic: Clinic | None) -> bool:
    """Where patients have IDs such as 1.0, a file's 1.0 does not stand for 1."""
    patients = Patient.objects.filter(clinic=clinic) if clinic else Patient.objects.all()
    found = patients.filter(code__contains=".", merged_into=None).values_list("code", flat=True)
    return any(map(has_a_point, found))

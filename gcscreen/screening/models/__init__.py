"""The record is the statements, and the entries that people made. All else follows from them."""

from gcscreen.screening.models.derived import (
    AT_UNIT,
    Examination,
    FurtherId,
    LinkedPatient,
    Screening,
    Tally,
    Tube,
)
from gcscreen.screening.models.labels import LabelSheet, SpecimenNumber
from gcscreen.screening.models.questionnaires import Questionnaire, QueueCode
from gcscreen.screening.models.record import (
    Entry,
    ErasedKey,
    RemovedPatient,
    Statement,
    Transfer,
    WaitingRow,
)

__all__ = [
    "AT_UNIT",
    "Entry",
    "ErasedKey",
    "Examination",
    "FurtherId",
    "LabelSheet",
    "LinkedPatient",
    "Questionnaire",
    "QueueCode",
    "RemovedPatient",
    "Screening",
    "SpecimenNumber",
    "Statement",
    "Tally",
    "Transfer",
    "Tube",
    "WaitingRow",
]

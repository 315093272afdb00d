"""The record is the statements, and the entries that people made. All else follows from them."""

from datetime import time
from typing import Any

from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce

from gcscreen.clinics.models import Clinic, Staff
from gcscreen.core.indexes import where_known
from gcscreen.patients.models import Patient
from gcscreen.screening.domain.entries.tubes import Rejection
from gcscreen.screening.domain.phone_answers import combined
from gcscreen.screening.domain.tubes import TubeStatus
from scoring.rules.assessment import is_alarming

_UNINDEXED: dict[str, Any] = {
    "on_delete": models.DO_NOTHING,
    "db_index": False,
    "db_constraint": False,
}
# Where a screening's gastroscopy is done, unless that clinic has no unit.
AT_UNIT = Coalesce("unit", "clinic")
_URGENT = Q(priority=0)


class Screening(models.Model):
    """Written only through `store`."""

    patient = models.ForeignKey(Patient, models.PROTECT, db_index=False, related_name="screenings")
    clinic = models.ForeignKey(Clinic, related_name="+", **_UNINDEXED)
    date = models.DateField()
    specimen_id = models.CharField(max_length=64, null=True)  # In upper case.
    age = models.SmallIntegerField()
    recommendation = models.CharField(max_length=20)
    tier = models.CharField(max_length=6)
    score_min = models.SmallIntegerField(null=True)
    score_max = models.SmallIntegerField(null=True)
    routine = models.BooleanField()  # It awaits a decision that may be taken in bulk.
    priority = models.SmallIntegerField()
    step = models.CharField(max_length=20)
    reason = models.CharField(max_length=40, null=True)  # For the step.
    since = models.DateField()
    due = models.DateField(null=True)
    next_call = models.DateField(null=True)
    changed = models.BooleanField()
    # Another clinic's endoscopy unit, which may then see this patient.
    unit = models.ForeignKey(Clinic, null=True, related_name="+", **_UNINDEXED)
    referred_on = models.DateField(null=True)
    profile = models.CharField(max_length=64)
    # Only where the person may have another screening, so that counting people reads few rows.
    person_id = models.BigIntegerField(null=True)
    # The patient's H. pylori pathway, under the screening that started it.
    hp_step = models.CharField(max_length=20, null=True)
    hp_due = models.DateField(null=True)
    hp_reason = models.CharField(max_length=20, null=True)
    # A tube that is outstanding, or else the latest if it gave no result.
    tube = models.CharField(max_length=10, choices=TubeStatus, null=True)
    locality = models.CharField(max_length=100, null=True)  # The patient's.
    # An appointment that stands, or was kept or missed. Only one from a diary has a room.
    appointment = models.DateField(null=True)
    appointment_time = models.TimeField(null=True)
    room = models.SmallIntegerField(null=True)
    to_tell = models.CharField(max_length=12, null=True)  # A `codes.News`.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                AT_UNIT,
                *("appointment", "appointment_time", "room"),
                condition=Q(appointment__isnull=False),
                name="one_patient_in_a_place",
            )
        ]
        indexes = [
            models.Index(
                fields=["clinic", "to_tell", "priority", "appointment"],
                name="screening_to_tell",
                condition=Q(to_tell__isnull=False),
            ),
            models.Index(fields=["patient", "date"], name="screening_by_patient"),
            models.Index(fields=["clinic", "date", "profile"], name="screening_by_date"),
            models.Index(
                fields=["clinic", "step", "due", "priority", "since", "routine"],
                name="screening_queue",
            ),
            models.Index(fields=["clinic", "priority"], name="screening_urgent", condition=_URGENT),
            models.Index(
                fields=["unit", "priority"], name="screening_unit_urgent", condition=_URGENT
            ),
            models.Index(fields=["unit"], name="screening_unit_changed", condition=Q(changed=True)),
            models.Index(
                fields=["clinic", "locality", "date", "profile"],
                name="screening_by_locality",
                condition=Q(locality__isnull=False),
            ),
            models.Index(fields=["clinic"], name="screening_changed", condition=Q(changed=True)),
            where_known("screening_by_specimen", "specimen_id"),
            where_known("screening_unit", "unit", "step", "due", "priority"),
            models.Index(
                fields=["unit", "next_call"],
                name="screening_unit_calls",
                condition=Q(unit__isnull=False, next_call__isnull=False),
            ),
            models.Index(
                fields=["clinic", "next_call"],
                name="screening_calls",
                condition=Q(next_call__isnull=False),
            ),
            where_known("screening_repeats", "person_id", "date", "clinic", "profile"),
            where_known("screening_referred", "referred_on", "date", "clinic", "profile"),
            where_known("screening_h_pylori", "hp_step", "clinic", "hp_due", "hp_reason"),
            where_known("screening_by_tube", "tube", "clinic"),
        ]

    @property
    def due_time(self) -> time | None:
        """The time of the appointment on the day that is `due`."""
        return self.appointment_time if self.step == "booked" else None


class Examination(models.Model):
    """An index of gastroscopies, by their own dates. Written only through `store`."""

    id = models.BigIntegerField(primary_key=True)  # That of the entry which first told of it.
    patient = models.ForeignKey(Patient, models.PROTECT, related_name="+", db_constraint=False)
    # None where it counts for no unit: retracted, entered in error, or done outside the programme.
    unit = models.ForeignKey(Clinic, null=True, related_name="+", **_UNINDEXED)
    date = models.DateField(null=True)
    endoscopist = models.CharField(max_length=60)
    marks = models.SmallIntegerField()  # A sum of `counts.endoscopy.Mark`.
    # The patient's clinic, whose activity it is. None if it is retracted or entered in error.
    clinic = models.ForeignKey(Clinic, null=True, related_name="+", **_UNINDEXED)
    screening = models.ForeignKey(Screening, null=True, related_name="+", **_UNINDEXED)
    # Only on the one that first found what its screening counts for. See `counts.endoscopy.Case`.
    found = models.CharField(max_length=12, null=True)
    treated_on = models.DateField(null=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["unit", "date", "marks", "endoscopist"], name="examination_by_unit"
            ),
            models.Index(fields=["clinic", "date", "patient", "marks"], name="examination_by_date"),
            where_known("examination_cases", "found", "clinic", "date", "treated_on"),
        ]


class Tube(models.Model):
    """An index of the tubes that were ever awaited. Written only through `store`."""

    id = models.BigIntegerField(primary_key=True)  # That of the entry which first told of it.
    patient = models.ForeignKey(Patient, models.PROTECT, related_name="+", db_constraint=False)
    screening = models.ForeignKey(Screening, related_name="+", **_UNINDEXED)
    clinic = models.ForeignKey(Clinic, related_name="+", **_UNINDEXED)
    number = models.CharField(max_length=64)  # In upper case.
    status = models.CharField(max_length=10, choices=TubeStatus)
    drawn_on = models.DateField()
    sent_on = models.DateField(null=True)
    shipment = models.IntegerField(null=True)
    received_on = models.DateField(null=True)
    rejection = models.CharField(max_length=20, choices=Rejection, null=True)

    class Meta:
        indexes = [
            models.Index(fields=["number"], name="tube_by_number"),
            models.Index(fields=["status", "clinic", "drawn_on"], name="tube_by_status"),
            where_known("tube_by_shipment", "shipment"),
        ]


class LabelSheet(models.Model):
    """Labels that were printed before any blood was drawn."""

    clinic = models.ForeignKey(Clinic, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)


class SpecimenNumber(models.Model):
    """A number that the site has given, and so never gives again. It names nobody."""

    number = models.CharField(max_length=12, primary_key=True)
    sheet = models.ForeignKey(LabelSheet, models.PROTECT, null=True, related_name="numbers")


class Statement(models.Model):
    """What a form, a file's row or a message said, repeats included. IDs are shared with Entry."""

    id = models.BigIntegerField(primary_key=True)
    patient = models.ForeignKey(Patient, models.PROTECT, related_name="+", db_constraint=False)
    screening = models.ForeignKey(Screening, null=True, related_name="+", **_UNINDEXED)
    is_pinned = models.BooleanField()  # A person chose its screening.
    # If it had to wait: the place in the order after which it joined.
    joined_after = models.BigIntegerField(null=True)
    data = models.TextField()  # A Change, as JSON.
    at = models.DateTimeField()
    user = models.ForeignKey(Staff, null=True, related_name="+", **_UNINDEXED)
    import_id = models.BigIntegerField(null=True)

    class Meta:
        indexes = [where_known("statement_by_import", "import_id", "patient")]


class WaitingRow(models.Model):
    """A statement that has joined no screening, or that a person should look at."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        ATTACHED = "attached"
        DISCARDED = "discarded"

    statement_id = models.BigIntegerField()
    data = models.TextField()  # A Change, as JSON.
    at = models.DateTimeField()
    user = models.ForeignKey(Staff, null=True, related_name="+", **_UNINDEXED)
    import_id = models.BigIntegerField(db_index=True)
    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="+")
    hold = models.CharField(max_length=20)
    field = models.CharField(max_length=40)
    reason = models.TextField()  # Why a row with an alarm symptom was refused.
    # Whom its IDs lead to, if anyone.
    patient = models.ForeignKey(Patient, null=True, related_name="+", **_UNINDEXED)
    code_key = models.CharField(max_length=64, null=True)
    resident_id = models.CharField(max_length=18, null=True)
    specimen_key = models.CharField(max_length=64, null=True)
    is_urgent = models.BooleanField()
    fingerprint = models.CharField(max_length=64, db_index=True)
    # Another import brought the same row first, and that one is listed.
    is_repeat = models.BooleanField(default=False)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    closed_by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = [
            where_known(f"waiting_by_{name}", name)
            for name in ("patient", "code_key", "resident_id", "specimen_key")
        ]


class Entry(models.Model):
    """One fact: recorded by a person, or derived from a statement."""

    patient = models.ForeignKey(Patient, models.PROTECT, related_name="entries")
    screening = models.ForeignKey(Screening, null=True, related_name="+", **_UNINDEXED)
    # Its place among its screening's entries. Those with none come first, in order of ID.
    position = models.IntegerField(null=True)
    kind = models.CharField(max_length=20)
    data = models.TextField()  # Its class in `domain/entries`, as JSON.
    note = models.TextField()
    cause = models.CharField(max_length=20, null=True)
    stamps = models.TextField(null=True)  # JSON.
    at = models.DateTimeField()
    user = models.ForeignKey(Staff, null=True, related_name="+", **_UNINDEXED)
    import_id = models.BigIntegerField(null=True)
    statement_id = models.BigIntegerField(null=True)


class FurtherId(models.Model):
    """An index of the entries that give a patient another ID, or a screening another specimen."""

    id = models.BigIntegerField(primary_key=True)  # The entry's.
    patient = models.ForeignKey(Patient, models.PROTECT, related_name="+", db_constraint=False)
    clinic = models.ForeignKey(Clinic, related_name="+", **_UNINDEXED)
    key = models.CharField(max_length=80, db_index=True)  # In upper case.

    @staticmethod
    def of_specimen(code: str) -> str:
        """In lower case at the start, so that it equals no patient's ID."""
        return f"specimen {code.upper()}"


class Transfer(models.Model):
    """A patient whom their clinic has offered to another, until that one answers."""

    patient = models.OneToOneField(Patient, models.CASCADE, primary_key=True, related_name="+")
    to = models.ForeignKey(Clinic, models.CASCADE, related_name="+")
    note = models.TextField()
    by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)


class LinkedPatient(models.Model):
    """An index of the patients whose person has another record."""

    id = models.BigIntegerField(primary_key=True)  # The patient's.
    person_id = models.BigIntegerField(db_index=True)  # The lowest of the person's patient IDs.


class RemovedPatient(models.Model):
    """A patient whom an undo removed. The audit trail still refers to their ID."""

    id = models.BigIntegerField(primary_key=True)
    clinic = models.ForeignKey(Clinic, related_name="+", **_UNINDEXED)
    code = models.CharField(max_length=64, db_index=True)
    import_id = models.BigIntegerField()


class ErasedKey(models.Model):
    """A keyed hash of an erased person's patient ID or resident ID."""

    digest = models.CharField(max_length=64, primary_key=True)


class Tally(models.Model):
    """Counts of one topic for a clinic's month or year. Rows with the same key add up."""

    topic = models.CharField(max_length=64)
    yearly = models.BooleanField()
    clinic_id = models.BigIntegerField()
    month = models.IntegerField()  # Months since January of year 0; a year's first, if yearly.
    cells = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["topic", "yearly", "clinic_id", "month"], name="tally_key")]


class QueueCode(models.Model):
    """A clinic's lasting link to the questionnaire, which anyone may answer."""

    clinic = models.OneToOneField(Clinic, models.CASCADE, primary_key=True, related_name="+")
    token = models.CharField(max_length=32, unique=True)
    at = models.DateTimeField(auto_now_add=True)


class Questionnaire(models.Model):
    """A link for a patient's own phone, then their answers until a nurse confirms them."""

    token = models.CharField(max_length=32, unique=True)
    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="+")
    expires_at = models.DateTimeField()
    answers = models.JSONField(null=True)
    answered_at = models.DateTimeField(null=True)
    # What the nurse's form held, and the screening from which she chose Screen again.
    typed = models.JSONField(default=dict)
    earlier_screening = models.ForeignKey(Screening, null=True, related_name="+", **_UNINDEXED)
    discarded_at = models.DateTimeField(null=True)
    discarded_by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    discard_reason = models.TextField(default="")
    awaits_clinician = models.BooleanField(default=False)
    is_from_queue = models.BooleanField(db_default=False)  # It came through a `QueueCode`.

    @property
    def symptoms(self) -> str:
        return combined(self.typed, self.answers or {}).get("symptoms", "")

    @property
    def is_urgent(self) -> bool:
        return is_alarming({"symptoms": self.symptoms})

    @property
    def is_set_aside(self) -> bool:
        return self.discarded_at is not None and not self.awaits_clinician

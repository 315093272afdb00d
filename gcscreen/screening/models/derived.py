"""Tables that follow from the entries, and can be worked out again."""

from datetime import time

from django.db import models
from django.db.models import Q
from django.db.models.functions import Coalesce

from gcscreen.clinics.models import Clinic
from gcscreen.core.indexes import UNINDEXED, where_known
from gcscreen.patients.models import Patient
from gcscreen.screening.domain.entries.tubes import Rejection
from gcscreen.screening.domain.tubes import TubeStatus

# Where a screening's gastroscopy is done, unless that clinic has no unit.
AT_UNIT = Coalesce("unit", "clinic")
_URGENT = Q(priority=0)


class Screening(models.Model):
    """Written only through `store`."""

    patient = models.ForeignKey(Patient, models.PROTECT, db_index=False, related_name="screenings")
    clinic = models.ForeignKey(Clinic, related_name="+", **UNINDEXED)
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
    unit = models.ForeignKey(Clinic, null=True, related_name="+", **UNINDEXED)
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
    unit = models.ForeignKey(Clinic, null=True, related_name="+", **UNINDEXED)
    date = models.DateField(null=True)
    endoscopist = models.CharField(max_length=60)
    marks = models.SmallIntegerField()  # A sum of `counts.endoscopy.Mark`.
    # The patient's clinic, whose activity it is. None if it is retracted or entered in error.
    clinic = models.ForeignKey(Clinic, null=True, related_name="+", **UNINDEXED)
    screening = models.ForeignKey(Screening, null=True, related_name="+", **UNINDEXED)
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
    screening = models.ForeignKey(Screening, related_name="+", **UNINDEXED)
    clinic = models.ForeignKey(Clinic, related_name="+", **UNINDEXED)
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


class FurtherId(models.Model):
    """An index of the entries that give a patient another ID, or a screening another specimen."""

    id = models.BigIntegerField(primary_key=True)  # The entry's.
    patient = models.ForeignKey(Patient, models.PROTECT, related_name="+", db_constraint=False)
    clinic = models.ForeignKey(Clinic, related_name="+", **UNINDEXED)
    key = models.CharField(max_length=80, db_index=True)  # In upper case.

    @staticmethod
    def of_specimen(code: str) -> str:
        """In lower case at the start, so that it equals no patient's ID."""
        return f"specimen {code.upper()}"


class LinkedPatient(models.Model):
    """An index of the patients whose person has another record."""

    id = models.BigIntegerField(primary_key=True)  # The patient's.
    person_id = models.BigIntegerField(db_index=True)  # The lowest of the person's patient IDs.


class Tally(models.Model):
    """Counts of one topic for a clinic's month or year. Rows with the same key add up."""

    topic = models.CharField(max_length=64)
    yearly = models.BooleanField()
    clinic_id = models.BigIntegerField()
    month = models.IntegerField()  # Months since January of year 0; a year's first, if yearly.
    cells = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["topic", "yearly", "clinic_id", "month"], name="tally_key")]

"""What each source said, and what is kept of patients who were moved, removed or erased."""

from django.db import models

from gcscreen.clinics.models import Clinic, Staff
from gcscreen.core.indexes import UNINDEXED, where_known
from gcscreen.patients.models import Patient
from gcscreen.screening.models.derived import Screening


class Statement(models.Model):
    """What a form, a file's row or a message said, repeats included. IDs are shared with Entry."""

    id = models.BigIntegerField(primary_key=True)
    patient = models.ForeignKey(Patient, models.PROTECT, related_name="+", db_constraint=False)
    screening = models.ForeignKey(Screening, null=True, related_name="+", **UNINDEXED)
    is_pinned = models.BooleanField()  # A person chose its screening.
    # If it had to wait: the place in the order after which it joined.
    joined_after = models.BigIntegerField(null=True)
    data = models.TextField()  # A Change, as JSON.
    at = models.DateTimeField()
    user = models.ForeignKey(Staff, null=True, related_name="+", **UNINDEXED)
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
    user = models.ForeignKey(Staff, null=True, related_name="+", **UNINDEXED)
    import_id = models.BigIntegerField(db_index=True)
    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="+")
    hold = models.CharField(max_length=20)
    field = models.CharField(max_length=40)
    reason = models.TextField()  # Why a row with an alarm symptom was refused.
    # Whom its IDs lead to, if anyone.
    patient = models.ForeignKey(Patient, null=True, related_name="+", **UNINDEXED)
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
    screening = models.ForeignKey(Screening, null=True, related_name="+", **UNINDEXED)
    # Its place among its screening's entries. Those with none come first, in order of ID.
    position = models.IntegerField(null=True)
    kind = models.CharField(max_length=20)
    data = models.TextField()  # Its class in `domain/entries`, as JSON.
    note = models.TextField()
    cause = models.CharField(max_length=20, null=True)
    stamps = models.TextField(null=True)  # JSON.
    at = models.DateTimeField()
    user = models.ForeignKey(Staff, null=True, related_name="+", **UNINDEXED)
    import_id = models.BigIntegerField(null=True)
    statement_id = models.BigIntegerField(null=True)


class Transfer(models.Model):
    """A patient whom their clinic has offered to another, until that one answers."""

    patient = models.OneToOneField(Patient, models.CASCADE, primary_key=True, related_name="+")
    to = models.ForeignKey(Clinic, models.CASCADE, related_name="+")
    note = models.TextField()
    by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)


class RemovedPatient(models.Model):
    """A patient whom an undo removed. The audit trail still refers to their ID."""

    id = models.BigIntegerField(primary_key=True)
    clinic = models.ForeignKey(Clinic, related_name="+", **UNINDEXED)
    code = models.CharField(max_length=64, db_index=True)
    import_id = models.BigIntegerField()


class ErasedKey(models.Model):
    """A keyed hash of an ID by which a row could name an erased person."""

    digest = models.CharField(max_length=64, primary_key=True)

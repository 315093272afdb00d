from django.db import models

from gcscreen.clinics.models import Clinic, Staff


class QuarterTable(models.Model):
    """One clinic's quarter as it was published. It is the record of what readers have seen.

    So it is never derived again: the difference would be the people who were added since.
    """

    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="+")
    first_day = models.DateField()
    edition = models.PositiveSmallIntegerField()
    fixed_on = models.DateField()
    # By column: a rounded count, or null for a hidden one. The exact counts are not kept.
    counts = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["clinic", "first_day", "edition"], name="one_edition")
        ]


class SubmittedReturn(models.Model):
    """A return as it was sent. Nothing changes it afterwards."""

    first = models.DateField()
    last = models.DateField()
    clinics = models.ManyToManyField(Clinic, related_name="+")
    counts = models.JSONField()  # See `returns.table.Return.counts`.
    workbook = models.BinaryField()
    by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

from django.db import models

from gcscreen.clinics.models import Clinic


class Patient(models.Model):
    """Written only through `gcscreen.screening.store`."""

    clinic = models.ForeignKey(Clinic, models.PROTECT, db_index=False)
    code = models.CharField(max_length=64)
    name = models.CharField(max_length=100)
    national_id = models.CharField(max_length=40)
    phone = models.CharField(max_length=40)
    sex = models.CharField(max_length=6)
    birth_date = models.DateField(null=True)
    language = models.CharField(max_length=7)
    name_key = models.CharField(max_length=100)
    phone_key = models.CharField(max_length=40)
    # A merged record stays, so that files which use its ID still find the person.
    merged_into = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, db_index=False, db_constraint=False, related_name="+"
    )
    # Counts the writes to anything of this patient's, so that a staged import can tell it is stale.
    revision = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["code", "clinic"], name="one_patient_id")]
        indexes = [
            models.Index(fields=["name_key", "clinic"], name="patient_by_name"),
            models.Index(fields=["phone_key"], name="patient_by_phone"),
            models.Index(fields=["national_id"], name="patient_by_national_id"),
            models.Index(
                fields=["merged_into"],
                name="patient_aliases",
                condition=models.Q(merged_into__isnull=False),
            ),
        ]

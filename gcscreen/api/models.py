from django.db import models

from gcscreen.clinics.models import Clinic, Staff


class ApiKey(models.Model):
    """It acts as its own row of Staff, and so has the same roles and audit trail as a person."""

    staff = models.OneToOneField(Staff, models.PROTECT, related_name="+")
    clinic = models.ForeignKey(Clinic, models.PROTECT, related_name="+")
    digest = models.CharField(max_length=64, unique=True)
    ending = models.CharField(max_length=4)  # By which a person tells one key from another.
    made_by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    revoked_at = models.DateTimeField(null=True)
    revoked_by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")

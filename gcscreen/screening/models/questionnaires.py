"""Answers from patients' own phones."""

from django.db import models

from gcscreen.clinics.models import Clinic, Staff
from gcscreen.core.indexes import UNINDEXED
from gcscreen.screening.domain.phone_answers import combined
from gcscreen.screening.models.derived import Screening
from scoring.rules.assessment import is_alarming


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
    earlier_screening = models.ForeignKey(Screening, null=True, related_name="+", **UNINDEXED)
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

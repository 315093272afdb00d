"""What each list said of each person, and what came of it. `RegisterPerson` follows from these."""

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from gcscreen.clinics.models import Clinic, Staff
from gcscreen.jobs.models import Job
from gcscreen.patients.models import RegisterPerson


class RegisterList(models.Model):
    """One file of people."""

    source = models.CharField(max_length=200)
    at = models.DateTimeField(auto_now_add=True)
    user = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    clinics = models.ManyToManyField(Clinic, related_name="+")
    counts = models.JSONField(default=dict)
    # False while it is being stored, or if that was cut short.
    is_whole = models.BooleanField(default=False)
    # The one that is removing it.
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-id"]


class Mention(models.Model):
    """What one row said of a person or, with no list, what staff corrected."""

    person = models.ForeignKey(RegisterPerson, models.CASCADE, db_constraint=False)
    in_list = models.ForeignKey(RegisterList, models.PROTECT, null=True, db_constraint=False)
    data = models.TextField()  # Values, as JSON.
    on = models.DateField()  # The day on which an age in them was true.
    # Of the clinic and the values, to know the same row again.
    fingerprint = models.BigIntegerField(db_index=True)


class Match(models.Model):
    """A patient who is a person on a register, and what their record says. It is derived."""

    patient_id = models.BigIntegerField(db_index=True)
    person = models.ForeignKey(RegisterPerson, models.CASCADE, db_constraint=False)
    screened_on = models.DateField(null=True)
    has_died = models.BooleanField()
    has_withdrawn = models.BooleanField()


class Way(models.TextChoices):
    LETTER = "letter", pgettext_lazy("way to invite", "Letter")
    TEXT = "text", pgettext_lazy("way to invite", "Text message")
    CALL = "call", pgettext_lazy("way to invite", "Phone call")
    IN_PERSON = "in_person", _("In person")


class Invitation(models.Model):
    person = models.ForeignKey(RegisterPerson, models.CASCADE, db_index=False)
    on = models.DateField()
    way = models.CharField(max_length=10, choices=Way)
    user = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person", "on", "way"], name="one_invitation")
        ]


class Upload(models.Model):
    """A file that was sent on the web, until it is stored or given up."""

    user = models.ForeignKey(Staff, models.CASCADE, related_name="+")
    clinic = models.ForeignKey(Clinic, models.CASCADE, null=True, related_name="+")
    source = models.CharField(max_length=200)
    content = models.BinaryField()
    at = models.DateTimeField(auto_now_add=True)
    answers = models.JSONField(default=dict)
    preview = models.JSONField(default=dict)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

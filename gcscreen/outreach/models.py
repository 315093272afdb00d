"""No table here names a patient. An entry that must wait is a `WaitingRow`."""

from django.db import models

from gcscreen.clinics.models import Clinic


class SealingKey(models.Model):
    """One row: the site's private key. It is in the database so that every backup has it."""

    secret = models.CharField(max_length=64)


class Receipt(models.Model):
    """A sealed entry that has arrived. Kept for good, since a saved file may come years later."""

    digest = models.CharField(max_length=64, primary_key=True)
    at = models.DateTimeField(auto_now_add=True)


class PaperQuestions(models.Model):
    """The optional questions that a clinic has chosen for its paper forms."""

    clinic = models.OneToOneField(Clinic, models.CASCADE, primary_key=True, related_name="+")
    names = models.JSONField()

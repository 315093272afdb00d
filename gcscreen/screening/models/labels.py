"""The numbers that the site prints on tubes."""

from django.db import models

from gcscreen.clinics.models import Clinic


class LabelSheet(models.Model):
    """Labels that were printed before any blood was drawn."""

    clinic = models.ForeignKey(Clinic, models.SET_NULL, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)


class SpecimenNumber(models.Model):
    """A number that the site has given, and so never gives again. It names nobody."""

    number = models.CharField(max_length=12, primary_key=True)
    sheet = models.ForeignKey(LabelSheet, models.PROTECT, null=True, related_name="numbers")

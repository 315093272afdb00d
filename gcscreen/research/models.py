from django.db import models

from gcscreen.clinics.models import Staff


class LocalModel(models.Model):
    """A model file as it was uploaded. A withdrawn one is kept, since results have shown it."""

    name = models.CharField(max_length=100)
    version = models.CharField(max_length=40)
    text = models.TextField()
    uploaded_at = models.DateTimeField(auto_now_add=True)
    uploaded_by = models.ForeignKey(Staff, models.PROTECT, related_name="+")
    withdrawn_at = models.DateTimeField(null=True)
    withdrawn_by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")

    class Meta:
        ordering = ["name", "id"]
        constraints = [
            models.UniqueConstraint(
                fields=["name"], condition=models.Q(withdrawn_at=None), name="one_version_in_use"
            )
        ]

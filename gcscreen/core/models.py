from django.db import models


class Submission(models.Model):
    """A form that was saved, so that a double click or a retry saves it once."""

    fingerprint = models.CharField(max_length=64, primary_key=True)
    next_url = models.CharField(max_length=500)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

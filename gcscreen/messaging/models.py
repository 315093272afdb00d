"""Nothing is queued here. What is due follows from the record, and a row says that it was taken."""

from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Clinic, Staff
from gcscreen.messaging.domain.phones import is_on_the_mainland
from gcscreen.patients.models import Patient, RegisterPerson
from gcscreen.screening.domain.entries.notices import Topic

DAILY_CAP, HIGHEST_CAP = 200, 5000
# Until then, a text with no answer may still be on its way to the gateway.
IN_FLIGHT = timedelta(minutes=2)


class TextSettings(models.Model):
    clinic = models.OneToOneField(Clinic, models.CASCADE, primary_key=True, related_name="+")
    daily_cap = models.PositiveSmallIntegerField(default=DAILY_CAP)
    # For people whose own is not recorded.
    language = models.CharField(max_length=7, default="")
    topics_off = models.JSONField(default=list)
    # With none, the whole register is invited.
    invited_localities = models.JSONField(default=list)

    @classmethod
    def of(cls, clinic: Clinic) -> "TextSettings":
        return cls.objects.filter(clinic=clinic).first() or cls(clinic=clinic)

    @property
    def usual_language(self) -> str:
        """Until a manager chooses, a clinic in China writes in Chinese."""
        local = "zh-hans" if is_on_the_mainland(self.clinic.time_zone) else settings.LANGUAGE_CODE
        return self.language or local


class State(models.TextChoices):
    SET_ASIDE = "set_aside", _("Set aside for a file")
    DOWNLOADED = "downloaded", _("In a file, not yet marked as sent")
    # Stored before the gateway is asked, so it stays if the worker is killed.
    SENDING = "sending", _("Not known whether sent")
    UNKNOWN = "unknown", _("Not known whether sent")
    RESTORED = "restored", _("May have been sent before a backup was restored")
    REFUSED = "refused", _("Refused by the gateway")
    THROTTLED = "throttled", _("Not sent: over the gateway's limit")
    SENT = "sent", _("Text sent")


IN_DOUBT = (State.SENDING, State.UNKNOWN, State.RESTORED)


class Text(models.Model):
    """One text that was taken for sending. It holds neither the number nor the words."""

    # A hash of the number, the topic and the occasion. Only a person's "Send again" clears it.
    key = models.CharField(max_length=32, null=True, unique=True)  # noqa: DJ001
    topic = models.CharField(max_length=20, choices=Topic)
    clinic = models.ForeignKey(Clinic, models.CASCADE, db_index=False, related_name="+")
    # The row outlives an undo, so that importing the file again sends no second text.
    patient = models.ForeignKey(
        Patient, models.SET_NULL, null=True, db_constraint=False, related_name="+"
    )
    screening_id = models.BigIntegerField(null=True)
    invited = models.ForeignKey(
        RegisterPerson, models.SET_NULL, null=True, db_constraint=False, related_name="+"
    )
    state = models.CharField(max_length=12, choices=State)
    code = models.CharField(max_length=60, default="")  # The gateway's.
    # Until it is known to be sent, or a person has dealt with it.
    is_open = models.BooleanField(default=True)
    download = models.UUIDField(null=True)
    user = models.ForeignKey(Staff, models.PROTECT, null=True, db_index=False, related_name="+")
    at = models.DateTimeField()
    on = models.DateField()  # At the clinic.

    class Meta:
        indexes = [
            models.Index(fields=["clinic", "on"], name="text_by_day"),
            models.Index(fields=["clinic", "at"], name="text_open", condition=Q(is_open=True)),
        ]

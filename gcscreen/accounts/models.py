from django.db import models
from django.utils.translation import gettext_lazy as _
from django_otp.plugins.otp_totp.models import TOTPDevice

from gcscreen.accounts.domain import secrecy
from gcscreen.clinics.models import Clinic, Region, Role, Staff


class App(TOTPDevice):
    """An authenticator app, whose `key` is encrypted."""

    class Meta:
        proxy = True

    @property
    def bin_key(self) -> bytes | None:
        return secrecy.decrypt(self.key)

    def verify_token(self, token: str) -> bool:
        return self.bin_key is not None and super().verify_token(token)


class RateCount(models.Model):
    """The requests that one caller has made in a period that ends at a Unix time."""

    key = models.CharField(max_length=64, primary_key=True)
    ends = models.BigIntegerField(db_index=True)
    used = models.IntegerField()


class Draft(models.Model):
    """What someone had typed on a page when their session ended."""

    staff = models.ForeignKey(Staff, models.CASCADE, related_name="+")
    path = models.TextField()
    # Form -> field -> values. A form that was sent is under the key "".
    forms = models.JSONField()
    was_sent = models.BooleanField()
    at = models.DateTimeField(auto_now_add=True)


class AccessChange(models.Model):
    """Who changed someone's access."""

    class Kind(models.TextChoices):
        GRANTED = "granted", _("Role given")
        REVOKED = "revoked", _("Role removed")
        RESET = "reset", _("Password reset")
        LINK_USED = "link_used", _("Password chosen with a link")
        APP_ADDED = "app_added", _("Authenticator app set up")
        APP_REMOVED = "app_removed", _("Authenticator app removed")
        UNLOCKED = "unlocked", _("Unlocked")
        RENAMED = "renamed", _("Name corrected")
        LEFT = "left", _("Account closed")
        RETURNED = "returned", _("Account reopened")

    staff = models.ForeignKey(Staff, models.CASCADE, related_name="access_changes")
    by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    role = models.CharField(max_length=20, choices=Role, blank=True)
    clinic = models.ForeignKey(Clinic, models.PROTECT, null=True, related_name="+")
    region = models.ForeignKey(Region, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)

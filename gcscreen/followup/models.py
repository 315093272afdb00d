from django.db import models
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.models import Clinic

LONGEST_PREPARATION = 600


class Stationery(models.Model):
    """What a clinic, and its endoscopy unit, add to the sheets that patients take home."""

    clinic = models.OneToOneField(Clinic, models.CASCADE, primary_key=True, related_name="+")
    shows_values = models.BooleanField(
        _("Put the score and blood values on the result sheet"),
        default=False,
        help_text=_("For a clinic that uses the sheet as its check-up report."),
    )
    place = models.CharField(
        _("Where to come"),
        max_length=150,
        blank=True,
        help_text=_("The building, floor or room."),
    )
    phone = models.CharField(
        _("The unit's phone"),
        max_length=40,
        blank=True,
        help_text=_("Leave blank to give the clinic's."),
    )
    preparation_zh = models.TextField(
        _("How to prepare, in Chinese"),
        max_length=LONGEST_PREPARATION,
        blank=True,
        help_text=_("Your own instructions: fasting, medicines, an escort."),
    )
    preparation_en = models.TextField(
        _("How to prepare, in English"),
        max_length=LONGEST_PREPARATION,
        blank=True,
        help_text=_("If you write only one language, every patient gets that one."),
    )

    @classmethod
    def of(cls, clinic: Clinic) -> "Stationery":
        found = cls.objects.filter(clinic=clinic).first() or cls()
        found.clinic = clinic
        return found

    @property
    def unit_phone(self) -> str:
        return self.phone or self.clinic.phone

    @property
    def preparation(self) -> str:
        """In the active language, if the unit has written that."""
        own = self.preparation_en if get_language() == "en" else self.preparation_zh
        return own or self.preparation_zh or self.preparation_en


class Wording(models.Model):
    """A clinic's own words for one letter in one language, in place of the standard ones."""

    clinic = models.ForeignKey(Clinic, models.CASCADE, db_index=False, related_name="+")
    letter = models.CharField(max_length=20)
    language = models.CharField(max_length=7)
    text = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["clinic", "letter", "language"], name="one_wording")
        ]

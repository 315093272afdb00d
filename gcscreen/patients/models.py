from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from gcscreen.clinics.models import Clinic
from gcscreen.core.indexes import where_known
from gcscreen.patients.domain.register_numbers import number_of


class KeyField(models.CharField):
    """Sorted by code point on every database, so that a range of an index finds a prefix."""

    def db_parameters(self, connection: Any) -> Any:
        collation = "C" if connection.vendor == "postgresql" else None
        return super().db_parameters(connection) | {"collation": collation}


class Patient(models.Model):
    """Written only through `gcscreen.screening.services.storage.store`."""

    clinic = models.ForeignKey(Clinic, models.PROTECT, db_index=False)
    code = models.CharField(max_length=64)
    code_key = models.CharField(max_length=64, null=True)  # In upper case.
    name = models.CharField(max_length=100)
    national_id = models.CharField(max_length=40, null=True)
    phone = models.CharField(max_length=40)
    sex = models.CharField(max_length=6)
    birth_date = models.DateField(null=True)
    language = models.CharField(max_length=7)
    locality = models.CharField(max_length=100, null=True)
    address = models.CharField(max_length=200, null=True)
    # These follow from the details: see `domain.keys`.
    name_key = KeyField(max_length=100, null=True)
    turned_name_key = KeyField(max_length=100, null=True)
    other_name_key = KeyField(max_length=100, null=True)
    character_key = KeyField(max_length=100, null=True)
    turned_character_key = KeyField(max_length=100, null=True)
    phone_key = KeyField(max_length=100, null=True)
    national_id_key = KeyField(max_length=100, null=True)
    birth_year = models.SmallIntegerField(null=True)
    # A merged record stays, so that files which use its ID still find the person.
    merged_into = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, db_index=False, db_constraint=False, related_name="+"
    )
    # Counts the writes to anything of this patient's, so that a staged import can tell it is stale.
    revision = models.IntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["code", "clinic"], name="one_patient_id")]
        indexes = [
            where_known("patient_by_code", "code_key"),
            where_known("patient_by_name", "name_key", "clinic", "birth_year"),
            where_known("patient_by_turned_name", "turned_name_key", "clinic"),
            where_known("patient_by_other_name", "other_name_key", "clinic"),
            where_known("patient_by_characters", "character_key", "clinic"),
            where_known("patient_by_turned_characters", "turned_character_key", "clinic"),
            where_known("patient_by_birth_date", "birth_date", "clinic"),
            where_known("patient_by_phone", "phone_key"),
            where_known("patient_by_national_id_ending", "national_id_key"),
            where_known("patient_by_national_id", "national_id"),
            where_known("patient_aliases", "merged_into"),
        ]


class Standing(models.TextChoices):
    """Where a person on a register stands. The first that applies holds."""

    SCREENED = "screened", pgettext_lazy("on the register", "Screened")
    DIED = "died", _("Died")
    MOVED = "moved", _("Moved away")
    DECLINED = "declined", pgettext_lazy("on the register", "Declined")
    INVITED = "invited", _("Invited, has not come")
    NOT_INVITED = "not_invited", _("Not invited yet")


class RegisterPerson(models.Model):
    """Someone on a clinic's register. Written only through `gcscreen.register.services`.

    Its ID comes from the patients' series, so that the audit trail can name either.
    """

    clinic = models.ForeignKey(Clinic, models.PROTECT, db_index=False, related_name="+")
    # These follow from what the lists said.
    name = models.CharField(max_length=100)
    national_id = models.CharField(max_length=40, null=True)
    listed_id = models.CharField(max_length=64, null=True)  # A list's patient ID, in upper case.
    phone = models.CharField(max_length=40)
    sex = models.CharField(max_length=6)
    birth_date = models.DateField(null=True)
    language = models.CharField(max_length=7)
    locality = models.CharField(max_length=100)
    address = models.CharField(max_length=200)
    name_key = KeyField(max_length=100)
    born_about = models.DateField(null=True)  # The birth date, or else worked out from an age.
    # What staff recorded: that the person has declined, moved or died.
    mark = models.CharField(max_length=12, db_default="")
    marked_on = models.DateField(null=True)
    invited_on = models.DateField(null=True)  # The latest invitation.
    # These follow from the patients' records too.
    screened_on = models.DateField(null=True)  # The latest screening.
    has_died = models.BooleanField(db_default=False)
    standing = models.CharField(max_length=12, choices=Standing, db_default=Standing.NOT_INVITED)

    class Meta:
        indexes = [
            models.Index(
                fields=["clinic", "locality", "standing", "born_about", "invited_on"],
                name="register_by_locality",
            ),
            models.Index(fields=["name_key", "clinic", "born_about"], name="register_by_name"),
            where_known("register_by_national_id", "national_id"),
            where_known("register_by_listed_id", "listed_id"),
        ]

    @property
    def number(self) -> str:
        return number_of(self.pk)

    code = number  # What the audit trail shows of a patient.

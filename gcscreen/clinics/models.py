from collections.abc import Sequence
from datetime import date, datetime
from zoneinfo import ZoneInfo

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from scoring import options
from scoring.rules.recall import DEFAULT_MONTHS
from scoring.rules.registry import DEFAULT_RULE, RULES
from scoring.rules.rule import Rule

KEY_PREFIX = "key:"


class Region(models.Model):
    name = models.CharField(pgettext_lazy("of a clinic", "Name"), max_length=100, unique=True)
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, blank=True, related_name="+", verbose_name=_("Inside")
    )

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Clinic(models.Model):
    code = models.CharField(_("Code"), max_length=40, unique=True)
    name = models.CharField(pgettext_lazy("of a clinic", "Name"), max_length=100)
    region = models.ForeignKey(
        Region, models.PROTECT, null=True, blank=True, verbose_name=_("Region")
    )
    phone = models.CharField(_("Phone"), max_length=40, blank=True)
    time_zone = models.CharField(_("Time zone"), max_length=64, default="Asia/Shanghai")
    other_kit = models.CharField(
        _("Assay kit, if not Biohit ELISA"),
        max_length=100,
        blank=True,
        help_text=_("The rule's cut-offs come from Biohit kits. Results will name any other."),
    )
    hp_cut_off = models.DecimalField(
        _("H. pylori cut-off of the kit"),
        max_digits=8,
        decimal_places=3,
        null=True,
        blank=True,
        help_text=_("Only for a kit that reports U/mL or an index. Positive from this value."),
    )
    # The rule for new screenings. Earlier ones keep theirs.
    rule = models.CharField(max_length=20, choices=options.RULES, default=DEFAULT_RULE.code)
    has_endoscopy = models.BooleanField(_("Takes gastroscopy referrals"), default=True)
    usual_unit = models.ForeignKey(
        "self",
        models.SET_NULL,
        null=True,
        blank=True,
        related_name="+",
        verbose_name=_("Usual endoscopy unit"),
    )
    # See `features.py`.
    has_register = models.BooleanField(default=False)
    tracks_specimens = models.BooleanField(default=False)
    keeps_diary = models.BooleanField(default=False)
    sends_texts = models.BooleanField(default=False)
    does_outreach = models.BooleanField(default=False)
    follows_h_pylori = models.BooleanField(default=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def kit(self) -> dict[str, str]:
        """The inputs that this clinic's assay adds to a blood result."""
        kit = {"other_kit": self.other_kit, "hp_cut_off": self.hp_cut_off}
        return {name: str(value) for name, value in kit.items() if value not in ("", None)}

    @property
    def scoring_rule(self) -> Rule:
        return RULES[self.rule]

    @property
    def has_eiu(self) -> bool:
        """Whether its kit gives H. pylori titres in EIU. Only another kit needs a cut-off."""
        return self.hp_cut_off is None

    @property
    def unasked(self) -> tuple[str, ...]:
        """The fields that its forms leave out, because only a feature needs them."""
        return () if self.has_register or self.does_outreach else ("locality", "address")

    def now(self) -> datetime:
        return timezone.localtime(timezone=ZoneInfo(self.time_zone))

    def today(self) -> date:
        return self.date_at(timezone.now())

    def date_at(self, moment: datetime) -> date:
        return timezone.localdate(moment, ZoneInfo(self.time_zone))


def today_at(clinics: Sequence[Clinic]) -> date:
    """For a page about several clinics, the first one's day stands for all."""
    return clinics[0].today() if clinics else timezone.localdate()


class Target(models.Model):
    """What the programme asks of a clinic in a calendar year."""

    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="targets")
    year = models.SmallIntegerField()
    screenings = models.PositiveIntegerField(null=True)
    gastroscopies = models.PositiveIntegerField(null=True)
    early_diagnosis_rate = models.PositiveSmallIntegerField(null=True)  # In percent.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clinic", "year"], name="one_target")]


class Role(models.TextChoices):
    NURSE = "nurse", _("Nurse")
    CLINICIAN = "clinician", _("Clinician")
    LAB = "lab", _("Laboratory")
    MANAGER = "manager", _("Clinic manager")
    ADMINISTRATOR = "administrator", _("Programme administrator")
    REPORTS = "reports", _("Reports only")


class Staff(AbstractUser):
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    name = models.CharField(_("Name"), max_length=100)
    last_clinic = models.ForeignKey(Clinic, models.SET_NULL, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def is_key(self) -> bool:
        return self.username.startswith(KEY_PREFIX)


def people() -> models.QuerySet[Staff]:
    """Staff, without the rows that stand for API keys."""
    return Staff.objects.exclude(username__startswith=KEY_PREFIX)


class SettingChange(models.Model):
    """Who changed a clinic's rule, a feature, a target or another of its settings."""

    # None for a change to a region.
    clinic = models.ForeignKey(Clinic, models.CASCADE, null=True, related_name="setting_changes")
    by = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    at = models.DateTimeField(auto_now_add=True)
    setting = models.CharField(max_length=40)  # A field of `Clinic`, or of `Target` and its year.
    before = models.JSONField(null=True)
    after = models.JSONField(null=True)


# Where a role is held: a clinic's ID, a region, or None for every clinic.
Place = int | Region | None
EVERYWHERE = models.Q(clinic=None, region=None)


class Membership(models.Model):
    """A role at one clinic, at every clinic of a region or, with neither, at every clinic."""

    staff = models.ForeignKey(Staff, models.CASCADE, related_name="memberships")
    clinic = models.ForeignKey(Clinic, models.CASCADE, null=True, blank=True)
    region = models.ForeignKey(Region, models.PROTECT, null=True, blank=True)
    role = models.CharField(_("Role"), max_length=20, choices=Role)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["staff", "clinic", "role"], name="one_membership"),
            models.UniqueConstraint(fields=["staff", "region", "role"], name="one_in_a_region"),
            models.UniqueConstraint(
                fields=["staff", "role"],
                condition=EVERYWHERE,
                name="one_programme_membership",
            ),
            models.CheckConstraint(
                condition=EVERYWHERE | ~models.Q(role="administrator"),
                name="administrator_everywhere",
            ),
        ]

    @property
    def place(self) -> Place:
        return self.region or self.clinic_id


class RecallInterval(models.Model):
    """The programme's own interval for a situation, in place of the default."""

    situation = models.CharField(max_length=40, primary_key=True)
    months = models.PositiveSmallIntegerField()


def recall_months() -> dict[str, int]:
    return DEFAULT_MONTHS | dict(RecallInterval.objects.values_list("situation", "months"))

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic, Staff
from gcscreen.jobs.models import Job
from gcscreen.screening.presenters.values import digest
from scoring.reading.headers import NOT_READ
from scoring.reading.questions import OPTIONAL


class State(models.TextChoices):
    CHECKING = "checking", _("Checking")
    PREVIEW = "preview", _("Not imported yet")
    IMPORTING = "importing", _("Importing")
    IMPORTED = "imported", _("Imported")
    UNDOING = "undoing", _("Undoing")
    UNDONE = "undone", _("Undone")


DRAFTS = (State.CHECKING, State.PREVIEW, State.IMPORTING)


class Import(models.Model):
    """One file, message or API call. Its statements carry its ID, so that it can be undone."""

    source = models.CharField(max_length=200)
    is_file = models.BooleanField(default=True)
    state = models.CharField(max_length=10, choices=State, default=State.CHECKING)
    at = models.DateTimeField(auto_now_add=True)
    user = models.ForeignKey(Staff, models.PROTECT, null=True, related_name="+")
    # The one that was chosen for the file, and all that its rows belong to.
    clinic = models.ForeignKey(Clinic, models.CASCADE, null=True, related_name="+")
    clinics = models.ManyToManyField(Clinic, related_name="+")
    answers = models.JSONField(default=dict)
    questions = models.JSONField(default=dict)
    titles = models.JSONField(default=list)
    # For the preview: each column or test, what it is read as, and an example.
    columns = models.JSONField(default=list)
    remarks = models.JSONField(default=list)
    counts = models.JSONField(default=dict)
    # Release 1.0.0 did not keep what an import merely repeated.
    kept_repeats = models.BooleanField(default=True)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["-id"]

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])

    @property
    def is_busy(self) -> bool:
        return bool(self.job and self.job.is_pending)

    @property
    def version(self) -> str:
        return str(self.job_id or "")

    @property
    def unused(self) -> list[str]:
        return [title for title, target, _example in self.columns if target in NOT_READ]

    @property
    def settled_rows(self) -> list[int]:
        """The numbers of the rows whose remarks a person has given a meaning."""
        return sorted(int(key[4:]) for key in self.answers if key.startswith("row:"))

    @property
    def has_open_questions(self) -> bool:
        return not self.questions.keys() <= {*self.answers, *OPTIONAL}

    @property
    def can_be_confirmed(self) -> bool:
        # A repeat is worth importing too: it still holds its rows if the first import is undone.
        has_work = any(count for status, count in self.counts.items() if status != "refused")
        # Importing is what puts a refused alarm symptom on the clinic's list.
        has_work = has_work or self.rows.filter(is_urgent=True).exists()
        is_checked = self.state == State.PREVIEW and bool(self.job and self.job.is_done)
        return has_work and is_checked and not self.has_open_questions

    @classmethod
    def seen_by(cls, actor: Actor) -> models.QuerySet["Import"]:
        """Stored imports that lie wholly within the actor's clinics, and their own drafts."""
        others = Clinic.objects.exclude(pk__in=actor.clinic_ids(Can.IMPORT))
        has_clinic = models.Exists(
            cls.clinics.through.objects.filter(**{"import": models.OuterRef("pk")})
        )
        shared = has_clinic & ~models.Q(state__in=DRAFTS)
        return cls.objects.filter(shared | models.Q(user=actor.user_id)).exclude(clinics__in=others)


class Upload(models.Model):
    """In the database so that every server has it, and only until it is imported."""

    for_import = models.OneToOneField(Import, models.CASCADE, primary_key=True)
    content = models.BinaryField()
    # The `Marks` of each patient who was erased while it waited.
    erased = models.JSONField(default=list)


class HeldRow(models.Model):
    """For an import's page: a row that was set aside; in a preview, also a sample of the others."""

    for_import = models.ForeignKey(Import, models.CASCADE, related_name="rows")
    clinic = models.ForeignKey(Clinic, models.CASCADE, null=True, related_name="+")
    number = models.IntegerField()
    status = models.CharField(max_length=10)  # An outcome's, or `held`.
    reason = models.TextField()
    is_urgent = models.BooleanField(default=False)
    values = models.JSONField(default=dict)
    # The file's own rows, each led by its number.
    lines = models.JSONField(default=list)
    # What importing the row will do. These are copied from its `Outcome`.
    recommendation = models.CharField(max_length=20, default="")
    is_safer = models.BooleanField(default=False)
    replaced = models.JSONField(default=dict)
    patient_id = models.BigIntegerField(null=True)
    screening_id = models.BigIntegerField(null=True)

    class Meta:
        ordering = ["-is_urgent", "-is_safer", "for_import_id", "number"]

    @property
    def digest(self) -> str:
        return digest(self.values)


class Habit(models.Model):
    """The answers that a clinic gave for its files, so that it is asked once."""

    clinic = models.ForeignKey(Clinic, models.CASCADE, related_name="+")
    # Blank for the column mapping. Codes and units hold only for files with the same headers.
    layout = models.CharField(max_length=64)
    answers = models.JSONField(default=dict)
    questions = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["clinic", "layout"], name="one_habit")]

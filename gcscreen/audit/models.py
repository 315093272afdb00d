from django.db import models
from django.utils.translation import gettext_lazy as _


class Action(models.TextChoices):
    VIEW = "view", _("Viewed")
    LIST = "list", _("Saw in a list")
    PRINT = "print", _("Opened a letter")
    PRINT_RESULT = "print_result", _("Opened a result sheet")
    EXPORT = "export", _("Exported")
    EXPORT_IDENTIFIED = "export_identified", _("Exported with identifiers")
    CREATE = "create", _("Registered")
    CHANGE = "change", _("Changed")
    MERGE = "merge", _("Merged")
    MOVE = "move", _("Moved a screening")
    TRANSFER = "transfer", _("Transferred")
    ERASE = "erase", _("Erased details")
    UNDO = "undo", _("Undid an import")
    LINK = "link", _("Updated from a linked record")
    VIEW_LINKED = "view_linked", _("Was told of it through a linked record")


class AuditEvent(models.Model):
    """IDs only, with no foreign keys, so that it outlives an erasure or an undone import."""

    at = models.DateTimeField()
    action = models.CharField(max_length=20, choices=Action)
    user_id = models.BigIntegerField(null=True)  # None is the command line.
    clinic_id = models.BigIntegerField()
    patient_id = models.BigIntegerField(db_index=True)

    class Meta:
        indexes = [models.Index(fields=["clinic_id", "id"], name="audit_by_clinic")]

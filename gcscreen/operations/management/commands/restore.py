from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from gcscreen.accounts.services import second_factor
from gcscreen.audit.models import AuditEvent
from gcscreen.core.commands import SiteCommand
from gcscreen.messaging.services.taking import doubt_after_restore
from gcscreen.operations.services.backups import restore
from gcscreen.patients.models import Patient


class Command(SiteCommand):
    help = "Load a backup into a site that holds no patients, on SQLite or PostgreSQL."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        restore(file)
        self.stderr.write(f"Restored. Patients: {Patient.objects.count():,}", self.style.SUCCESS)
        if latest := AuditEvent.objects.order_by("id").last():
            self.stderr.write(
                f"Its latest work is from {latest.at:%Y-%m-%d %H:%M} UTC. Whatever came later must"
                " be entered again: results, alarm symptoms and outreach entries too."
            )
        if in_doubt := doubt_after_restore():
            self.stderr.write(
                f"Text messages that may have been sent after this backup: {in_doubt:,}. They wait"
                " for a person under Text messages, Failed or in doubt."
            )
        if unreadable := second_factor.count_unreadable():
            self.stderr.write(
                f"Authenticator apps that need the old site's secret key: {unreadable}. Give this"
                " site that key before you start it, or their owners will need recovery codes."
            )

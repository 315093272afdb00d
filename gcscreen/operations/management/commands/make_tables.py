from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import connection
from django.db.migrations.executor import MigrationExecutor


class Command(BaseCommand):
    help = "For `backup`: make the tables as these migrations leave them, in an empty database."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("migrations", nargs="+", metavar="APP.NAME")

    def handle(self, *args: Any, migrations: list[str], **options: Any) -> None:
        if connection.introspection.table_names():
            raise CommandError("This database is not empty.")
        MigrationExecutor(connection).migrate([each.partition(".")[::2] for each in migrations])

from typing import Any

from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from scoring.problems import Problem


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


class SiteCommand(BaseCommand):
    """A command on the site's database, which it first creates or brings up to date."""

    requires_system_checks: list[str] = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            if needs_migrating():
                call_command("migrate", interactive=False, verbosity=0)
            return super().execute(*args, **options)
        except Problem as problem:
            raise CommandError(str(problem)) from problem

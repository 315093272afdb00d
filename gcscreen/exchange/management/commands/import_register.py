from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.core.commands import SiteCommand
from gcscreen.exchange.imports.changes import Clinics
from gcscreen.exchange.management.flags import add_import_flags, chosen_clinic, with_flags
from gcscreen.exchange.management.progress import progress_bar
from gcscreen.exchange.register import wording
from gcscreen.exchange.register.list_file import ListFile
from gcscreen.register.models import RegisterList
from gcscreen.register.services import lists
from scoring.problems import Problem
from scoring.reading import flags


class Command(SiteCommand):
    help = "Store a list of people to invite. By default one bad row stores nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_import_flags(parser)

    def handle(self, **options: Any) -> None:
        actor = Actor.of(None)
        clinics = Clinics(actor, options["create_clinics"])
        try:
            chosen = chosen_clinic(clinics, options)
            file = ListFile(options["file"], flags.answers_from(options), clinics, chosen)
            with lists.one_at_a_time():
                self.run(actor, file, options)
        except Problem as problem:
            raise with_flags(problem) from problem
        finally:
            if not RegisterList.objects.filter(clinics__in=clinics.created).exists():
                clinics.remove_created()

    def run(self, actor: Actor, file: ListFile, options: dict[str, Any]) -> None:
        with progress_bar(" rows") as progress:
            file.check(progress)
        for line in (*file.bad_rows, *file.warnings, *flags.notes(file.reading)):
            self.stderr.write(line, style_func=str)
        if file.problems and not (options["skip_bad_rows"] and file.has_people):
            message = _("Bad rows: %(count)d. Nothing was stored. Correct them, or leave them out.")
            raise Problem(message % {"count": len(file.problems)} + " --skip-bad-rows")
        if options["dry_run"]:
            self.stdout.write(" ".join(wording.summary(file.foresee())))
            self.stdout.write(_("This was a dry run. Nothing was stored."))
            return
        with progress_bar(" rows") as progress:
            stored = file.store(actor, options["file"].name, progress)
        self.stdout.write(" ".join(wording.summary(stored.counts)))
        self.stdout.write(f"List: {stored.pk}")

from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.core.commands import SiteCommand
from gcscreen.exchange.imports import services, wording
from gcscreen.exchange.imports.changes import Clinics
from gcscreen.exchange.imports.importer import Importer
from gcscreen.exchange.management.flags import add_import_flags, chosen_clinic, with_flags
from gcscreen.exchange.management.progress import progress_bar
from gcscreen.exchange.models import Import
from gcscreen.screening.domain.holds import NO_SCREENING
from scoring.problems import Problem
from scoring.reading import flags


class Command(SiteCommand):
    help = "Store a file of screenings, results or findings. By default one bad row stores nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_import_flags(parser)
        parser.add_argument(
            "--register-new", action="store_true", help="let a result start a screening"
        )

    def handle(self, **options: Any) -> None:
        actor = Actor.of(None)
        clinics = Clinics(actor, options["create_clinics"])
        import_ = services.new_import(actor, options["file"].name)
        try:
            import_.answers = flags.answers_from(options)
            if options["register_new"]:
                import_.answers["register_new"] = "yes"
            import_.clinic = chosen_clinic(clinics, options)
            self.run(Importer(actor, import_, options["file"], clinics), options)
        except Problem as problem:
            raise with_flags(problem) from problem
        finally:
            if clinics.created and not Import.objects.filter(pk=import_.pk).exists():
                clinics.remove_created()
        self.stdout.write(wording.summary(import_.counts))
        if options["dry_run"]:
            self.stdout.write(_("This was a dry run. Nothing was stored."))
            return
        if not services.has_changes(import_):
            self.stdout.write(_("Nothing changed."))
        self.stdout.write(f"Import: {import_.pk}")

    def run(self, work: Importer, options: dict[str, Any]) -> None:
        with progress_bar(" rows") as progress, work.checked(progress):
            self.report(work)
            if options["dry_run"]:
                work.check_refused(options["skip_bad_rows"])
            else:
                work.store(options["skip_bad_rows"])

    def report(self, work: Importer) -> None:
        for outcome in work.set_aside:
            urgent = [str(wording.URGENT)] if work.is_urgent(outcome) else []
            waits = [_("See the list of unmatched results.")] if outcome.hold else []
            waits += [flags.for_held_row(outcome.ref)] if work.status_of(outcome) == "held" else []
            self.stderr.write(flags.about_row(outcome.ref, [*urgent, work.reason(outcome), *waits]))
        for note in (*work.source.notes_with_flags(), *work.likely_duplicates()):
            self.stderr.write(note, style_func=str)
        if work.left_out:
            message = _("Rows left out because the person's details were erased: %(count)d.")
            self.stderr.write(message % {"count": work.left_out})
        if any(each.hold in NO_SCREENING for each in work.set_aside):
            self.stderr.write(_("To start screenings from results alone, pass --register-new."))
        if not work.import_.clinic and any("clinic" in each.fields for each in work.set_aside):
            self.stderr.write(_("To add the file's clinics, pass --create-clinics."))

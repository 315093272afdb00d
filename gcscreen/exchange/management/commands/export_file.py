from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.core.commands import SiteCommand, output_file
from gcscreen.core.parallel import in_processes, is_worth_sharing, rare_collection
from gcscreen.exchange.exports import writers
from gcscreen.exchange.exports.columns import columns, dictionary
from gcscreen.exchange.exports.rows import Chunk, Export, chunks_of
from gcscreen.exchange.management.progress import progress_bar
from gcscreen.screening.queries.selection import Selection
from gcscreen.screening.services.bulk import Progress
from scoring.problems import Problem


class Command(SiteCommand):
    help = "Write the screenings as .csv or .xlsx, with a data dictionary."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("out", type=Path, help="a .csv or .xlsx file")
        parser.add_argument("--clinic", metavar="CODE", help="only this clinic")
        parser.add_argument(
            "--identified", action="store_true", help="with names, IDs and history, to import again"
        )

    def handle(self, out: Path, clinic: str | None, identified: bool, **options: Any) -> None:
        if out.suffix.lower() not in (".csv", ".xlsx"):
            raise Problem(_("The name must end in .csv or .xlsx."))
        actor = Actor.of(None)
        clinics = actor.clinics_coded(Can.EXPORT, [] if clinic is None else [clinic])
        selection, described = Selection(clinics), columns(identified)
        export, chunks = Export(actor, identified), chunks_of(selection)
        count = sum(map(len, chunks))
        with output_file(out) as file, rare_collection(), progress_bar(" rows") as progress:
            if out.suffix.lower() == ".xlsx":
                writers.check_fits_xlsx(count)
                rows = chain.from_iterable(map(export.rows, _shown(chunks, progress, count)))
                writers.write_xlsx(file, described, rows)
            else:
                each = in_processes if is_worth_sharing(count) else map
                file.writelines(writers.csv_blocks([list(described)]))
                file.writelines(each(export.csv, _shown(chunks, progress, count)))
                with output_file(out.with_stem(f"{out.stem}-dictionary")) as beside:
                    beside.writelines(writers.csv_blocks(dictionary(described)))
        message = _("Screenings written to %(path)s: %(count)d") % {"path": out, "count": count}
        self.stderr.write(message, style_func=str)


def _shown(chunks: list[Chunk], progress: Progress, count: int) -> Iterator[Chunk]:
    for chunk, done in zip(chunks, accumulate(map(len, chunks)), strict=True):
        yield chunk
        progress(done, count)

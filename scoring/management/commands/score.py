import csv
from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from django.utils.text import slugify
from django.utils.translation import gettext as _
from more_itertools import chunked
from tqdm import tqdm

from scoring.fields import KIT, Values
from scoring.model_files.faults import ModelFileError
from scoring.model_inputs import INPUTS
from scoring.problems import Problem
from scoring.reading import flags
from scoring.reading.files import Reading
from scoring.reading.formulas import guard
from scoring.reading.rows import Row
from scoring.reading.scores import Scored, Scorer
from scoring.rules.assessment import is_alarming
from scoring.rules.comparators import COMPARATORS
from scoring.rules.model import Model
from scoring.rules.registry import DEFAULT_RULE, RULES

_as_line = csv.writer(SimpleNamespace(write=str), lineterminator="\n").writerow


class Command(BaseCommand):
    help = "Score a file and store nothing."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        flags.add_flags(parser)
        parser.add_argument(
            "--rule", choices=RULES, default=DEFAULT_RULE.code, help="that gives the recommendation"
        )
        parser.add_argument(
            "--model", type=Path, action="append", default=[], help="a model file to compare"
        )
        parser.add_argument("--hp-cut-off", help="the kit's limit for titres that are not in EIU")

    def handle(self, **options: Any) -> None:
        try:
            models = COMPARATORS | dict(map(_local_model, options["model"]))
            cut_off = KIT["hp_cut_off"].parse(options["hp_cut_off"] or "")
            reading = Reading(options["file"], flags.answers_from(options))
            reading.require("age", "birth_date", "national_id")
            refused = self.write(
                reading,
                Scorer(RULES[options["rule"]], models),
                {"hp_cut_off": cut_off} if cut_off else {},
            )
        except Problem as problem:
            raise CommandError(flags.with_flag(problem)) from problem
        for note in flags.notes(reading):
            self.stderr.write(note, style_func=str)
        if refused:
            raise CommandError(_("Rows with a problem: %(count)d.") % {"count": refused})

    def write(self, reading: Reading, scorer: Scorer, kit: Values) -> int:
        """Returns how many rows were refused."""
        self.refused = 0
        self.stdout.write(_as_line(["patient_id", *scorer.columns, "notes", "problem", "routine"]))
        for lines in chunked(self.lines(reading, scorer, kit), 1000):
            self.stdout.write("".join(lines))
        return self.refused

    def lines(self, reading: Reading, scorer: Scorer, kit: Values) -> Iterator[str]:
        unread = None
        for row in tqdm(reading, unit=" rows", delay=1, disable=None):
            record, problems = row.record, row.problems
            if unread is None:
                unread = tuple(map(flags.unread_input, reading.unused_inputs))
            if not problems:
                try:
                    scored = scorer.score(record | kit if kit else record)
                    rest = _after_the_id(scored, unread, row.note)
                except Problem as problem:
                    problems = [reading.describe(problem)]
            if problems:
                rest = self.refuse(row, problems, scorer.columns)
            code = record.get("patient_id", "")
            yield (code if code.isalnum() else _as_line((guard(code), ""))[:-2]) + rest

    def refuse(self, row: Row, problems: Sequence[str], columns: list[str]) -> str:
        """The rest of its line."""
        self.refused += 1
        hint = [flags.for_held_row(row.number)] if row.is_held else []
        self.stderr.write(flags.about_row(row.number, [*problems, *hint]))
        values = {"recommendation": "urgent" if is_alarming(row.record) else ""}
        return _as_line(("", *map(values.get, columns), "", guard(" ".join(problems)), ""))


@lru_cache(maxsize=16384)
def _after_the_id(scored: Scored, unread: tuple[str, ...], note: str) -> str:
    """Quoting the long notes is slow, and few rows differ in more than their ID."""
    notes = " ".join(filter(None, (scored.notes, *unread, note)))
    return _as_line(("", *scored.values, notes, "", scored.routine))


def _local_model(path: Path) -> tuple[str, Model]:
    # Imported here because pydantic would slow the start of every other run.
    from scoring.model_files import loading

    try:
        with path.open("rb") as file:
            model = loading.load(file.read(loading.MAX_BYTES + 1), INPUTS)
    except (OSError, ModelFileError) as error:
        raise Problem(f"{path}: {error}") from error
    return f"model_{slugify(path.stem, allow_unicode=True).replace('-', '_')}", model

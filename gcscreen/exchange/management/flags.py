"""What the commands that import a file have in common."""

from argparse import ArgumentParser
from typing import Any

from gcscreen.clinics.models import Clinic
from gcscreen.exchange.imports.changes import Clinics
from scoring.fields import FIELDS
from scoring.problems import Problem
from scoring.reading import flags


def add_import_flags(parser: ArgumentParser) -> None:
    flags.add_flags(parser)
    parser.add_argument("--clinic", metavar="CODE", help="the clinic of every row")
    parser.add_argument("--create-clinics", action="store_true", help="add those that are new")
    parser.add_argument("--dry-run", action="store_true", help="check it and store nothing")
    parser.add_argument("--skip-bad-rows", action="store_true", help="store the sound rows")


def chosen_clinic(clinics: Clinics, options: dict[str, Any]) -> Clinic | None:
    code = FIELDS["clinic"].parse(options["clinic"] or "")
    return clinics.named(code) if code else None


def with_flags(problem: Problem) -> Problem:
    """The problem, followed by the flags that would settle it."""
    hint = " --clinic CODE, --create-clinics" if problem.field == "clinic" else ""
    return Problem(flags.with_flag(problem) + hint)

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from scoring.development.columns import Columns
from scoring.development.cox.export import PER_YEAR
from scoring.development.cox.fit import fit_lasso_cox
from scoring.development.cox.lasso import Options
from scoring.development.cox.study import Roles, read_study
from scoring.development.output import Output
from scoring.management.analysis import FitCommand, chosen, number
from scoring.reading.flags import add_table_flags


class Command(FitCommand):
    help = "Fits a Lasso Cox model on all other columns, by Murphy's method."
    method = "lasso-cox"

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_table_flags(parser)
        super().add_arguments(parser)
        add = parser.add_argument
        add("--time", required=True, metavar="COL", help="when the row's follow-up ends")
        add("--event", required=True, metavar="COL", help="1 for an event, 0 for censoring")
        add("--event-value", metavar="VALUE", help="the event's code; any other is censoring")
        add("--start", metavar="COL", help="when the row's follow-up starts")
        add("--id", metavar="COL", help="whose row it is")
        add("--time-unit", choices=PER_YEAR, help=f"default: {Options.time_unit}")
        add(
            "--penalty", type=number(float, at_least=0), metavar="X", help="default: cross-validate"
        )
        add("--horizon", type=number(float), metavar="TIME", help="default: the median time")
        add("--threshold", type=number(float), metavar="X", help="a relative hazard (default 1)")
        add("--leave-one-out", action="store_true", help="refit once for each person")
        add("--baseline", metavar="COL", help="a score or ABC group to compare with")
        add("--baseline-threshold", type=float, metavar="X", help="default: its median")
        weights = parser.add_mutually_exclusive_group().add_argument
        weights("--weight", metavar="COL", help="sampling weights")
        weights("--cohort", type=Path, help="the full cohort, to weight a nested sample by")
        add("--match", action="append", metavar="COL", help="what controls were matched on")
        add("--controls-per-case", type=number(int), default=1, metavar="N")

    def fit(self, given: dict[str, Any]) -> Output:
        if given["match"] and not given["cohort"]:
            raise CommandError("--match needs --cohort.")
        roles, encoding = chosen(Roles, given), given["encoding"]
        file = Columns.read(given["file"], roles.columns, encoding, given["sheet"])
        cohort = given["cohort"] and Columns.read(given["cohort"], roles.cohort_columns, encoding)
        study = read_study(file, roles, cohort, given["controls_per_case"])
        return fit_lasso_cox(study, chosen(Options, given), self.progress)

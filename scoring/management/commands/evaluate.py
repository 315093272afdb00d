from argparse import ArgumentParser
from typing import Any

from scoring.development.columns import Columns
from scoring.development.discrimination import evaluate
from scoring.management.analysis import AnalysisCommand
from scoring.reading.flags import add_table_flags


class Command(AnalysisCommand):
    help = "Prints the AUC of numeric columns, and DeLong's test of each pair, as JSON."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_table_flags(parser)
        add = parser.add_argument
        add("--outcome", required=True, metavar="COL")
        add("--positive", required=True, metavar="VALUE", help="the outcome of a case")
        add("--score", required=True, action="append", metavar="COL", help="higher means riskier")

    def analyse(self, given: dict[str, Any]) -> dict[str, Any]:
        names = [given["outcome"], *given["score"]]
        file = Columns.read(given["file"], names, given["encoding"], given["sheet"])
        return evaluate(file, given["outcome"], given["positive"], given["score"])

"""The command-line flags that answer a file's questions, and what a command says of a reading."""

from argparse import ArgumentParser
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from scoring.problems import Problem
from scoring.reading.files import Reading
from scoring.reading.markers import HP_ANTIBODY
from scoring.reading.questions import Ambiguous


def add_table_flags(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a CSV, TSV, XLSX or XLS file")
    parser.add_argument("--encoding", default="", help="such as gb18030, big5 or shift_jis")
    parser.add_argument("--sheet", default="", help="the sheet of a workbook to read")


def add_flags(parser: ArgumentParser) -> None:
    add_table_flags(parser)
    flag = parser.add_argument_group("where the file is ambiguous").add_argument
    flag("--date-order", choices=["dmy", "mdy"], help="for dates such as 03/04/2026")
    flag("--decimal-mark", choices=["point", "comma"], help="for numbers such as 1,234")
    flag("--sex-codes", metavar="1=male,2=female", help="what numeric sex codes mean")
    flag("--hp-unit", choices=["EIU", "U/mL"], help="of an H. pylori titre that states none")
    flag("--g17-unit", choices=["pmol/L", "pg/mL"], help="of gastrin-17 that states none")
    repeated: dict[str, Any] = {"action": "append", "default": []}
    flag("--column", metavar="HEADER=FIELD", help="read a column or test as a field", **repeated)
    flag("--ignore", metavar="HEADER", help="leave out a column or test", **repeated)


def answers_from(options: Mapping[str, Any]) -> dict[str, str]:
    named = ("encoding", "sheet", "date_order", "decimal_mark", "sex_codes")
    answers = {name: options[name] for name in named if options[name]}
    for target, flag in ((HP_ANTIBODY, "hp_unit"), ("g17", "g17_unit")):
        if options[flag]:
            answers[f"unit:{target}"] = options[flag]
    for pair in options["column"]:
        header, equals, target = pair.rpartition("=")
        if not equals:
            raise Problem(_("Write --column as HEADER=FIELD."))
        answers[f"column:{header}"] = target
    return answers | {f"column:{header}": "" for header in options["ignore"]}


def with_flag(problem: Problem) -> str:
    return f"{problem} {problem.question.flag}" if isinstance(problem, Ambiguous) else str(problem)


def remarks(reading: Reading) -> Iterator[str]:
    if reading.unused:
        yield _("Not used: %(titles)s") % {"titles": ", ".join(reading.unused)}
    for title in reading.unused_inputs:
        yield f'{unread_input(title)} --column "{title}=FIELD"'
    for title, question in reading.questions.values():
        yield f"{title}: {question.text} {question.flag}"


def unread_input(title: str) -> str:
    return _("“%(title)s” looks like an input of the rule, but was not read.") % {"title": title}


def about_row(number: int, problems: Sequence[str]) -> str:
    return _("Row %(row)d: %(problems)s") % {"row": number, "problems": " ".join(problems)}

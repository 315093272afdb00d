"""What the statistical commands share: JSON out, progress and refusals to standard error."""

import json
import math
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any, TypeVar

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.utils.translation import gettext as _

from scoring.development.output import Output
from scoring.problems import Problem
from scoring.reading.flags import with_flag

Chosen = TypeVar("Chosen")


class AnalysisCommand(BaseCommand):
    requires_system_checks = []

    def analyse(self, given: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError

    def handle(self, *args: Any, **given: Any) -> str:
        try:
            return json.dumps(self.analyse(given), indent=2, ensure_ascii=False)
        except Problem as error:
            raise CommandError(with_flag(error)) from error
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}") from error


class FitCommand(AnalysisCommand):
    method: str

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--exclude", action="append", metavar="COL", help="never a candidate; may be repeated")
        add("--seed", type=number(int, at_least=0), help="for every random draw (default 0)")
        add("--name", help="the name in the model file and the report")
        add(
            "--model", type=Path, metavar="OUT", help="the model file (default: in the data folder)"
        )
        add("--report", type=Path, metavar="OUT", help="the report (default: in the data folder)")

    def fit(self, given: dict[str, Any]) -> Output:
        raise NotImplementedError

    def analyse(self, given: dict[str, Any]) -> dict[str, Any]:
        output = self.fit(given)
        stem = f"{given['file'].stem}-{self.method}"
        if output.model_file:
            self._save(output.model_file, given["model"], f"{stem}.json")
        else:
            self.say(_("No predictor was kept at this penalty, so there is no model file."))
        self._save(output.report, given["report"], f"{stem}.html")
        return output.result

    def progress(self, step: str, done: int, total: int) -> None:
        if done == total:
            self.say(f"{step}: {done}/{total}")
        elif self.stderr.isatty():
            self.say(f"{step}: {done}/{total}", ending="\r")

    def _save(self, text: str, path: Path | None, default_name: str) -> None:
        path = path or settings.DATA_DIR / "fits" / default_name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        self.say(_("Wrote %s") % path)

    def say(self, message: str, ending: str = "\n") -> None:
        # Django would colour it as an error.
        self.stderr.write(message, style_func=str, ending=ending)


def chosen(kind: type[Chosen], given: dict[str, Any]) -> Chosen:
    """A dataclass from the options of the same names; those not given keep its defaults."""
    options = {field.name: given[field.name] for field in fields(kind)}  # type: ignore[arg-type]
    return kind(
        **{n: tuple(v) if isinstance(v, list) else v for n, v in options.items() if v is not None}
    )


def number(
    kind: Callable[[str], float], at_least: float | None = None, at_most: float = math.inf
) -> Callable[[str], float]:
    """An option's parser. With no lower limit, the number must be above zero."""

    def parse(text: str) -> float:
        value = kind(text)
        is_low = value <= 0 if at_least is None else value < at_least
        if is_low or value > at_most or not math.isfinite(value):
            raise ArgumentTypeError(f"{text} is out of range")
        return value

    parse.__name__ = kind.__name__
    return parse

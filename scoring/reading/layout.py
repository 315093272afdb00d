"""Where a sheet's header is, and what each column is read as."""

import re
from collections.abc import Collection
from itertools import islice, pairwise, zip_longest
from typing import NamedTuple

from django.utils.translation import gettext as _

from scoring.fields import FIELDS
from scoring.kinds import Day, Text
from scoring.problems import Problem
from scoring.reading import questions, units
from scoring.reading.columns import DOUBTED
from scoring.reading.headers import LONGEST, Header, recognise, targets
from scoring.reading.markers import HP_ANTIBODY
from scoring.reading.questions import Answers
from scoring.reading.resemblance import is_free_text, resemblance
from scoring.reading.results import TESTS
from scoring.reading.text import key
from scoring.rules.assessment import SAFETY_QUESTIONS
from scoring.tables import Table

HEADER_WITHIN_ROWS = 30
_BARE = ("id", "编号")


class Layout(NamedTuple):
    sheet: str
    rows_above_data: int
    header_row: list[str]
    headers: dict[str, Header]


def find(table: Table, answers: Answers, extra: Collection[str]) -> Layout:
    sheet = answers.get("sheet", "")
    tops = {name: _top(table, name, answers) for name in ([sheet] if sheet else table.sheets)}
    with_data = [name for name, (known, _at, _rows) in tops.items() if known > 1]
    if len(with_data) > 1:
        raise questions.sheet(with_data)
    sheet = max(tops, key=lambda name: (tops[name][0], bool(tops[name][2])))
    _known, at, rows = tops[sheet]
    if not rows:
        raise Problem(_("The file is empty. It needs columns such as patient_id, sex and age."))
    titles = _titles(_merged(rows[at], rows[at - 1] if at else []))
    headers = {title: header_of(title, answers, extra) for title in titles}
    for title, cell in zip(titles, rows[at], strict=True):
        if cell and title.startswith(f"{cell.strip()} #") and f"column:{title}" not in answers:
            headers[title] = header_of(cell, {}, extra)
    below = rows[at + 1] if at + 1 < len(rows) else []
    cells = [cell for cell, header in zip(below, headers.values(), strict=False) if header.target]
    has_units = any(cells) and all(units.is_known(cell) or not key(cell) for cell in cells)
    for title, unit in zip(titles, below if has_units else [], strict=False):
        headers[title] = headers[title]._replace(unit=units.agreed(headers[title].unit, unit))
    headers = _with_remarks(_without_rivals(_with_units(headers)), answers)
    return Layout(sheet, at + 1 + has_units, rows[at], headers)


def header_of(title: str, answers: Answers, extra: Collection[str] = ()) -> Header:
    header = Header(title) if title in extra else recognise(title)
    chosen = answers.get(f"column:{title}")
    if chosen is None or (chosen and chosen == header.target):
        is_doubted = not header.target and resemblance(title) == "safety"
        return (
            Header(DOUBTED) if is_doubted else header._replace(rank=-1 if chosen else header.rank)
        )
    if chosen and chosen not in targets():
        raise Problem(_("There is no field called “%(name)s”.") % {"name": chosen})
    return Header(chosen, header.unit or units.in_header(title), rank=-1)


def unit_columns(order: list[str]) -> dict[int, int]:
    """For each column of results that has a column of units, where that is."""
    tests = [re.sub("hp_igg(_other)?", HP_ANTIBODY, target) for target in order]
    found = {}
    for index, test in enumerate(tests):
        if places := [at for at, other in enumerate(tests) if other == f"unit:{test}"]:
            found[index] = next((at for at in places if at > index), places[-1])
    return found


def _top(table: Table, sheet: str, answers: Answers) -> tuple[int, int, list[list[str]]]:
    """How many columns are known, in which of the sheet's first rows, and those rows."""
    rows = list(islice(table.rows(sheet), HEADER_WITHIN_ROWS))
    if not any(map(any, rows)):
        return 0, 0, []
    cells = {cell for row in rows for cell in row}
    target = {
        cell: answers.get(f"column:{cell.strip()}") or recognise(cell).target for cell in cells
    }
    # A symptom's name is as likely to be a value as a header.
    merged = (_merged(row, above) for above, row in pairwise([[], *rows]))
    known = [len({target.get(cell, "").partition(":")[0] for cell in row} - {""}) for row in merged]
    filled = [sum(map(bool, row)) for row in rows]
    at = known.index(max(known)) if any(known) else filled.index(max(filled))
    return known[at], at, rows


def _merged(row: list[str], above: list[str]) -> list[str]:
    """A header merged over two rows sits in the upper one."""
    cells = zip_longest(row, above[: len(row)], fillvalue="")
    return [cell or (upper if upper and recognise(upper).target else "") for cell, upper in cells]


def _titles(row: list[str]) -> list[str]:
    """A different title for each column."""
    titles: list[str] = []
    for number, cell in enumerate(row, 1):
        title = cell.strip()[:LONGEST]
        titles.append(title if title and title not in titles else f"{title} #{number}".strip())
    return titles


def _with_units(headers: dict[str, Header]) -> dict[str, Header]:
    """Outside a file with a row per test, a bare unit column belongs to the test before it."""
    if {"test", "result"} <= {header.target for header in headers.values()}:
        return headers
    previous = ""
    for title, header in headers.items():
        if header.target in ("test", "result", "unit", "flag"):
            is_unit = header.target == "unit" and previous in TESTS
            headers[title] = Header(f"unit:{previous}" if is_unit else "")
        if header.target != "flag":
            previous = header.target
    return headers


def _with_remarks(headers: dict[str, Header], answers: Answers) -> dict[str, Header]:
    """Where a file does not ask the safety questions, its free text may hold their answers."""
    if SAFETY_QUESTIONS.issubset(header.target.partition(":")[0] for header in headers.values()):
        return headers
    unread = (title for title, header in headers.items() if not header.target)
    remarks = (
        title for title in unread if is_free_text(title) and f"column:{title}" not in answers
    )
    return headers | dict.fromkeys(remarks, Header(DOUBTED))


def _without_rivals(headers: dict[str, Header]) -> dict[str, Header]:
    """An ID or a date comes from its best-named column. Other rivals must agree, row by row."""
    if any(header.target == "specimen_id" for header in headers.values()):
        # Beside a specimen ID, a bare "ID" may count the rows, and so match a stranger.
        bare = [title for title in headers if key(title) in _BARE and headers[title].rank >= 0]
        headers = headers | dict.fromkeys(bare, Header(""))
    best: dict[str, int] = {}
    for target, _unit, rank in headers.values():
        if target in FIELDS and isinstance(FIELDS[target].kind, Text | Day):
            best[target] = min(rank, best.get(target, rank))
    return {
        title: header if best.get(header.target, header.rank) == header.rank else Header("")
        for title, header in headers.items()
    }

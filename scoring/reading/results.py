"""One laboratory result, from a file, a message or the API, as a record."""

import re

from scoring.fields import FIELDS, Values, names_in
from scoring.kinds import Choice, Result
from scoring.options import ANTIBODY
from scoring.problems import Problem
from scoring.reading import numbers, questions, units
from scoring.reading.markers import HP_ANTIBODY
from scoring.reading.text import is_missing, is_plain_number, tidy
from scoring.rules.blood import is_placeholder

_TITRE_UNITS = {HP_ANTIBODY: "", "hp_igg": "EIU", "hp_igg_other": units.OTHER_TITRE}
_STATUS = Choice(ANTIBODY)
_TITRE = re.compile(r"[<>=]* ?\d[\d.,]*(?![\d.,]*\+)[^(),;阴阳弱]*?(?= ?[(),;阴阳弱]| pos| neg|$)")
TESTS = (HP_ANTIBODY, *(name for name in names_in("blood", "research") if name != "specimen_id"))


def read_value(target: str, text: str, unit: str = "", is_real: bool = False) -> Values:
    """A value for a field, or for `hp_antibody`, whose value picks its field. Raises Problem.

    A placeholder is no value, unless a person says that it is real.
    """
    try:
        if target in _TITRE_UNITS:
            return _antibody(tidy(text), units.unit_of(unit), _TITRE_UNITS[target], is_real)
        kind = FIELDS[target].kind
        if isinstance(kind, Result):
            return _result(target, kind, tidy(text), unit, is_real)
        value = kind.parse(text)
    except Problem as problem:
        problem.field = target if target in FIELDS else "hp_igg"
        raise
    return {target: value} if value else {}


def _result(name: str, kind: Result, text: str, unit: str, is_real: bool) -> Values:
    if is_missing(text):
        return {}
    bound, number, _unit = numbers.printed(text)
    if is_placeholder(f"{bound}{number:f}") and not is_real and (number or kind.may_be_zero):
        return {"placeholders": name}
    return {name: kind.parse(text, unit)}


def _antibody(text: str, unit: str, usual_unit: str, is_real: bool) -> Values:
    # Among titres a dash is an empty cell; only among words is it a negative.
    if (unit or usual_unit) and is_missing(text):
        return {}
    if status := _STATUS.code_of(text):
        return {"hp_status": status}
    if is_missing(text):
        return {}
    record = {}
    may_say_more = len(text) <= numbers.LONGEST and not is_plain_number(text)
    titre = _TITRE.search(text) if may_say_more else None
    if titre and (status := _STATUS.code_of(text.replace(titre[0], "", 1).strip(" ,;"))):
        record["hp_status"], text = status, titre[0].strip()
    bound, number, own_unit = numbers.printed(text)
    unit = units.agreed(own_unit, unit) or usual_unit
    if not unit:
        raise questions.titre_unit()
    if own_unit and not units.is_known(own_unit):
        units.convert(number, own_unit, "EIU")
    name = "hp_igg" if unit == "EIU" else "hp_igg_other"
    return record | _result(name, Result(), f"{bound}{number:f}", "", is_real)

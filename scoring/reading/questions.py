"""What a file leaves open, and a person must settle.

Answers are a flat dictionary: `encoding`, `sheet`, `date_order` or `date_order:FIELD`,
`decimal_mark`, `sex_codes`, `unit:TARGET` and `column:HEADER`.
"""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils.translation import gettext as _

from scoring.problems import Problem
from scoring.reading.markers import HP_ANTIBODY
from scoring.reading.units import OTHER_TITRE

Answers = Mapping[str, str]


class Question(NamedTuple):
    key: str
    text: str
    options: dict[str, str]
    flag: str


class Ambiguous(Problem):
    def __init__(self, question: Question) -> None:
        super().__init__(question.text)
        self.question = question


def date_order(field: str) -> Ambiguous:
    text = _("The order of day and month is ambiguous. Which comes first?")
    options = {"dmy": _("Day first: 31/03/2026"), "mdy": _("Month first: 03/31/2026")}
    return Ambiguous(Question(f"date_order:{field}", text, options, "--date-order dmy|mdy"))


def encoding() -> Ambiguous:
    text = _("The file's encoding is ambiguous. Which is it?")
    options = {"gb18030": "GBK / GB18030", "cp1252": "Windows-1252"}
    return Ambiguous(Question("encoding", text, options, "--encoding gb18030|cp1252"))


def decimal_mark() -> Ambiguous:
    text = _("A number such as 1,234 or 1.234 is ambiguous. Which mark comes before decimals?")
    options = {"point": _("A point: 3.5"), "comma": _("A comma: 3,5")}
    return Ambiguous(Question("decimal_mark", text, options, "--decimal-mark point|comma"))


def sex_codes() -> Ambiguous:
    text = _("A numeric sex code needs a mapping. Which code is which?")
    label = _("%(male)s is male, %(female)s is female")
    options = {
        f"{male}=male,{female}=female": label % {"male": male, "female": female}
        for male, female in ((1, 2), (1, 0), (0, 1), (2, 1))
    }
    return Ambiguous(Question("sex_codes", text, options, "--sex-codes 1=male,2=female"))


def titre_unit() -> Ambiguous:
    text = _("The H. pylori titre has no unit. Which is it?")
    options = {"EIU": "EIU", OTHER_TITRE: _("U/mL, an index or another unit")}
    return Ambiguous(Question(f"unit:{HP_ANTIBODY}", text, options, "--hp-unit EIU|U/mL"))


def safety_column(header: str) -> Ambiguous:
    text = _("This looks like a safety question, but is not being read. What does it hold?")
    flag = f'--column "{header}=FIELD" | --ignore "{header}"'
    return Ambiguous(Question(f"column:{header}", text, {}, flag))


def sheet(names: list[str]) -> Ambiguous:
    text = _("Several sheets hold data: %(names)s. Which should be read?")
    text %= {"names": ", ".join(names)}
    return Ambiguous(Question("sheet", text, {name: name for name in names}, "--sheet NAME"))

"""A result as a message states it, whichever standard it came in."""

from datetime import datetime
from enum import Enum, auto
from typing import NamedTuple
from zoneinfo import ZoneInfo

from gcscreen.patients.domain.chinese import is_chinese
from gcscreen.screening.domain.entries.tubes import Rejection
from scoring.fields import Values

SNOMED_ANSWERS = {
    "10828004": "positive",
    "260373001": "positive",
    "260385009": "negative",
    "260415000": "negative",
    "42425007": "equivocal",
}
NOT_FASTING = "NF"  # HL7 table 0916.
# Systems that must give a birth date send 1900-01-01, 1899-12-30 or zeros when they have none.
_EARLIEST_BIRTH = "1901"


class Status(Enum):
    FINAL = auto()
    CORRECTED = auto()
    WITHDRAWN = auto()
    PENDING = auto()
    NOT_DONE = auto()
    # A whole order or report is taken back, and its results are not listed.
    ORDER_WITHDRAWN = auto()

    def in_a_correction(self) -> "Status":
        """A corrected report replaces the earlier one, even where it now has no result."""
        return {Status.FINAL: Status.CORRECTED, Status.NOT_DONE: Status.WITHDRAWN}.get(self, self)


class Coding(NamedTuple):
    code: str
    text: str = ""
    is_loinc: bool = False


class Observation(NamedTuple):
    # The number of its message or entry in the file.
    number: int
    codings: tuple[Coding, ...]
    status: Status
    value: str
    # The unit's code, and its text.
    unit: tuple[str, str]
    # The patient and the sample, as text by field name.
    about: Values
    # What tells this issue of the result from an earlier or later one.
    stamp: str = ""
    # Why it cannot be used. That matters only if the test is ours.
    fault: str = ""
    # Every number that could be the patient's ID. The first is in `about`.
    record_numbers: tuple[str, ...] = ()
    # Why the laboratory has rejected the specimen, if it has.
    rejection: Rejection | None = None

    @property
    def test_name(self) -> str:
        """For telling the sender which result is meant."""
        code, text, _is_loinc = next(iter(self.codings), Coding(""))
        return f"{code} {text}".strip()[:80]


def birth_date(text: str) -> str:
    """Blank for a year or month alone, and for a placeholder."""
    return "" if len(text) < 8 or (text[:4].isdecimal() and text < _EARLIEST_BIRTH) else text


def full_name(family: str, *given: str) -> str:
    parts = [part for part in (family, *given) if part]
    return ("" if all(map(is_chinese, parts)) else " ").join(parts)


def clinic_day(moment: str, zone: ZoneInfo) -> str:
    """An ISO time as the clinic's date. Any other text is left for the date's parser to refuse."""
    try:
        time = datetime.fromisoformat(moment)
        return (time.astimezone(zone) if time.tzinfo else time).date().isoformat()
    except (ValueError, OverflowError):
        return moment


def off_scale(value: str, flags: list[str]) -> str:
    """A number flagged as beyond the instrument's scale is a bound, not a measurement."""
    bound = next((flag for flag in flags if flag in ("<", ">")), "")
    return bound + value if value.lstrip("+.")[:1].isdigit() else value

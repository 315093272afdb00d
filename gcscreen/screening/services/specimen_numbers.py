"""The numbers that the site gives to tubes: GS, nine digits and a check digit."""

import re
import secrets

from django.utils.translation import gettext as _
from stdnum import damm

from gcscreen.clinics.models import Clinic
from gcscreen.screening.models import LabelSheet, Screening, SpecimenNumber, Tube
from scoring.fields import Values
from scoring.problems import Problem
from scoring.rules.blood import BLOOD_JOINS_WITHIN_DAYS, has_blood

PREFIX, DIGITS = "GS", 10
# With a digit too few or too many, it is still meant as one of ours.
MEANT_AS_OURS = re.compile(rf"{PREFIX}([0-9]{{{DIGITS - 1},{DIGITS + 1}}})", re.IGNORECASE)


def issue(count: int, sheet: LabelSheet | None = None) -> list[str]:
    """Numbers that are never given again."""
    numbers: list[str] = []
    while len(numbers) < count:
        number, is_new = SpecimenNumber.objects.get_or_create(
            pk=_random_number(), defaults={"sheet": sheet}
        )
        numbers += [number.pk] * is_new
    return sorted(numbers)


def _random_number() -> str:
    """Counting up would repeat the labels that were printed after a backup, once it is restored."""
    digits = f"{secrets.randbelow(10 ** (DIGITS - 1)):0{DIGITS - 1}}"
    return PREFIX + digits + damm.calc_check_digit(digits)


def is_ours(number: str) -> bool:
    return bool(MEANT_AS_OURS.fullmatch(number))


def check_typing(number: str) -> None:
    """Raises Problem. A laboratory's own number has no check digit that we know of."""
    found = MEANT_AS_OURS.fullmatch(number)
    if found and not (len(found[1]) == DIGITS and damm.is_valid(found[1])):
        raise Problem(
            _("This number is mistyped. Scan the label, or type it again."), "specimen_id"
        )


def check_is_free(clinic: Clinic, number: str) -> None:
    """For a tube that is being drawn now. Raises Problem."""
    check_typing(number)
    holders = [
        *Screening.objects.filter(specimen_id=number.upper()).values_list("clinic", "date"),
        *Tube.objects.filter(number=number.upper()).values_list("clinic", "drawn_on"),
    ]
    today = clinic.today()
    if any(
        is_ours(number) or (at == clinic.pk and (today - day).days <= BLOOD_JOINS_WITHIN_DAYS)
        for at, day in holders
    ):
        raise Problem(_("Another tube has this number. Use a new label."), "specimen_id")


def numbered(clinic: Clinic, values: Values) -> Values:
    """A new screening's values, with a number for its tube if it needs one. Raises Problem."""
    if not clinic.tracks_specimens or has_blood(values):
        return values
    if number := values.get("specimen_id"):
        check_is_free(clinic, number)
        return values
    # Fasting is asked only when blood is drawn.
    return values | {"specimen_id": issue(1)[0]} if "fasting" in values else values

"""How each app's module in this folder says who may use its URLs: `URLS = {name: Rule(...)}`."""

from collections.abc import Callable
from typing import NamedTuple

NURSE, CLINICIAN, LAB = "nurse", "clinician", "lab"
MANAGER, ADMINISTRATOR, REPORTS = "manager", "administrator", "reports"
MANAGERS = (MANAGER, ADMINISTRATOR)
BEDSIDE = (NURSE, CLINICIAN, *MANAGERS)
SEE_PATIENTS = (*BEDSIDE, LAB)
EVERYONE = (*SEE_PATIENTS, REPORTS)
ANONYMOUS = "anonymous"
PUBLIC = (*EVERYONE, ANONYMOUS)


class Rule(NamedTuple):
    # Who gets an answer. Everyone else is refused.
    roles: tuple[str, ...]
    # The URL's arguments, given `world.clinic` and `world.screening`. It may make records.
    args: Callable = lambda world: []
    # Whether the arguments name something of that clinic's, which is a 404 for another's staff.
    is_owned: bool = False
    # What to POST, or None for a GET.
    post: dict | None = None


def about_a_screening(roles):
    return Rule(roles, lambda world: [world.screening.pk], is_owned=True)

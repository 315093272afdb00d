"""What the outreach page's script is told. It keeps no list of fields or symptoms of its own."""

import time
from string import digits
from typing import Any

from django.conf import settings
from django.templatetags.static import static
from django.urls import reverse
from django.utils.translation import gettext as _
from stdnum import damm

from gcscreen.accounts.services import idle
from gcscreen.clinics.models import Clinic, Staff
from gcscreen.outreach.domain import clock, parcel
from gcscreen.outreach.forms.visit import VisitForm
from gcscreen.outreach.services import keys
from gcscreen.screening.forms.intake import ALWAYS_NEEDED
from gcscreen.screening.services import specimen_numbers
from scoring import resident_id
from scoring.forms import DeclaredField
from scoring.kinds import Day, Number, Text
from scoring.reading.days import OLDEST_AGE
from scoring.rules.assessment import ALARM_SYMPTOMS

# A page names these with their versions.
_ASSETS = (
    "img/mark.svg",
    "vendor/bootstrap/bootstrap.min.css",
    "css/site.css",
    "css/outreach.css",
    "js/site.js",
    "js/outreach/page.js",
)
# A script imports these by name alone.
_MODULES = ("checks", "errors", "resident_id", "seal", "sending", "status", "store")
# Each row is a state of the check, as reached by one digit. Each column is the next digit.
_DAMM_TABLE = [
    [damm.checksum(first + second) for second in digits]
    for first in sorted(digits, key=lambda digit: damm.checksum(digit))
]


def files_to_keep() -> list[str]:
    """All that a device may keep: the page in each language, and what it loads."""
    page = reverse("outreach")
    return [
        *(f"{page}?language={code}" for code, _name in settings.LANGUAGES),
        *map(static, _ASSETS),
        *(f"{settings.STATIC_URL}js/outreach/{name}.js" for name in _MODULES),
    ]


def owner(staff: Staff, clinic: Clinic) -> list[int]:
    return [staff.pk, clinic.pk]


def script_settings(staff: Staff, clinic: Clinic, form: VisitForm) -> dict[str, Any]:
    return {
        "key": keys.site_key().public,
        "ticket": keys.ticket_for(staff, clinic),
        "owner": owner(staff, clinic),
        "sendUrl": reverse("outreach_send"),
        "workerUrl": reverse("outreach_worker"),
        "timeZone": clinic.time_zone,
        "issued": time.time(),
        "clockTolerance": clock.TOLERANCE,
        "idleSeconds": idle.LIMIT_SECONDS,
        "mostEntries": parcel.MOST_ENTRIES,
        "rules": _rules(form),
    }


def _rules(form: VisitForm) -> dict[str, Any]:
    declared = {name: each for name, each in form.fields.items() if isinstance(each, DeclaredField)}
    return {
        "fields": {name: _field(field) for name, field in declared.items()},
        "alwaysNeeded": ALWAYS_NEEDED,
        "alarms": sorted(ALARM_SYMPTOMS),
        "oldestAge": OLDEST_AGE,
        "residentId": {
            "oldForm": resident_id.OLD_FORM.pattern,
            "likeOne": resident_id.LIKE_ONE.pattern,
        },
        "specimen": {
            "pattern": specimen_numbers.MEANT_AS_OURS.pattern,
            "digits": specimen_numbers.DIGITS,
            "table": _DAMM_TABLE,
        },
        "words": {
            "choose": _("Choose an answer."),
            "noConsent": _("A person who does not consent cannot be screened."),
            "noBirthDate": _("Give the birth date, a resident ID or an age."),
            "badDate": _("Write the date as year, month, day: 1970-06-15."),
            "impossibleAge": _("This birth date gives an impossible age."),
            "otherAge": _("The birth date gives an age of %(age)d."),
            "idLength": _("A resident ID has 18 characters, and this has %(count)d."),
            "idCheck": _("This resident ID fails its check. Look for a wrong digit."),
            "notAsInId": _("This differs from the resident ID."),
            "noSpecimen": _("Scan the tube's label, or tick “No blood was taken”."),
            "hasSpecimen": _("You ticked “No blood was taken”."),
            "usedSpecimen": _("Another tube has this number. Use a new label."),
            "mistypedSpecimen": _("This number is mistyped. Scan the label, or type it again."),
        },
    }


def _field(field: DeclaredField) -> dict[str, Any]:
    kind = field.kind
    rule: dict[str, Any] = {"label": field.label, "isDate": isinstance(kind, Day)}
    if field.required:
        rule["missing"] = field.error_messages["required"]
    if isinstance(kind, Number):
        limits = {"lowest": kind.lowest, "highest": kind.highest}
        rule |= limits | {"outOfRange": _("Must be from %(lowest)d to %(highest)d.") % limits}
    if isinstance(kind, Text):
        too_long = _("Longer than %(limit)d characters.") % {"limit": kind.max_length}
        rule |= {"longest": kind.max_length, "tooLong": too_long}
    return rule

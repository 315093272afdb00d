"""What calls have shown about a patient's phone number."""

from gcscreen.patients.domain.keys import phone_key
from gcscreen.screening.domain.codes import CallOutcome
from gcscreen.screening.domain.entries.decisions import Call
from gcscreen.screening.domain.entries.person import Details
from gcscreen.screening.domain.patient_record import PatientRecord

NOBODY_SPOKE = (CallOutcome.NO_ANSWER, CallOutcome.CANCELLED)


def has_wrong_number(patient: PatientRecord) -> bool:
    return phone_key(patient.details.get("phone", "")) in map(phone_key, wrong_phones(patient))


def wrong_phones(patient: PatientRecord) -> list[str]:
    """Each stays wrong, even if an old file brings it back, until a call to it gets through."""
    calls = [
        (entry.place, entry.content.outcome)
        for screening in patient.screenings
        for entry in screening.entries
        if isinstance(entry.content, Call) and entry.content.outcome not in NOBODY_SPOKE
    ]
    latest = {}
    for place, outcome in sorted(calls, key=lambda call: call[0]):
        phone = _phone_at(patient, place)
        latest[phone_key(phone)] = phone, outcome
    return [phone for phone, outcome in latest.values() if outcome is CallOutcome.WRONG_NUMBER]


def _phone_at(patient: PatientRecord, place: int) -> str:
    later = (each.content for each in patient.entries if each.place > place)
    olds = (each.old for each in later if isinstance(each, Details))
    return next(olds, patient.details).get("phone", "")

"""What calls have shown about a patient's phone number."""

from gcscreen.screening.domain.codes import CallOutcome
from gcscreen.screening.domain.entries.decisions import Call
from gcscreen.screening.domain.entries.person import Details
from gcscreen.screening.domain.patient_record import PatientRecord

_NOBODY_SPOKE = (CallOutcome.NO_ANSWER, CallOutcome.CANCELLED)


def has_wrong_number(patient: PatientRecord) -> bool:
    """Until the number is changed, or a later call reaches the patient."""
    news = []
    for _screening, log in patient.logs():
        for entry in log.in_force():
            content = entry.content
            if isinstance(content, Call) and content.outcome not in _NOBODY_SPOKE:
                news.append((entry.place, content.outcome is CallOutcome.WRONG_NUMBER))
            elif isinstance(content, Details) and "phone" in content.new:
                news.append((entry.place, False))
    return bool(news) and max(news)[1]

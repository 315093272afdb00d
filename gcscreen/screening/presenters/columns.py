"""The columns that lists of screenings choose from."""

from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.lists.columns import Cell, Column, words
from gcscreen.screening.domain.codes import CallOutcome
from gcscreen.screening.domain.contact import has_wrong_number
from gcscreen.screening.domain.entries.base import labelled
from gcscreen.screening.domain.entries.decisions import day_and_time
from gcscreen.screening.domain.labels import REASONS, STEPS
from gcscreen.screening.domain.tubes import FAILED, tubes_of
from gcscreen.screening.presenters.rows import Row
from scoring import options
from scoring.fields import FIELDS
from scoring.wording import CAUTIONS


def _unbroken(text: str) -> str:
    return text.replace(" ", "\xa0")


def _sex(row: Row) -> str:
    return str(options.SEX.get(row.patient.details.get("sex", ""), ""))


def _patient(row: Row) -> Cell:
    name = row.patient.details.get("name")
    sex_and_age = _unbroken(" · ".join(filter(None, (_sex(row), row.screening.inputs["age"]))))
    about = f"{row.code} · {sex_and_age}" if name else sex_and_age
    return Cell(name or row.code, reverse("screening", args=[row.id]) + row.query, notes=[about])


def _phone(row: Row) -> Cell:
    if not row.may_contact:
        return Cell(_("Do not contact"), tag="urgent")
    number = row.patient.details.get("phone", "")
    if has_wrong_number(row.patient):
        return Cell(number, notes=[Cell(CallOutcome.WRONG_NUMBER.label, tag="high")])
    return Cell.phone(number)


def _calls(row: Row) -> Cell | None:
    calls, promised = row.calls, row.step.next_call
    if not calls:
        return None
    made = sum(call.outcome is not CallOutcome.CANCELLED for call in calls)
    attempts = _unbroken(labelled(_("Calls"), made))
    notes = [f"{words(calls[-1].on)} · {attempts}", promised and labelled(_("Next call"), promised)]
    return Cell(calls[-1].outcome.label, notes=notes)


def _phone_and_calls(row: Row) -> Cell:
    phone, last = _phone(row), _calls(row)
    if last is None:
        return phone
    is_said = phone.notes and last.value == CallOutcome.WRONG_NUMBER.label
    return phone._replace(notes=[*phone.notes, None if is_said else last.value, *last.notes])


def _score(row: Row) -> str:
    result = row.screening.assessment
    if result.score_min is None or result.recommendation in ("urgent", "clinician_review"):
        return ""
    return "–".join(map(str, dict.fromkeys((result.score_min, result.score_max))))


def _tier(row: Row) -> str:
    return str(options.ANY_TIER.get(row.screening.assessment.tier, ""))


def _advice(row: Row) -> Cell:
    code = row.screening.assessment.recommendation
    return Cell(options.RECOMMENDATIONS[code], tag=code)


def _recommendation(row: Row) -> Cell:
    score = _score(row)
    why = " · ".join(filter(None, (_tier(row), score and _unbroken(labelled(_("Score"), score)))))
    return _advice(row)._replace(notes=[why])


def _status(row: Row) -> Cell:
    changed = row.state.is_changed and row.step.name != "closed"
    notes = [_due(row), Cell(_("Changed"), tag="medium") if changed else None]
    return Cell(STEPS[row.step.name], notes=notes)


def _appointment(row: Row) -> str:
    return row.state.booking.when if row.state.booking and row.state.is_booked else ""


def _missed(row: Row) -> Cell:
    when = row.state.booking.when if row.state.booking else ""
    return Cell(when, notes=[_("Nothing recorded") if row.state.is_booked else STEPS["missed"]])


def _time(row: Row) -> str:
    return day_and_time(None, row.state.booking.time) if row.state.booking else ""


def _unit(row: Row) -> str:
    return row.unit.name if row.unit else ""


def _finding(row: Row) -> Cell:
    state = row.state
    finding = "gastric_cancer" if state.cancer_date else state.finding
    stage = options.CANCER_STAGES.get(state.cancer.get("cancer_stage", ""))
    if any(exam.is_suspicious and exam.awaits_pathology for exam in state.exams):
        return Cell(options.FINDINGS.get(finding), notes=[Cell(_("Suspected cancer"), tag="high")])
    return Cell(options.FINDINGS.get(finding), notes=[stage])


def _specimen(row: Row) -> Cell:
    tube = tubes_of(row.screening).unsettled
    if tube is None:
        return Cell(row.screening.inputs.get("specimen_id"))
    return Cell(tube.number, notes=[Cell(tube.status.label, tag="high" * (tube.status in FAILED))])


def _due(row: Row) -> Any:
    """With its time, if it is an appointment that has one."""
    return _appointment(row) if row.step.name == "booked" else row.step.due


def _days_for_blood(row: Row) -> int | None:
    """The patient may have gone on to another step while their tube is away."""
    tube = tubes_of(row.screening).unsettled
    return (row.today - tube.drawn_on).days if tube and tube.is_outstanding else row.days_waiting


def _symptoms(row: Row) -> str:
    return FIELDS["symptoms"].kind.show(row.screening.inputs.get("symptoms", ""))


def _why_repeat(row: Row) -> str:
    spoilers = row.screening.rule.spoilers(row.screening.inputs)
    return " ".join(str(CAUTIONS[code]) for code in spoilers)


def _recall(row: Row) -> Cell:
    return Cell(STEPS[row.step.name], notes=[REASONS.get(row.step.reason)])


def place(clinics: list[Clinic]) -> Column:
    """The locality, and the patient's clinic unless that is the only one in view."""
    only = clinics[0].pk if len(clinics) == 1 else None

    def show(row: Row) -> Cell:
        locality = LOCALITY.show(row)
        if row.clinic_id == only:
            return Cell(locality)
        return Cell(CLINIC.show(row), notes=[locality])

    title = pgettext_lazy("a patient's place", "From")
    return Column(title, show, ["clinic__name", "locality"], parts=[CLINIC, LOCALITY])


# fmt: off
PATIENT = Column(_("Patient"), _patient, ["patient__name_key"], "who", parts=[
    Column(_("Name"), lambda row: row.patient.details.get("name")),
    Column(_("Patient ID"), lambda row: row.code),
    Column(_("Sex"), _sex, is_anonymous=True),
    Column(_("Age"), lambda row: int(row.screening.inputs["age"]), is_anonymous=True),
])
PHONE = Column(_("Phone"), _phone, style="brief", needs=Can.CONTACT)
LAST_CALL = Column(_("Last call"), _calls, is_anonymous=True)
PHONE_AND_CALLS = Column(_("Phone and last call"), _phone_and_calls, style="calls",
                         parts=[PHONE, LAST_CALL], needs=Can.CONTACT)
CLINIC = Column(_("Clinic"), lambda row: row.patient.clinic.name, is_anonymous=True)
SPECIMEN = Column(_("Specimen ID"), _specimen, ["specimen_id"], "brief")
ALARM = Column(_("Symptoms"), _symptoms, is_anonymous=True)
WHY_REPEAT = Column(_("Reason"), _why_repeat, style="wordy", is_anonymous=True)
RECALL = Column(_("Recall"), _recall, ["step"], is_anonymous=True)
LOCALITY = Column(_("Locality"), lambda row: row.patient.details.get("locality"), ["locality"])
SCREENED = Column(pgettext_lazy("date", "Screened"), lambda row: row.screening.date, ["date"],
                  "brief", is_anonymous=True)
RECOMMENDATION = Column(_("Recommendation"), _recommendation, ["priority"], parts=[
    Column(_("Recommendation"), _advice, is_anonymous=True),
    Column(_("Tier"), _tier, is_anonymous=True),
    Column(_("Score"), _score, is_anonymous=True),
])
STATUS = Column(_("Status"), _status, ["step", "due"], is_anonymous=True)
REASON = Column(_("Reason"), lambda row: REASONS.get(row.step.reason), style="wordy",
                is_anonymous=True)
DUE = Column(_("Due"), _due, ["due", "appointment_time"], "brief", is_anonymous=True)
APPOINTMENT = Column(_("Appointment"), _appointment, ["due", "appointment_time"], "brief", parts=[
    DUE._replace(title=_("Appointment")), Column(_("Time"), _time),
])
MISSED = Column(_("Appointment"), _missed, ["appointment"], is_anonymous=True)
UNIT = Column(_("Endoscopy unit"), _unit, ["unit__name"], is_anonymous=True)
FINDING = Column(_("Finding"), _finding, is_anonymous=True)
DAYS_WAITING = Column(_("Days waiting"), lambda row: row.days_waiting, ["-since"], "num",
                      is_anonymous=True)
BLOOD_DUE = DUE._replace(show=lambda row: row.step.due if row.step.name == "blood" else None)
DAYS_FOR_BLOOD = Column(_("Days waiting"), _days_for_blood, ["-date"], "num", is_anonymous=True)
# fmt: on

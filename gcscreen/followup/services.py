"""Recording what happens after a screening. Each function checks the record as it is now."""

from collections.abc import Collection
from datetime import date
from typing import Any, TypeVar

from dateutil.relativedelta import relativedelta
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import recall_months
from gcscreen.core.ids import as_ids
from gcscreen.followup.domain import FollowUp, as_shown, usual_units
from gcscreen.screening.domain.codes import (
    CallOutcome,
    ClosureReason,
    PlanAction,
    ReferralStatus,
    TreatmentKind,
    Tumour,
    Vienna,
)
from gcscreen.screening.domain.entries import decisions, findings
from gcscreen.screening.domain.entries.assessments import Retraction
from gcscreen.screening.domain.entries.base import Content, Dated
from gcscreen.screening.domain.patient_record import Origin
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.endoscopists import endoscopists_at
from gcscreen.screening.services.applying.reported_finding import check_date
from gcscreen.screening.services.applying.restored_results import restore_results
from gcscreen.screening.services.matching.which_screening import joinable
from gcscreen.screening.services.submit import editing
from scoring.problems import Problem
from scoring.rules.findings import GASTRIC_NEOPLASIA, NEOPLASIA

D = TypeVar("D", bound=Dated)
# A date further ahead than these must be a typing mistake.
MONTHS_TO_APPOINTMENT, MONTHS_TO_CALL, MONTHS_TO_RECALL = 24, 60, 120


def _made(followup: FollowUp, kind: type[D], **data: Any) -> D:
    """An entry of today, unless it gives a date."""
    content = kind.checked({"on": followup.today} | data)
    if "on" in data:
        check_date(content.on, followup.screening.date.isoformat(), followup.today, "on")
    return content


def _add(followup: FollowUp, content: Content, note: str) -> None:
    followup.screening.entries.add(content, Origin(note))


def _need_reason(note: str, why: str) -> None:
    if not note:
        raise Problem(why, "reason")


def _unit(followup: FollowUp, unit_id: int | None) -> dict[str, int | None]:
    if unit_id is None:
        return {}
    return {"unit": None if unit_id == followup.patient.clinic.pk else unit_id}


def _check_ahead(followup: FollowUp, when: date | None, field: str, months: int) -> None:
    if when and when < followup.today:
        raise Problem(_("This date is in the past."), field)
    if when and when > followup.today + relativedelta(months=months):
        message = _("This date is more than %(years)d years ahead. Check the year.")
        raise Problem(message % {"years": months // 12}, field)


def decide(followup: FollowUp, note: str, *, refer: bool, unit: int | None = None) -> None:
    if refer != followup.advice and not (refer and followup.may_refer_unexplained):
        _need_reason(note, _("Give your reason: this is not what the rule recommends."))
    overrides = followup.advice is not None and refer != followup.advice
    where = _unit(followup, unit if refer else None)
    data = {"refer": refer, "overrides": overrides, "must_be_told": True, **where}
    _add(followup, _made(followup, decisions.Decision, **data), note)


def accept_together(actor: Actor, shown: Collection[str]) -> int:
    """Accept those of the actor's screenings that need no look, and are still `as_shown`."""
    ids = as_ids(each.partition("-")[0] for each in shown)
    chosen = Screening.objects.filter(id__in=ids).values_list("patient_id", "clinic_id")
    patient_ids = [id for id, clinic_id in chosen if actor.can(Can.DECIDE, clinic_id)]
    accepted = 0
    with editing(actor, patient_ids) as patients:
        months, units = recall_months(), usual_units({patient.clinic for patient in patients})
        for patient in patients:
            unit = units.get(patient.clinic.pk)
            for screening in patient.screenings:
                if as_shown(patient, screening.id, unit) not in shown:
                    continue
                followup = FollowUp(patient, screening, months)
                if followup.needs_no_look and (unit or not followup.advice):
                    decide(
                        followup, "", refer=bool(followup.advice), unit=unit.pk if unit else None
                    )
                    accepted += 1
    return accepted


def acknowledge(followup: FollowUp, note: str) -> None:
    followup.require(followup.state.is_changed and followup.step.name != "decision")
    _add(followup, _made(followup, decisions.Acknowledgement, must_be_told=True), note)


def book(
    followup: FollowUp, note: str, *, appointment: str, unit: int | None = None, **more: Any
) -> None:
    """Pages book through `appointments`, which knows what the unit has free."""
    followup.require(followup.may_book)
    data = {"status": ReferralStatus.BOOKED, "appointment": appointment, **_unit(followup, unit)}
    booking = _made(followup, decisions.Referral, **data, **more)
    _check_ahead(followup, booking.appointment, "appointment", MONTHS_TO_APPOINTMENT)
    _add(followup, booking, note)


def update_referral(followup: FollowUp, note: str, *, status: str) -> None:
    followup.require(followup.state.has_open_referral)
    if status in (ReferralStatus.DECLINED, ReferralStatus.CANCELLED):
        _need_reason(note, _("Say why the referral ends."))
    elif followup.step.name == "booked" and (day := followup.step.due) and day > followup.today:
        message = _("The appointment is not until %(date)s. If it was moved, change it first.")
        raise Problem(message % {"date": date_format(day)}, "status")
    _add(followup, _made(followup, decisions.Referral, status=status), note)


def hand_back(followup: FollowUp, note: str) -> None:
    followup.require(followup.state.unit_id and not followup.is_closed)
    _need_reason(note, _("Tell the patient's clinic why."))
    _add(followup, _made(followup, decisions.HandBack), note)


def gastroscopy(followup: FollowUp, note: str, *, on: str, was: str = "", **data: Any) -> None:
    """`was` is the date of the gastroscopy whose report this amends."""
    state, clinic = followup.state, followup.patient.clinic
    amended = state.exam_on(date.fromisoformat(was or on))
    if amended and amended.endoscopy:
        data["is_outside"] = amended.endoscopy.is_outside
    else:
        data["is_outside"] = not ((amended or state).unit_id or clinic.has_endoscopy)
    if typed := data.get("endoscopist"):
        # Two spellings of one name would count as two endoscopists on the quality page.
        known = endoscopists_at((amended or state).unit_id or clinic.pk)
        same = (name for name in known if _spelling(name) == _spelling(typed))
        data["endoscopist"] = next(same, typed)
    report = _made(followup, findings.Gastroscopy, on=on, was="" if was == on else was, **data)
    same_day = followup.state.exam_on(report.on)
    if report.was:
        moved = followup.state.exam_on(report.was)
        followup.require(moved and not same_day)
        if moved and moved.pathology and moved.pathology.on < report.on:
            raise Problem(_("This date is after the pathology report."), "on")
    if report.was or (same_day and (same_day.endoscopy or same_day.finding)):
        _need_reason(note, _("Say why the report is amended."))
    _add(followup, report, note)


def _spelling(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))


def _check_stage(report: findings.Staged) -> None:
    if report.tumour and report.cancer["cancer_stage"] != report.tumour.stage:
        raise Problem(_("T1 is an early cancer, and T2 to T4 are advanced."), "cancer_stage")


def pathology(followup: FollowUp, note: str, **data: Any) -> None:
    report = _made(followup, findings.Pathology, **data)
    exam = followup.state.exam_on(report.exam)
    followup.require(exam)
    if report.vienna is Vienna.INTRAMUCOSAL and report.cancer.get("cancer_stage") == "advanced":
        message = _("Vienna 4.4 is confined to the mucosa, so it cannot be an advanced cancer.")
        raise Problem(message, "cancer_stage")
    if report.tumour and (report.tumour is Tumour.T1A) != (report.vienna is Vienna.INTRAMUCOSAL):
        raise Problem(_("T1a is Vienna 4.4, and a deeper tumour is Vienna 5."), "tumour")
    _check_stage(report)
    if exam and (exam.pathology or exam.finding):
        _need_reason(note, _("Say why the report is amended."))
    _add(followup, report, note)


def interval_cancer(followup: FollowUp, note: str, **data: str) -> None:
    followup.require(followup.state.finding != "gastric_cancer")
    found = _made(followup, findings.IntervalCancer, **data)
    _check_stage(found)
    _add(followup, found, note)


def treatment(followup: FollowUp, note: str, **data: str) -> None:
    state = followup.state
    followup.require(state.diagnosis in NEOPLASIA)
    given = _made(followup, findings.Treatment, **data)
    found = [exam.date for exam in state.exams if exam.finding in NEOPLASIA]
    if given.on < (
        state.untreated_since or min(found + [each.on for each in state.interval_cancers])
    ):
        raise Problem(_("This date is before the diagnosis."), "on")
    is_gastric = any(exam.findings & GASTRIC_NEOPLASIA for exam in state.exams)
    if not (state.cancer_date or (is_gastric and given.shows_cancer)):
        given.check_is_cancer(None)
    _check_stage(given)
    if given.treatment is TreatmentKind.NONE:
        _need_reason(note, _("Say why there is no treatment."))
    _add(followup, given, note)


def plan(followup: FollowUp, note: str, *, action: str, due: str) -> None:
    followup.require(followup.may_plan)
    planned = _made(followup, decisions.Plan, action=action, due=due)
    if planned.action is PlanAction.DISCHARGE or followup.step.name != "plan":
        _need_reason(note, _("Give your reason: this is not what the rule recommends."))
    _check_ahead(followup, planned.due, "due", MONTHS_TO_RECALL)
    _add(followup, planned, note)


def call(followup: FollowUp, note: str, *, outcome: str, next: str) -> None:
    followup.require(followup.may_contact)
    made = _made(followup, decisions.Call, outcome=outcome, next=next)
    _check_ahead(followup, made.next, "next", MONTHS_TO_CALL)
    if made.outcome is CallOutcome.CALL_BACK and not made.next:
        raise Problem(_("Give the date of the next call."), "next")
    if made.outcome is CallOutcome.CANCELLED:
        _need_reason(note, _("Say why the call is no longer needed."))
    _add(followup, made, note)
    if made.outcome is CallOutcome.DECLINED:
        followup.require(followup.may_decline_gastroscopy)
        _add(followup, _made(followup, decisions.Referral, status=ReferralStatus.DECLINED), "")
    if made.outcome is CallOutcome.REFUSED:
        followup.require(followup.may_decline_screening)
        close(followup, "", closure=ClosureReason.REFUSED, by_clinician=False)


def tell(followup: FollowUp, note: str, *, how: str) -> None:
    followup.require(followup.to_tell)
    _add(followup, _made(followup, decisions.Told, how=how), note)


def close(followup: FollowUp, note: str, *, closure: str, by_clinician: bool) -> None:
    is_proposal = not by_clinician and followup.needs_clinician_to_close(closure)
    if closure == ClosureReason.IN_ERROR:
        _need_reason(note, _("Say what the error was."))
    made = _made(followup, decisions.Closure, reason=closure, is_proposal=is_proposal)
    _add(followup, made, note)


def reopen(followup: FollowUp, note: str) -> None:
    """Take back its closures, or else its discharge."""
    followup.require(followup.may_reopen)
    screening, state = followup.screening, followup.state
    others = [each for each in joinable(followup.patient) if each is not screening]
    if any(other.date == screening.date for other in others):
        raise Problem(_("The patient has another screening on that date."))
    is_closed = state.closure or state.proposed_closure
    for entry in list(screening.entries.in_force()):
        content = entry.content
        ends_it = isinstance(content, decisions.Closure) if is_closed else content is state.plan
        if ends_it and entry.id:
            _add(followup, Retraction(entry=entry.id), note)


def retract(followup: FollowUp, note: str, *, entry: int) -> None:
    in_force = followup.screening.entries.in_force()
    named = [each for each in in_force if each.id == entry and each.content.is_retractable]
    followup.require(named)
    _need_reason(note, _("Say what the error was."))
    for each in named + followup.resting_on(named[0]):
        assert each.id is not None
        _add(followup, Retraction(entry=each.id), note)
        restore_results(followup.screening, each.id, Origin())

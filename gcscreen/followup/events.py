"""Recording what happens after a screening. Each function checks the record as it is now."""

from collections.abc import Collection
from datetime import date

from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import recall_months
from gcscreen.followup.standing import Standing
from gcscreen.screening.chart import Data, standing
from gcscreen.screening.course import day
from gcscreen.screening.exams import CANCER_DETAILS
from gcscreen.screening.models import Screening
from gcscreen.screening.reported import check_date
from gcscreen.screening.service import editing
from scoring.problems import Problem
from scoring.rules.findings import NEEDS_TREATMENT, VIENNA

RETRACTABLE = ("gastroscopy", "pathology", "finding", "interval_cancer", "treatment")


def _add(now: Standing, kind: str, data: Data, note: str) -> None:
    known = {key: value for key, value in data.items() if value != ""}
    known.setdefault("on", now.today.isoformat())
    if "on" in data:
        check_date(day(known), now.case.date.isoformat(), now.today, "on")
    now.case.add(kind, known, note)


def _need_reason(note: str, why: str) -> None:
    if not note:
        raise Problem(why, "reason")


def _unit(now: Standing, unit_id: int | None) -> Data:
    return {} if unit_id is None else {"unit": None if unit_id == now.chart.clinic.pk else unit_id}


def _check_ahead(now: Standing, when: str, field: str) -> None:
    if when and date.fromisoformat(when) < now.today:
        raise Problem(_("This date is in the past."), field)


def decide(now: Standing, note: str, *, refer: bool, unit: int | None = None) -> None:
    if refer != now.advice:
        _need_reason(note, _("Give your reason: this is not what the rule recommends."))
    data = {"refer": refer, "overrides": now.advice is not None and refer != now.advice}
    _add(now, "decision", data | _unit(now, unit if refer else None), note)


def accept_routine(actor: Actor, screening_ids: Collection[int]) -> int:
    """Accept those of the actor's screenings that are routine at this moment."""
    chosen = Screening.objects.filter(id__in=screening_ids).values_list("patient_id", "clinic_id")
    accepted = 0
    with editing(
        actor, [id for id, clinic_id in chosen if actor.can(Can.DECIDE, clinic_id)]
    ) as charts:
        months = recall_months()
        for chart in charts:
            for case in chart.cases:
                if case.id in screening_ids and (now := Standing(chart, case, months)).is_routine:
                    decide(now, "", refer=False)
                    accepted += 1
    return accepted


def acknowledge(now: Standing, note: str) -> None:
    now.require(now.course.is_changed and now.status.step != "decision")
    _add(now, "acknowledgement", {}, note)


def book(now: Standing, note: str, *, appointment: str, unit: int | None = None) -> None:
    now.require(now.may_book)
    _check_ahead(now, appointment, "appointment")
    _add(now, "referral", {"status": "booked", "appointment": appointment} | _unit(now, unit), note)


def update_referral(now: Standing, note: str, *, status: str) -> None:
    now.require(now.course.has_open_referral)
    if status in ("declined", "cancelled"):
        _need_reason(note, _("Say why the referral ends."))
    _add(now, "referral", {"status": status}, note)


def gastroscopy(
    now: Standing, note: str, *, on: str, seen: list[str], biopsies: list[str], was: str = ""
) -> None:
    """`was` is the date of the gastroscopy whose report this amends."""
    same_day, is_moved = now.course.exam_on(date.fromisoformat(on)), was not in ("", on)
    if is_moved:
        now.require(now.course.exam_on(date.fromisoformat(was)) and not same_day)
    if is_moved or (same_day and (same_day.endoscopy or same_day.finding)):
        _need_reason(note, _("Say why the report is amended."))
    data = {"on": on, "was": was if is_moved else "", "seen": seen, "biopsies": biopsies}
    _add(now, "gastroscopy", data, note)


def pathology(now: Standing, note: str, **data: object) -> None:
    exam = now.course.exam_on(day(data, "exam"))
    now.require(exam)
    assert exam is not None
    if exam.pathology or exam.finding:
        _need_reason(note, _("Say why the report is amended."))
    if day(data) < exam.date:
        raise Problem(_("This date is before the gastroscopy."), "on")
    for name in CANCER_DETAILS:
        if data.get(name) and VIENNA[str(data["vienna"])] != "gastric_cancer":
            raise Problem(_("This applies only where the finding is gastric cancer."), name)
    _add(now, "pathology", data, note)


def interval_cancer(now: Standing, note: str, **data: str) -> None:
    now.require(now.course.finding != "gastric_cancer")
    _add(now, "interval_cancer", data, note)


def treatment(now: Standing, note: str, **data: str) -> None:
    now.require(now.course.cancer_date or now.course.finding in NEEDS_TREATMENT)
    if now.status.step == "treatment" and day(data) < now.status.since:
        raise Problem(_("This date is before the diagnosis."), "on")
    if data["treatment"] == "none":
        _need_reason(note, _("Say why there is no treatment."))
    _add(now, "treatment", data, note)


def plan(now: Standing, note: str, *, action: str, due: str) -> None:
    now.require(now.may_plan)
    if action != "discharge" and not due:
        raise Problem(_("Give the date of the recall."), "due")
    if action == "discharge" or now.status.step != "plan":
        _need_reason(note, _("Give your reason: this is not what the rule recommends."))
    _check_ahead(now, due, "due")
    _add(now, "plan", {"action": action, "due": due}, note)


def call(now: Standing, note: str, *, outcome: str, next: str) -> None:
    now.require(now.may_contact)
    _check_ahead(now, next, "next")
    _add(now, "call", {"outcome": outcome, "next": next}, note)


def close(now: Standing, note: str, *, closure: str) -> None:
    if closure == "in_error":
        _need_reason(note, _("Say what the error was."))
    _add(now, "closure", {"reason": closure}, note)


def reopen(now: Standing, note: str) -> None:
    now.require(now.course.closure)
    for event in standing(now.case.events[:]):
        if event.kind == "closure":
            _add(now, "retraction", {"entry": event.id}, note)


def retract(now: Standing, note: str, *, entry: int) -> None:
    live = standing(now.case.events)
    now.require(any(event.id == entry and event.kind in RETRACTABLE for event in live))
    _need_reason(note, _("Say what the error was."))
    _add(now, "retraction", {"entry": entry}, note)

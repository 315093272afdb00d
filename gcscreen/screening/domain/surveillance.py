"""What follows once nothing is pending: a recall, a clinician's plan, or the end of screening."""

from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from gcscreen.screening.domain import h_pylori
from gcscreen.screening.domain.exams import Exam
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.patient_record import PatientRecord, ScreeningRecord
from scoring.rules import recall
from scoring.rules.facts import completed_years, risks_of
from scoring.rules.findings import GASTRIC_NEOPLASIA, NEOPLASIA

Months = Mapping[str, int]
Played = list[tuple[ScreeningRecord, FollowupState]]

# Release 1.0.0 had none of these, so its patients were told something else.
_NEW_REASONS = {"aged_out", "resection_first", "resection_later", "lesser_metaplasia"}


class Outlook(NamedTuple):
    step: str
    since: date
    due: date | None = None
    reason: str = ""


def outlook(patient: PatientRecord, played: Played, months: Months) -> Outlook:
    """For the last of these screenings. The earlier ones are its history."""
    screening, state = played[-1]
    is_scoped = state.exams or state.resected_on
    found = _after_gastroscopy(played, months) if is_scoped else _after_decision(played, months)
    if found.step != "plan" and found.due and _is_too_old(patient, screening, found.due):
        if any(other.diagnosis in NEOPLASIA for _, other in played):
            found = Outlook("plan", found.since, reason="neoplasia_in_old_age")
        else:
            found = Outlook("closed", found.since, reason="aged_out")
    if state.predates_recall_table and found.reason in _NEW_REASONS:
        return found._replace(step="plan", reason="new_recall_table")
    return found


def _after_decision(played: Played, months: Months) -> Outlook:
    screening, state = played[-1]
    assert state.decision is not None
    if "earlier_concern" in screening.inputs:
        return Outlook("plan", state.decision.on, reason="earlier")
    due = recall.earliest(screening.assessment.tier, (), months)
    return _scheduled(screening, state.decision.on, due)


def _after_gastroscopy(played: Played, months: Months) -> Outlook:
    screening, state = played[-1]
    history = _History(played)
    last = state.exams[-1] if state.exams else None
    since = max(last.date if last else date.min, history.resected_on or date.min)
    if last and not last.is_complete and last.date == since != history.resected_on:
        return Outlook("plan", since, reason="incomplete")
    situations = history.situations()
    due = recall.earliest(screening.assessment.tier, situations, months)
    has_no_surveillance = not situations and history.has_incomplete_metaplasia
    if doubt := history.doubt() or (has_no_surveillance and "finding"):
        # Neoplasia may need an earlier look than any date that the other rows give.
        latest = due and doubt != "lesion_not_recorded" and _after(since, due.months)
        return Outlook("plan", since, latest or None, doubt)
    if history.needs_repeat:
        known_on = last.pathology.on if last and last.pathology else since
        return Outlook("recall_gastroscopy", since, known_on, "repeat_now")
    return _scheduled(screening, since, due)


def _scheduled(screening: ScreeningRecord, since: date, due: recall.Recall | None) -> Outlook:
    if due is None and screening.assessment.tier == recall.TESTED_ONCE:
        return Outlook("closed", since, reason="tested_once")
    if due is None:
        return Outlook("plan", since, reason="no_rule")
    start = screening.date if due.action == "screening" else since
    return Outlook(f"recall_{due.action}", since, _after(start, due.months), due.situation)


class _History:
    """What all of a patient's gastroscopies and resections so far mean for recall."""

    def __init__(self, played: Played) -> None:
        self.played = played
        self.states = [state for _, state in played]
        self.exams = sorted(
            (exam for state in self.states for exam in state.exams), key=lambda exam: exam.date
        )
        self.resected_on = max(
            filter(None, (each.resected_on for each in self.states)), default=None
        )
        # A resection deals with the stomach's neoplasia that was found until then.
        self.since_resection = [
            exam for exam in self.exams if not self.resected_on or exam.date > self.resected_on
        ]
        looks = [exam for exam in self.since_resection if exam.is_complete or exam.finding]
        self.has_looked_again = bool(looks)
        is_repeat = len(looks) > 1 and _is_unseen_neoplasia(looks[-2]) and _has_no_lesion(looks[-1])
        self.repeated = looks[-2:] if is_repeat else []
        self.needs_repeat = bool(looks) and not is_repeat and _is_unseen_neoplasia(looks[-1])

    @property
    def has_incomplete_metaplasia(self) -> bool:
        return any(exam.pathology and exam.pathology.incomplete_metaplasia for exam in self.exams)

    def situations(self) -> set[str]:
        """Reasons for surveillance. No later score or gastroscopy cancels a tier or a stage."""
        found = recall.for_gastritis(
            is_advanced=any(exam.has_advanced_gastritis for exam in self.exams),
            has_metaplasia=any(exam.has_metaplasia for exam in self.exams),
            family_history=any(
                "family_history" in risks_of(screening.inputs) for screening, _ in self.played
            ),
            hp_persists=self._hp_persists(),
        )
        for state in self.states:
            found |= recall.for_tier(state.tier)
        if self.resected_on:
            found.add("resection_later" if self.has_looked_again else "resection_first")
        if self.repeated:
            found.add(recall.for_unseen_neoplasia([exam.finding for exam in self.repeated]))
        return found

    def _hp_persists(self) -> bool:
        """A later cure does not cancel a recall that histology set: a clinician may."""
        if h_pylori.persists(self.played):
            return True
        said = (exam.pathology.hp for exam in reversed(self.exams) if exam.pathology)
        return next((each for each in said if each in ("positive", "negative")), "") == "positive"

    def doubt(self) -> str:
        """Why no row of the table settles the next step, or blank."""
        if any(state.cancer.get("cancer_stage") == "advanced" for state in self.states):
            return "finding"
        if not self.exams:
            return ""
        last = self.exams[-1]
        if any((exam.findings & NEOPLASIA) - GASTRIC_NEOPLASIA for exam in self.exams):
            return "finding"
        if self.needs_repeat:
            return ""
        if last.needs_clinician:
            return "finding"
        if not self.since_resection or self.repeated:
            return ""
        if last.finding in NEOPLASIA and last.has_lesion is None:
            return "lesion_not_recorded"
        had_neoplasia = any(exam.finding in NEOPLASIA for exam in self.since_resection)
        return "finding" if had_neoplasia or last.is_suspicious else ""


def _has_no_lesion(exam: Exam) -> bool:
    return exam.has_lesion is False


def _is_unseen_neoplasia(exam: Exam) -> bool:
    return _has_no_lesion(exam) and exam.finding in GASTRIC_NEOPLASIA


def _is_too_old(patient: PatientRecord, screening: ScreeningRecord, day: date) -> bool:
    """Without a birth date, only where it is certain."""
    if born := patient.details.get("birth_date"):
        return completed_years(date.fromisoformat(born), day) > recall.LAST_AGE
    return int(screening.inputs["age"]) + completed_years(screening.date, day) > recall.LAST_AGE


@lru_cache(maxsize=16384)
def _after(start: date, months: int) -> date:
    return start + relativedelta(months=months)

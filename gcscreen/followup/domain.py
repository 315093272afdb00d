"""One screening's follow-up: its step, and what may be done from there."""

from collections.abc import Collection
from datetime import date, datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _

from gcscreen.clinics.models import Clinic, recall_months
from gcscreen.screening.domain.bulk_decisions import why_look
from gcscreen.screening.domain.codes import News
from gcscreen.screening.domain.entries.decisions import Referral
from gcscreen.screening.domain.followup_state import FollowupState
from gcscreen.screening.domain.pathway import Step, may_contact, play, steps
from gcscreen.screening.domain.patient_record import Entry, PatientRecord, ScreeningRecord
from gcscreen.screening.domain.promises import news_for, standing_booking
from gcscreen.screening.domain.surveillance import Months, outlook
from gcscreen.screening.queries.questionnaires import waiting_from
from gcscreen.screening.queries.worklists import unmatched_rows
from scoring.problems import Problem
from scoring.rules.assessment import FOR_GASTROSCOPY
from scoring.rules.findings import NEOPLASIA


def usual_units(clinics: Collection[Clinic]) -> dict[int, Clinic]:
    """By clinic ID, where its plain referrals go. A clinic with nowhere is left out."""
    wanted = {clinic.pk: clinic.usual_unit_id or clinic.pk for clinic in clinics}
    units = Clinic.objects.filter(has_endoscopy=True).in_bulk(set(wanted.values()))
    return {id: units[unit] for id, unit in wanted.items() if unit in units}


def as_shown(patient: PatientRecord, screening_id: int | None, unit: Clinic | None) -> str:
    """A list sends this back. It differs once the record, or the clinic's usual unit, changes."""
    return f"{screening_id}-{patient.revision}-{unit.pk if unit else 0}"


class FollowUp:
    def __init__(
        self, patient: PatientRecord, screening: ScreeningRecord, months: Months | None = None
    ) -> None:
        self.patient, self.screening = patient, screening
        self._played = played = play(patient)
        self._months = months or recall_months()
        all_steps = dict(zip(patient.screenings, steps(patient, played, self._months), strict=True))
        self.state = dict(played)[screening]
        self.step = all_steps.pop(screening)
        self.others: list[tuple[ScreeningRecord, Step]] = list(all_steps.items())
        self.today: date = patient.clinic.today()

    @property
    def advice(self) -> bool | None:
        """Whether the rule advises a gastroscopy. None where it leaves that to a clinician."""
        recommendation = self.screening.assessment.recommendation
        return recommendation in FOR_GASTROSCOPY or (
            False if recommendation == "no_referral" else None
        )

    @property
    def latest_entry_id(self) -> int:
        """The latest entry that a form should have shown. It sends this back with its answers."""
        entries = self.screening.entries
        return max(entry.id or 0 for entry in entries if not entry.content.is_contact)

    def has_changed_since(self, moment: datetime) -> bool:
        news = (entry for entry in self.screening.entries if not entry.content.is_contact)
        return any(entry.origin.at and entry.origin.at > moment for entry in news)

    @property
    def unit_id(self) -> int:
        """Where its gastroscopy is done. A clinic with no unit stands for a hospital outside."""
        return self.state.unit_id or self.patient.clinic.pk

    @property
    def is_closed(self) -> bool:
        return self.step.name == "closed"

    @property
    def may_contact(self) -> bool:
        return may_contact(self.patient, self._played)

    @property
    def booking(self) -> Referral | None:
        """The appointment that the patient is expected at, even if its day has passed."""
        stands = standing_booking(self.patient, self.state, self.step)
        return stands if self.state.is_booked else None

    @property
    def coming_booking(self) -> Referral | None:
        booking = self.booking
        return booking if booking and (booking.appointment or date.min) >= self.today else None

    @property
    def booking_ahead(self) -> Referral | None:
        """For a letter: today's is left off once its time has passed."""
        booking, zone = self.coming_booking, ZoneInfo(self.patient.clinic.time_zone)
        if booking and booking.time and booking.appointment == self.today:
            return booking if booking.time >= timezone.localtime(timezone=zone).time() else None
        return booking

    @property
    def to_tell(self) -> str | None:
        news = news_for(self.patient, self._played, self.state, self.step)
        has_passed = self.booking and not self.coming_booking
        return None if news == News.APPOINTMENT and has_passed else news

    @property
    def is_cancellation_untold(self) -> bool:
        return self.to_tell in (News.APPOINTMENT, News.BOTH) and not self.booking

    @property
    def may_book(self) -> bool:
        """An alarm symptom or a surveillance recall need not wait for a decision."""
        is_urgent = self.step.is_urgent and self.step.name == "decision"
        is_due = is_urgent or self.step.name == "recall_gastroscopy" or self.state.has_open_referral
        return is_due and self.may_contact

    @property
    def may_decline_gastroscopy(self) -> bool:
        waiting = ("decision", "to_book", "booked", "missed", "recall_gastroscopy")
        return self.may_book and self.step.name in waiting

    @property
    def may_decline_screening(self) -> bool:
        return self.step.name in ("answers", "blood", "repeat_blood", "recall_screening")

    @property
    def may_refer_unexplained(self) -> bool:
        """Where the rule leaves it to a clinician, only "no gastroscopy" needs a reason."""
        is_left_open = self.screening.assessment.recommendation == "clinician_review"
        return bool(self.advice) or (is_left_open and self.step.name == "decision")

    @cached_property
    def usual_unit(self) -> Clinic | None:
        """Where a new referral goes, unless someone chooses."""
        clinic = self.patient.clinic
        if self.state.unit_id:
            return Clinic.objects.filter(pk=self.state.unit_id, has_endoscopy=True).first()
        return usual_units([clinic]).get(clinic.pk)

    @property
    def needs_no_look(self) -> bool:
        """Whether its recommendation may be accepted in bulk."""
        all_steps = [self.step, *(step for _, step in self.others)]
        reasons = why_look(self.patient, self.screening, self.state, all_steps)
        return self.step.name == "decision" and not (reasons or self.has_waiting_news)

    @property
    def has_waiting_news(self) -> bool:
        """Something that could change the result is not in the record yet."""
        return bool(self.unmatched_ids or self.phone_alarm_id)

    @cached_property
    def phone_alarm_id(self) -> int | None:
        answers = waiting_from(self.patient.clinic, self.patient.details)
        return next((each.pk for each in answers if each.is_urgent), None)

    @property
    def is_routine(self) -> bool:
        return self.needs_no_look and not self.advice

    @cached_property
    def unmatched_ids(self) -> list[int]:
        """Rows that name this patient and wait for a person."""
        rows = unmatched_rows().filter(patient=self.patient.id).order_by("id")
        return list(rows.values_list("id", flat=True))

    @property
    def has_alarm(self) -> bool:
        """At any of the patient's screenings."""
        return self.step.is_urgent or any(step.is_urgent for _, step in self.others)

    @property
    def may_reopen(self) -> bool:
        state = self.state
        return bool(state.closure or state.proposed_closure or self.step.reason == "discharged")

    def needs_clinician_to_close(self, reason: str) -> bool:
        """A death closes every screening, and an error takes findings out of the record."""
        ending = [self.step, *(step for _, step in self.others if reason == "died")]
        if reason == "in_error" and self.state.diagnosis in NEOPLASIA:
            return True
        return any(step.is_serious for step in ending)

    @property
    def surveillance_reason(self) -> str:
        """The row of the recall table that asks for another gastroscopy, if one does."""
        if not self.state.exams or self.state.is_in_error:
            return ""
        history = self._played[: self.patient.screenings.index(self.screening) + 1]
        sound = [each for each in history if not each[1].is_in_error]
        found = outlook(self.patient, sound, self._months)
        return found.reason if found.step == "recall_gastroscopy" else ""

    def resting_on(self, retracted: Entry) -> list[Entry]:
        """The later entries that depend on this one, and so are retracted with it."""
        entries = self.screening.entries.in_force()
        start = entries.index(retracted)
        kept, going = entries[:start], list[Entry]()
        for index, entry in enumerate(entries[start + 1 :], start + 1):
            was, now = (
                entry.content.footing(FollowupState(self.screening, each))
                for each in (entries[:index], kept)
            )
            (kept if was == now else going).append(entry)
        return going

    @property
    def may_plan(self) -> bool:
        is_open = self.step.name in ("plan", "recall_gastroscopy", "recall_screening")
        return is_open or (self.step.reason in ("tested_once", "aged_out") and self.may_contact)

    def require(self, is_allowed: object) -> None:
        if not is_allowed:
            raise wrong_step()


def wrong_step() -> Problem:
    return Problem(
        _("This cannot be done at the screening's present step. Open the screening again.")
    )

"""What has happened after one screening: its entries, played in order."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from django.utils import timezone

from gcscreen.screening.domain.codes import ClosureReason, ReferralStatus, TreatmentKind
from gcscreen.screening.domain.entries.assessments import Assessed
from gcscreen.screening.domain.entries.decisions import Closure, Decision, Plan, Referral
from gcscreen.screening.domain.entries.findings import IntervalCancer, Treatment, combined
from gcscreen.screening.domain.exams import Exam
from gcscreen.screening.domain.patient_record import Entry, ScreeningRecord
from scoring.fields import Values
from scoring.rules.assessment import ALARM_SYMPTOMS, OUTSIDE_THE_RULE
from scoring.rules.blood import has_blood
from scoring.rules.choices import ticked
from scoring.rules.findings import CANCERS, GASTRIC_NEOPLASIA, most_severe

_ENDED_REFERRAL = (ReferralStatus.DECLINED, ReferralStatus.CANCELLED)
# No news reopens these.
_FINAL = (ClosureReason.DIED, ClosureReason.IN_ERROR)


class Alarm(NamedTuple):
    """The latest alarm symptom."""

    told_on: date
    earlier_exams: tuple[Exam, ...]
    is_seen: bool = False  # By a clinician.

    def is_answered_by(self, exam: Exam) -> bool:
        """One that is told before any gastroscopy is an answer of the screening's own day."""
        is_later = not self.earlier_exams or exam.date >= self.told_on
        is_telling = exam.is_complete or exam.finding in CANCERS
        return is_later and is_telling and exam not in self.earlier_exams


class Given(NamedTuple):
    treatment: Treatment
    diagnosis: str

    def covers(self, finding: str) -> bool:
        return most_severe([self.diagnosis, finding]) == self.diagnosis


class Result(NamedTuple):
    """A screening's result, as a clinician has decided it."""

    refer: bool
    assessed: Assessed | None


class FollowupState:
    """Each kind of entry changes it in its own `play`."""

    assessed: Assessed | None = None
    # The tier that surveillance follows. A symptom after a gastroscopy does not take it away.
    tier = ""
    alarm: Alarm | None = None
    # The assessment that someone saw when they last acted.
    acted_on: Assessed | None = None
    is_doubted = False
    is_handed_back = False
    decision: Decision | None = None
    # What a clinician last said in favour of a gastroscopy that is still to come.
    grounds: Decision | Plan | None = None
    referral: Referral | None = None
    # When the present referral began, and when the first one did.
    referral_since = date.min
    referred_on: date | None = None
    unit_id: int | None = None
    # The appointment. It stays once it is kept or missed, for that day's list.
    booking: Referral | None = None
    is_appointment_untold = False
    is_result_untold = False
    # The result that the patient last heard.
    told: Result | None = None
    plan: Plan | None = None
    # A clinician had planned the next step, and news has overtaken that plan.
    plan_lapsed = False
    predates_recall_table = False
    closure: Closure | None = None
    # One that waits for a clinician to agree.
    proposed_closure: Closure | None = None
    interval_cancers: tuple[IntervalCancer, ...] = ()
    given: tuple[Given, ...] = ()
    next_call: date | None = None
    # The one that is being played.
    _entry: Entry

    def __init__(self, screening: ScreeningRecord, entries: Iterable[Entry] | None = None) -> None:
        """`entries` asks how things would stand with only those."""
        self._screened_on = screening.date
        self.exams: list[Exam] = []
        for entry in screening.entries.in_force() if entries is None else entries:
            self._entry = entry
            entry.content.play(self)
        self.findings = [exam.finding for exam in self.exams]
        self.finding = most_severe(filter(None, self.findings))

    @property
    def is_changed(self) -> bool:
        """Whether what someone acted on has changed since."""
        return self.is_doubted or self.overtakes(self.acted_on, self.assessed)

    @property
    def open_alarm(self) -> Alarm | None:
        """An alarm symptom that neither a gastroscopy nor a clinician's plan has answered."""
        alarm = self.alarm
        return alarm if alarm and not any(map(alarm.is_answered_by, self.exams)) else None

    @property
    def has_advanced_gastritis(self) -> bool:
        return any(exam.has_advanced_gastritis for exam in self.exams)

    @property
    def is_in_error(self) -> bool:
        return self.closure is not None and self.closure.reason is ClosureReason.IN_ERROR

    @property
    def is_said_to_have_died(self) -> bool:
        closure = self.proposed_closure or self.closure
        return closure is not None and closure.reason is ClosureReason.DIED

    @property
    def has_open_referral(self) -> bool:
        return self.referral is not None and self.referral.status not in _ENDED_REFERRAL

    @property
    def is_booked(self) -> bool:
        return self.referral is not None and self.referral.status is ReferralStatus.BOOKED

    @property
    def interval_cancer(self) -> IntervalCancer | None:
        return self.interval_cancers[-1] if self.interval_cancers else None

    @property
    def diagnosis(self) -> str:
        """The most severe finding so far, here or elsewhere."""
        found = ["gastric_cancer" if self.interval_cancers else "normal_or_non_atrophic"]
        return most_severe(found + [exam.finding for exam in self.exams if exam.finding])

    @property
    def cancer_date(self) -> date | None:
        """When gastric cancer was first confirmed, by this screening or elsewhere."""
        if self.finding != "gastric_cancer" and not self.interval_cancers:
            return None
        elsewhere = [self.interval_cancer.on] if self.interval_cancer else []
        return min(self.dates_of("gastric_cancer") + elsewhere)

    @property
    def cancer(self) -> Values:
        """Stage, site and Lauren type."""
        if not self.cancer_date:
            return {}
        sources = [exam.cancer for exam in self.exams if exam.finding == "gastric_cancer"]
        sources += [each.cancer for each in (*self.interval_cancers, *self.treatments)]
        return combined(sources)

    @property
    def treatments(self) -> list[Treatment]:
        """Without those that were for something less serious than is now known."""
        return [each.treatment for each in self.given if each.covers(self.diagnosis)]

    @property
    def treatment(self) -> Treatment | None:
        """The latest. A decision to do no more does not hide what was done."""
        treatments = self.treatments
        done = [each for each in treatments if each.treatment is not TreatmentKind.NONE]
        return (done or treatments)[-1] if treatments else None

    @property
    def resected_on(self) -> date | None:
        """When the stomach's neoplasia was last resected, if that is all the treatment it had."""
        if not self.given:
            return None
        done = [each for each in self.treatments if each.treatment is not TreatmentKind.NONE]
        if any(each.treatment is not TreatmentKind.ENDOSCOPIC for each in done):
            return None
        is_gastric = self.diagnosis in GASTRIC_NEOPLASIA
        return max((each.on for each in done if is_gastric), default=None)

    @property
    def has_left_with_cancer(self) -> bool:
        return bool(self.cancer_date) and not self.resected_on

    @property
    def untreated_since(self) -> date | None:
        """The date of the first diagnosis that still awaits treatment."""
        if not (self.exams or self.interval_cancers):
            return None
        diagnoses = [(exam.date, exam.finding) for exam in self.exams if exam.needs_treatment]
        if cancer_date := self.cancer_date:
            # While a patient stays under surveillance, each new lesion needs its own treatment.
            diagnoses = diagnoses if self.resected_on else []
            diagnoses.append((cancer_date, "gastric_cancer"))
            if self.resected_on and self.interval_cancer:
                diagnoses.append((self.interval_cancer.on, "gastric_cancer"))
        untreated = [
            day
            for day, finding in diagnoses
            if not any(each.treatment.on >= day and each.covers(finding) for each in self.given)
        ]
        return min(untreated, default=None)

    def dates_of(self, finding: str) -> list[date]:
        exams = zip(self.exams, self.findings, strict=True)
        return [exam.date for exam, found in exams if found == finding]

    def exam_on(self, when: date) -> Exam | None:
        return next((exam for exam in self.exams if exam.date == when), None)

    def overtakes(self, before: Assessed | None, now: Assessed | None) -> bool:
        if before is None or now is None:
            return False
        return before.is_overtaken_by(now, bool(self.exams) or self.has_open_referral)

    def reassess(self, now: Assessed) -> None:
        before, self.assessed = self.assessed, now
        if not (self.exams and now.result.recommendation in OUTSIDE_THE_RULE):
            self.tier = now.result.tier
        if now.result.recommendation != "urgent":
            self.alarm = None
        elif before is None:
            self.alarm = Alarm(self._screened_on, ())
        elif _alarms(now) - _alarms(before):
            self.alarm = Alarm(self._day_told(), tuple(self.exams))
        if self.overtakes(before, now):
            self.reopen(voids_plan=True)

    def _day_told(self) -> date:
        """When a file arrives says nothing of when the patient spoke."""
        origin = self._entry.origin
        if origin.import_id:
            return self._screened_on
        return timezone.localdate(origin.at, timezone.get_default_timezone())

    def miss_tube(self, number: str) -> None:
        """Whoever accepted a low result that rests on this tube, or lacks it, must look again."""
        if self.decision and not self.decision.refer and self.assessed and not self.exams:
            inputs = self.assessed.inputs
            is_current = inputs.get("specimen_id", "").upper() == number
            self.is_doubted |= is_current or not has_blood(inputs)

    def acknowledge(self) -> None:
        """A clinician has seen the present assessment."""
        self.acted_on, self.is_doubted, self.is_handed_back = self.assessed, False, False
        self.alarm = self.alarm and self.alarm._replace(is_seen=True)

    def settle_result(self) -> None:
        """A clinician has spoken. The patient must hear it, unless they have heard the same."""
        if self.decision and (self.has_open_referral or not self.exams):
            told = self.told
            is_known = told is not None and told.refer == self.decision.refer
            self.is_result_untold = not is_known or self.overtakes(
                told and told.assessed, self.assessed
            )

    def tell(self) -> None:
        self.is_result_untold = self.is_appointment_untold = False
        self.told = Result(self.decision.refer, self.acted_on) if self.decision else None

    def unbook(self, on: date, is_known: bool = False) -> None:
        """The referral stays open. `is_known` says that the patient knows."""
        if self.is_booked:
            self.referral = Referral(on=on, status=ReferralStatus.REFERRED)
            self.is_appointment_untold = not is_known
        self.booking = None

    def leave_unit(self, on: date) -> None:
        """A time at one unit means nothing at another. A bare date goes with the patient."""
        if self.booking and (self.booking.time or not self.is_booked):
            self.unbook(on)

    def reopen(self, voids_plan: bool = False) -> None:
        """News brings a screening back to someone's list, whatever was planned without it."""
        self.plan_lapsed = voids_plan and (self.plan_lapsed or self.plan is not None)
        self.plan = None
        if self.closure and self.closure.reason not in _FINAL:
            self.closure = None
        if self.proposed_closure and self.proposed_closure.reason not in _FINAL:
            self.proposed_closure = None

    def scoped_on(self, when: date) -> Exam:
        """The gastroscopy of that day. The newest fulfils the referral, whenever that was typed."""
        exam = self.exam_on(when)
        self.reopen(voids_plan=exam is not None)
        if exam:
            return exam
        exam, alarm = Exam(when, self._entry.id, self.unit_id), self.open_alarm
        is_newest = not self.exams or when > self.exams[-1].date
        if is_newest and (not alarm or alarm.is_answered_by(exam)):
            if self.booking and self.booking.appointment != when:
                self.booking = None
            self.tell()
            self.referral = self.grounds = None
            self.predates_recall_table = False
        if self.assessed and self.assessed.result.recommendation != "incomplete":
            self.acted_on = self.acted_on or self.assessed
        self.exams = sorted([*self.exams, exam], key=lambda each: each.date)
        return exam

    def treat(self, treatment: Treatment) -> None:
        """A cancer that the specimen shows belongs to the gastroscopy that found the lesion."""
        wanted = {"gastric_cancer"} if self.interval_cancers else GASTRIC_NEOPLASIA
        found = [exam for exam in self.exams if not exam.findings.isdisjoint(wanted)]
        if found and treatment.shows_cancer:
            exam = ([each for each in found if each.date <= treatment.on] or found)[-1]
            exam.specimens += (treatment,)
        self.given += (Given(treatment, self.diagnosis),)
        if self.plan and treatment.treatment is TreatmentKind.ENDOSCOPIC:
            self.plan, self.plan_lapsed = None, True


def _alarms(assessed: Assessed) -> frozenset[str]:
    return ALARM_SYMPTOMS.intersection(ticked(assessed.inputs.get("symptoms")))

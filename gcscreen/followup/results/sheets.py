"""The result sheet: one A4 page in plain words, in the patient's language."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from gcscreen.followup.domain import FollowUp
from gcscreen.followup.letters.sheets import Printer, language_of
from gcscreen.followup.models import Stationery
from gcscreen.screening.domain.h_pylori import is_known
from gcscreen.screening.domain.pathway import play
from scoring.explanation import Explanation, ratio_text
from scoring.fields import FIELDS
from scoring.options import SYMPTOMS
from scoring.rules import blood
from scoring.rules.assessment import ALARM_SYMPTOMS
from scoring.rules.ranges import ANYTHING

# fmt: off
_MESSAGES = {
    "urgent": (
        _("You need a gastroscopy soon"),
        _("You told us of a symptom that should be looked into without delay, whatever your score. "
          "It does not mean that you have cancer.")),
    "refer": (
        _("We recommend a gastroscopy"),
        _("A gastroscopy uses a thin camera to look inside your stomach. Most people who are "
          "referred do not have cancer, and a cancer that is found early is easier to treat.")),
    "review": (
        _("A doctor will review your result"),
        _("The screening score alone cannot tell what is best for you. We will let you know "
          "whether you need a gastroscopy.")),
    "incomplete": (
        _("Your screening is not finished"),
        _("We need a blood test or another answer before we can give you a result.")),
    "low": (
        _("You do not need a gastroscopy on this result"),
        _("Your result puts you in the lower-risk group. Lower risk is not no risk: this check "
          "misses some cancers, so watch for the symptoms below.")),
    "doctor": (
        _("Please follow your doctor's advice"),
        _("Your doctor will explain your results and what happens next.")),
}
# fmt: on
SHORT_TEXT, FEW_LINES = 120, 3
_BLOOD = ("pg1", "pg2", "pg_ratio", "g17")
# A low result after which no other screening is due.
_LAST_SCREENING = ("tested_once", "aged_out")


def _message(followup: FollowUp) -> str:
    """Only a low score that nothing else in the record outweighs is told as one."""
    recommendation, step = followup.screening.assessment.recommendation, followup.step.name
    if followup.has_alarm:
        return "urgent"
    is_repeat = followup.step.reason == "repeat_now"
    if followup.state.has_open_referral or (step == "decision" and followup.advice) or is_repeat:
        return "refer"
    is_plain = not followup.state.exams and all(
        step.name == "closed" for _screening, step in followup.others
    )
    is_unreviewed = step == "decision" and not followup.is_routine
    is_plain &= "earlier_concern" not in followup.screening.inputs
    is_current = step in ("decision", "recall_screening") or followup.step.reason in _LAST_SCREENING
    if recommendation == "no_referral" and is_plain and is_current:
        return "review" if is_unreviewed or followup.has_waiting_news else "low"
    if step in ("answers", "blood", "repeat_blood"):
        return "incomplete"
    return "review" if is_unreviewed else "doctor"


def _days_to_pause(followup: FollowUp) -> int:
    awaits_blood = followup.step.name in ("blood", "repeat_blood")
    is_suppressed = "acid_suppressant" in followup.screening.assessment.cautions
    return blood.ACID_SUPPRESSANT_DAYS if awaits_blood and is_suppressed else 0


def headline(followup: FollowUp) -> Any:
    return _MESSAGES[_message(followup)][0]


def _values(followup: FollowUp, message: str) -> dict[str, Any]:
    """A score is left out where the advice does not follow from it, since it would mislead."""
    inputs, result = followup.screening.inputs, followup.screening.assessment
    explanation, set_aside = Explanation(inputs, result), blood.set_aside(inputs)
    shown = {name: FIELDS[name].kind.with_unit(inputs.get(name, "")) for name in _BLOOD}
    ratio = blood.ratio(inputs)
    shown["pg_ratio"] = ratio_text(ratio) if ratio != ANYTHING else ""
    shown["hp_status"] = explanation.value("hp_status")
    advised = {"low": False, "refer": True}.get(message)
    follows = advised is not None and advised == followup.advice and not explanation.is_indicative
    return {
        "explanation": explanation if follows else None,
        "lines": [
            (FIELDS[name].label, text, name in set_aside) for name, text in shown.items() if text
        ],
    }


def _fullness(followup: FollowUp, unit: Stationery, has_values: bool) -> str:
    """CSS classes. The type is as large as one page allows."""
    preparation = unit.preparation if followup.coming_booking else ""
    if len(preparation) > SHORT_TEXT or len(preparation.splitlines()) > FEW_LINES:
        return "is-full is-crowded"
    return "is-full" if has_values or preparation else ""


def result_sheet(printer: Printer, followup: FollowUp) -> str:
    patient, message = followup.patient, _message(followup)
    shows_values = printer.stationery(patient.clinic.pk).shows_values
    with language_of(patient.details):
        return printer.page(
            "letters/result_sheet.html",
            followup,
            message=_MESSAGES[message],
            gives_no_date=message in ("urgent", "review"),
            values=_values(followup, message) if shows_values else None,
            fullness=_fullness(followup, printer.stationery(followup.unit_id), shows_values),
            alarm_symptoms=[code for code in SYMPTOMS if code in ALARM_SYMPTOMS],
            knows_of_h_pylori=is_known(play(patient)),
            days_to_pause=_days_to_pause(followup),
            words=printer.wording.filled(patient.clinic, "result_sheet", patient.details),
        )

"""A screening's page: what to do first, then why, then everything else that can be done."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.utils.http import urlencode

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.followup.domain import FollowUp
from gcscreen.followup.h_pylori.presenters import Panel
from gcscreen.followup.letters.sheets import letter_for
from gcscreen.followup.presenters.actions import Actions
from gcscreen.followup.presenters.timeline import by_round, timeline
from gcscreen.followup.views.decisions import next_in_queue
from gcscreen.research.queries import local_models
from gcscreen.screening.domain.h_pylori import is_known
from gcscreen.screening.domain.pathway import play
from gcscreen.screening.queries.lookup import may, open_screening
from scoring.comparison import OtherModels
from scoring.explanation import Explanation
from scoring.fields import FIELDS, names_in


@requires(Can.VIEW)
def result(request: Request, pk: int) -> HttpResponse:
    patient, screening = open_screening(request.actor, pk)
    followup = FollowUp(patient, screening)
    answered = ("hp_positive", "hp_borderline") if is_known(play(patient)) else ()
    explanation = Explanation(screening.inputs, screening.assessment, answered)
    actions = Actions(request.actor, followup)
    moments = timeline(patient)
    context = {
        "patient": patient,
        "screening": screening,
        "followup": followup,
        "explanation": explanation,
        "actions": actions,
        "may_match": request.actor.can(Can.ENTER_RESULTS, patient.clinic.pk),
        "may_confirm": request.actor.can(Can.REGISTER, patient.clinic.pk),
        "letter": letter_for(followup),
        "tone": _tone(followup),
        "one_click": _one_click(followup) if actions.due_name == "decide" else "",
        "queue": _queue(request),
        "enter_leads_on": _enter_leads_on(followup),
        "next_to_decide": _next_to_decide(request, followup),
        "may_amend": may(request.actor, Can.ENTER_FINDINGS, patient, screening),
        "may_audit": request.actor.can(Can.MANAGE, patient.clinic.pk),
        "other_models": OtherModels.of(
            screening.rule, screening.inputs, screening.facts, local_models()
        ),
        "h_pylori": Panel.of(request.actor, patient, screening),
        "answers": _answers(followup),
        "timeline": moments,
        "rounds": by_round(patient, moments),
    }
    return render(request, "followup/result.html", context)


def _one_click(followup: FollowUp) -> str:
    """The decision that needs no form."""
    if followup.may_refer_unexplained:
        return "refer" if followup.usual_unit else ""
    return "no_gastroscopy" if followup.advice is False else ""


def _enter_leads_on(followup: FollowUp) -> bool:
    """After an intake, Enter opens the next form. A slip of the finger must not hide an alarm."""
    screening = followup.screening
    is_new = screening.date == followup.today and len(screening.entries) == 1
    return is_new and not followup.has_alarm


def _queue(request: Request) -> str:
    """What carries the list of decisions on to the next page."""
    return "?" + urlencode({"queue": request.GET["queue"]}) if "queue" in request.GET else ""


def _next_to_decide(request: Request, followup: FollowUp) -> str:
    """Offered while working through the list, and after a decision of today."""
    decision = followup.state.decision
    is_deciding = "queue" in request.GET or (decision and decision.on == followup.today)
    if not (is_deciding and request.actor.can_anywhere(Can.DECIDE)):
        return ""
    return next_in_queue(request, request.GET.get("queue", ""), followup.screening.id or 0)


def _tone(followup: FollowUp) -> str:
    """The colour follows the present state, so that no cancer sits under a low tier's blue."""
    step, recommendation = followup.step.name, followup.screening.assessment.recommendation
    if step == "treatment" or followup.step.is_urgent:
        return "urgent"
    if followup.state.exams or step in ("closed", "closing", "plan"):
        return "incomplete"
    return "refer" if followup.state.has_open_referral and not followup.advice else recommendation


def _answers(followup: FollowUp) -> list[tuple[Any, str]]:
    stored = followup.screening.inputs | followup.patient.details
    names = (
        "national_id",
        "locality",
        "address",
        "language",
        "consent",
        *names_in("safety", "lifestyle", "blood", "research"),
    )
    return [
        (FIELDS[name].label, FIELDS[name].kind.show(stored[name]))
        for name in names
        if name in stored
    ]

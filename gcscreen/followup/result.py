"""A screening's page: what to do first, then why, then everything else that can be done."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from gcscreen.clinics.access import Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.followup.actions import Actions
from gcscreen.followup.standing import Standing
from gcscreen.followup.timeline import staging, timeline
from gcscreen.research.local import local_models
from gcscreen.screening.lookup import may, open_case
from scoring.comparison import compare
from scoring.explanation import Explanation
from scoring.fields import FIELDS, names_in


@requires(Can.VIEW)
def result(request: Request, pk: int) -> HttpResponse:
    chart, case = open_case(request.actor, pk)
    now, explanation = Standing(chart, case), Explanation(case.inputs, case.assessment)
    actions = Actions(request.actor, now)
    needs_unit = now.advice and not chart.clinic.has_endoscopy
    context = {
        "chart": chart,
        "case": case,
        "now": now,
        "explanation": explanation,
        "actions": actions,
        "next_call": _next_call(now),
        "tone": _tone(now),
        "may_accept": actions.due_name == "decide" and now.advice is not None and not needs_unit,
        "may_amend": may(request.actor, Can.ENTER_FINDINGS, chart, case),
        "may_audit": request.actor.can(Can.MANAGE, chart.clinic.pk),
        "exams": [(exam, staging(exam)) for exam in now.course.exams],
        "comparisons": compare(case.facts, local_models()),
        "answers": _answers(now),
        "timeline": timeline(chart),
    }
    return render(request, "followup/result.html", context)


def _tone(now: Standing) -> str:
    """The colour follows the present state, so that no cancer sits under a low tier's blue."""
    step, recommendation = now.status.step, now.case.assessment.recommendation
    if step == "treatment":
        return "urgent"
    if now.course.exams or step in ("closed", "plan"):
        return "incomplete"
    return "refer" if now.course.has_open_referral and not now.advice else recommendation


def _next_call(now: Standing) -> str:
    call = now.course.call if now.may_contact and not now.is_closed else None
    return FIELDS["screening_date"].kind.show(call.get("next", "")) if call else ""


def _answers(now: Standing) -> list[tuple[Any, str]]:
    stored = now.case.inputs | now.chart.details
    names = (
        "national_id",
        "language",
        "consent",
        *names_in("safety", "lifestyle", "blood", "research"),
    )
    return [
        (FIELDS[name].label, FIELDS[name].kind.show(stored[name]))
        for name in names
        if name in stored
    ]

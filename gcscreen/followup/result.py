"""A screening's page: what to do first, then why, then everything else that can be done."""

from typing import Any, NamedTuple

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.requests import Request, requires
from gcscreen.followup.pages import PAGES
from gcscreen.followup.standing import Standing
from gcscreen.followup.timeline import staging, timeline
from gcscreen.research.local import local_models
from gcscreen.screening.lookup import may, open_case
from gcscreen.screening.urls import PAGES as RECORD_PAGES
from scoring.comparison import compare
from scoring.explanation import Explanation
from scoring.fields import FIELDS, names_in
from scoring.rules import blood
from scoring.rules.findings import NEEDS_TREATMENT

# Step: (what to do, the page that does it). Before a decision, the rule's own sentence leads.
_NEXT: dict[str, tuple[Any, str]] = {
    "answers": (None, "correct"),
    "blood": (None, "blood"),
    "repeat_blood": (None, "repeat_blood"),
    "decision": (None, "decide"),
    "plan": (_("A clinician needs to set the next step."), "plan"),
    "to_book": (_("Book the gastroscopy."), "book"),
    "booked": (_("The gastroscopy is booked."), "gastroscopy"),
    "missed": (_("Call the patient and book the gastroscopy again."), "book"),
    "report": (_("Record the gastroscopy."), "gastroscopy"),
    "pathology": (_("Enter the pathology when it comes."), "pathology"),
    "treatment": (_("Arrange treatment."), "treatment"),
    "recall_gastroscopy": (_("Recall for gastroscopy when it is due."), ""),
    "recall_screening": (_("Screen again when it is due."), ""),
    "closed": (_("Follow-up of this screening has ended."), ""),
}
_WHEN_DUE = {"recall_gastroscopy": "book", "recall_screening": "screen_again"}


class Link(NamedTuple):
    label: Any
    url: str


@requires(Can.VIEW)
def result(request: Request, pk: int) -> HttpResponse:
    chart, case = open_case(request.actor, pk)
    now, explanation = Standing(chart, case), Explanation(case.inputs, case.assessment)
    status, links = now.status, _links(request.actor, now)
    sentence, page = _NEXT[status.step]
    if status.due and status.due <= now.today:
        page = _WHEN_DUE.get(status.step, page)
    if page not in links and status.step in ("decision", "booked"):
        page = "book" if status.step == "decision" else "referral"
    context = {
        "chart": chart,
        "case": case,
        "now": now,
        "explanation": explanation,
        "sentence": sentence,
        "tone": _tone(now),
        "may_accept": page == "decide" and page in links and now.advice is not None,
        "first_link": links.pop(page, None),
        "links": links,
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


def _links(actor: Actor, now: Standing) -> dict[str, Link]:
    course, is_editable = now.course, not now.chart.is_erased
    applies = {
        "blood": is_editable,
        "repeat_blood": is_editable and blood.has_blood(now.case.inputs),
        "correct": is_editable,
        "decide": now.status.step not in ("pathology", "treatment")
        and (now.may_contact or not now.is_closed),
        "acknowledge": course.is_changed and now.status.step != "decision",
        "book": now.may_book,
        "referral": course.has_open_referral,
        "call": now.may_contact,
        "gastroscopy": True,
        "pathology": course.exams,
        "treatment": course.cancer_date or course.finding in NEEDS_TREATMENT,
        "plan": now.may_plan,
        "interval_cancer": not course.cancer_date,
        "screen_again": is_editable,
        "close": not now.is_closed,
        "reopen": course.closure,
        "consent": is_editable,
        "merge": is_editable,
        "erase": is_editable,
    }
    if course.is_in_error:
        applies = {name: applies[name] for name in ("reopen", "screen_again", "merge", "erase")}
    pages = PAGES | RECORD_PAGES
    return {
        name: Link(pages[name].title, reverse(name, args=[now.case.id]))
        for name, does_apply in applies.items()
        if does_apply and may(actor, pages[name].needs, now.chart, now.case)
    }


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

"""Home: the urgent patients, then what there is to do at each stage."""

from collections.abc import Callable, Iterable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode

from gcscreen.appointments import presenters as diary
from gcscreen.clinics.access import Actor, Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.requests import Request
from gcscreen.exchange.unmatched import views as unmatched
from gcscreen.followup.h_pylori import presenters as h_pylori
from gcscreen.followup.results.views import telling as results
from gcscreen.followup.views import lists as worklists
from gcscreen.laboratory.tubes import lists as tubes
from gcscreen.lists.filters import clinics_in_view
from gcscreen.lists.tasks import Stage, Task
from gcscreen.messaging import presenters as texts
from gcscreen.register.views import overview as register
from gcscreen.screening.views.questionnaires import on_home_page

URGENT_SHOWN = 5
# Each gives the tasks that this person has at these clinics, in the order that Home shows them.
TASKS: list[Callable[[Actor, list[Clinic]], Iterable[Task]]] = [
    results.tasks,
    tubes.tasks,
    register.tasks,
    worklists.tasks,
    diary.tasks,
    unmatched.tasks,
    h_pylori.tasks,
    texts.tasks,
]


def home(request: Request) -> HttpResponse:
    actor = request.actor
    if request.clinic is None:
        if actor.can_anywhere(Can.ADMINISTER):
            return redirect("getting_started")
        if actor.can_anywhere(Can.READ_QUARTERS):
            return redirect("dashboard")
        return render(request, "followup/no_role.html")
    clinics = clinics_in_view(request)
    tasks = [task for source in TASKS for task in source(actor, clinics)]
    tasks = [task._replace(url=_narrowed(request, task.url)) for task in tasks]
    stages = [
        (stage.label, [task for task in tasks if task.stage == stage and task.size])
        for stage in Stage
    ]
    registering_at = [clinic for clinic in clinics if actor.can(Can.REGISTER, clinic.pk)]
    context = {
        "clinics": clinics,
        "own_clinics": actor.clinics(Can.VIEW),
        "today": (clinics[0] if len(clinics) == 1 else request.clinic).today(),
        "urgent": _urgent(request) if worklists.works_on("urgent", actor, clinics) else None,
        "stages": [(label, waiting) for label, waiting in stages if waiting],
        "clear": [task for task in tasks if not task.size],
        "may_register": actor.can(Can.REGISTER, request.clinic.pk),
        "questionnaires": on_home_page(*registering_at) if registering_at else {},
    }
    return render(request, "home.html", context)


def _urgent(request: Request) -> dict[str, Any]:
    view = worklists.Urgent(request=request)
    ids = view.queryset().order_by(*view.order).values_list("id", flat=True)
    return {
        "size": ids.count(),
        "table": view.table(list(ids[:URGENT_SHOWN]), is_plain=True),
        "url": _narrowed(request, reverse("worklist", args=["urgent"])),
    }


def _narrowed(request: Request, url: str) -> str:
    codes = [code for code in request.GET.getlist("clinic") if code]
    query = urlencode({"clinic": codes}, doseq=True)
    return f"{url}{'&' if '?' in url else '?'}{query}" if codes else url

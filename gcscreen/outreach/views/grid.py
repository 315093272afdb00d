"""Paper forms, typed in a row each. A refused row comes back, and the others are stored."""

from functools import cached_property
from typing import Any

from django.contrib import messages
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.pages import Guarded
from gcscreen.clinics.requests import Request, requires
from gcscreen.outreach.forms.paper import ROWS, DayForm, RowForm, person_of
from gcscreen.outreach.queries import paper_questions
from gcscreen.outreach.services.paper import take_back
from gcscreen.register.queries import seen
from gcscreen.screening.views.base import clinic_of_form
from scoring.problems import Problem
from scoring.rules.assessment import is_alarming


class Grid(Guarded):
    needs = Can.REGISTER

    @cached_property
    def clinic(self) -> Clinic:
        return clinic_of_form(self.request, Can.REGISTER)

    def get(self, request: Request) -> HttpResponse:
        day = DayForm(clinic=self.clinic, initial={"screening_date": request.GET.get("date")})
        return self._page(day, self._rows(None))

    def post(self, request: Request) -> HttpResponse:
        day, rows = DayForm(request.POST, clinic=self.clinic), self._rows(request.POST)
        if not day.is_valid():
            return self._page(day, rows)
        saved = self._save([row for row in rows if row.has_changed()], day.cleaned_data)
        if any(row.errors for row in rows):
            return self._page(day, [row for row in rows if row not in saved])
        return redirect(f"{request.path}?date={day.cleaned_data['screening_date']}")

    def _rows(self, data: QueryDict | None) -> list[RowForm]:
        questions = paper_questions(self.clinic)
        return [RowForm(data, number, self.clinic, questions) for number in range(ROWS)]

    def _save(self, rows: list[RowForm], day: dict[str, str]) -> list[RowForm]:
        is_stored = {}
        for row in filter(RowForm.is_valid, rows):
            assert row.person
            try:
                is_stored[row] = take_back(
                    self.request.actor, self.clinic, row.person, row.values | day
                )
            except Problem as problem:
                row.add_error(problem.field, str(problem))
        self._report(is_stored)
        return list(is_stored)

    def _report(self, is_stored: dict[RowForm, bool]) -> None:
        request, stored = self.request, sum(is_stored.values())
        messages.success(request, _("Forms saved: %(count)d.") % {"count": stored})
        if waiting := len(is_stored) - stored:
            message = _("Forms that someone must check, under Unmatched results: %(count)d.")
            messages.warning(request, message % {"count": waiting})
        if urgent := sum(is_alarming(row.values) for row in is_stored):
            message = _("Forms with an alarm symptom: %(count)d. Tell a clinician now.")
            messages.error(request, message % {"count": urgent})

    def _page(self, day: DayForm, rows: list[RowForm]) -> HttpResponse:
        has_errors = bool(day.errors) or any(row.errors for row in rows)
        seen(self.request.actor, [row.person for row in rows if row.errors and row.person])
        context: dict[str, Any] = {"clinic": self.clinic, "day": day, "rows": rows}
        return render(self.request, "outreach/grid.html", context | {"has_errors": has_errors})


@require_POST
@requires(Can.REGISTER)
def whose_form(request: Request) -> HttpResponse:
    """The name behind a barcode, to compare with the paper."""
    scanned = request.POST.get(request.headers.get("HX-Trigger-Name", ""), "").strip()
    context: dict[str, Any] = {}
    try:
        if scanned:
            person = person_of(clinic_of_form(request, Can.REGISTER), scanned)
            (context["person"],) = seen(request.actor, [person])
    except Problem as problem:
        context["problem"] = problem
    return render(request, "outreach/whose_form.html", context)

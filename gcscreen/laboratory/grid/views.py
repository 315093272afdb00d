"""A laboratory's run of results, keyed, scanned or pasted into a grid."""

import re
from functools import cached_property
from typing import Any

from django.contrib import messages
from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from more_itertools import rstrip

from gcscreen.audit.log import audit
from gcscreen.audit.models import Action
from gcscreen.clinics.access import Can
from gcscreen.clinics.models import Clinic
from gcscreen.clinics.pages import GuardedForm
from gcscreen.clinics.requests import Request, requires
from gcscreen.laboratory.grid.finding import Finder
from gcscreen.laboratory.grid.forms import RunForm
from gcscreen.laboratory.grid.pasting import Cells, Paste, Place
from gcscreen.screening.models import Screening
from gcscreen.screening.queries.listing import listed
from gcscreen.screening.queries.selection import Selection
from gcscreen.screening.services.submit import submit
from gcscreen.screening.views.base import clinic_of_form
from scoring.fields import FIELDS
from scoring.problems import Problem
from scoring.rules.registry import DEFAULT_RULE, RULES
from scoring.rules.rule import Rule

_CELL = re.compile(r"form-([0-9]{1,4})-(\w+)")


class LabRun(GuardedForm):
    needs = Can.ENTER_RESULTS
    template_name = "laboratory/lab_run.html"
    title = _("Enter a run of results")
    intro = _(
        "One row for each sample. Type, scan, or paste from a spreadsheet. Enter moves to the "
        "next cell. For H. pylori, type the number, or + for positive and - for negative."
    )
    submit = _("Save the run")

    @cached_property
    def clinic(self) -> Clinic:
        return clinic_of_form(self.request, Can.ENTER_RESULTS)

    def get_form(self, form_class: Any = None) -> Any:
        return self._run(self.request.POST or None)

    def _run(self, data: Any, rows: list[Cells] | None = None) -> Any:
        actor = self.request.actor
        return RunForm(
            data, initial=rows, actor=actor, clinic=self.clinic, form_kwargs={**self._shape}
        )

    @cached_property
    def _shape(self) -> dict[str, Any]:
        """A form that is sent back keeps the columns that it had."""
        if sent := self.request.POST:
            has_gastrin = "form-0-g17" in sent or self.clinic.scoring_rule.reads_gastrin
            rule = DEFAULT_RULE if has_gastrin else self.clinic.scoring_rule
            with_repeats = any(name.endswith(("-acid_suppressant", "-is_repeat")) for name in sent)
            return {"rule": rule, "with_repeats": with_repeats}
        clinics = self.request.actor.clinics(Can.ENTER_RESULTS)
        screenings = Screening.objects.filter(clinic=self.clinic)
        # A due date on Awaiting blood is the end of a pause in an acid suppressant.
        repeats = screenings.filter(Q(step="repeat_blood") | Q(step="blood", due__isnull=False))
        with_repeats = any(clinic.tracks_specimens for clinic in clinics) or repeats.exists()
        return {"rule": self._rule(clinics), "with_repeats": with_repeats}

    def _rule(self, clinics: list[Clinic]) -> Rule:
        """The grid keeps gastrin-17 while screenings from before a change of rule may need it."""
        if any(clinic.scoring_rule.reads_gastrin for clinic in clinics):
            return DEFAULT_RULE
        readers = tuple(code for code, each in RULES.items() if each.reads_gastrin)
        waiting = Selection(clinics, where={"step": ("blood", "repeat_blood"), "rule": readers})
        return DEFAULT_RULE if waiting.screenings().exists() else self.clinic.scoring_rule

    def post(self, request: Any, *args: Any, **kwargs: Any) -> HttpResponse:
        # Pasted text that is not in the grid yet is never dropped by a save.
        if "fill" in request.POST or request.POST.get("pasted", "").strip():
            return self._filled()
        return super().post(request, *args, **kwargs)

    def _filled(self) -> HttpResponse:
        """The grid again, with what was pasted and with more blank rows. Nothing is saved."""
        sent, typed = self.request.POST, self.get_form()
        blank, context = typed.empty_form, dict[str, Any]()
        rows = [{cell.name: cell.data for cell in row if cell.data} for row in typed]
        rows = list(rstrip(rows, lambda cells: not cells))
        found = _CELL.fullmatch(sent.get("paste_at", ""))
        place = Place(int(found[1]), found[2]) if found and found[2] in blank.columns else None
        paste = Paste(sent.get("pasted", "").replace("\0", ""), blank.columns, blank.titre)
        try:
            rows, context["notes"] = paste.into(rows, place), paste.notes
        except Problem as problem:
            context |= {"paste_problem": problem, "pasted": sent.get("pasted")}
        run = self._run(None, rows)
        if not sent.get("pasted"):
            run.extra += len(typed) - len(rows)
        return self.render_to_response(self.get_context_data(form=run, is_filled=True, **context))

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        context, actor = super().get_context_data(**kwargs), self.request.actor
        context["rows"] = [(row, row.named) for row in context["form"]]
        audit(
            actor.user_id, Action.LIST, {each.patient.key for _row, each in context["rows"] if each}
        )
        ids = self.request.session.pop("need_another_sample", [])
        own = Screening.objects.filter(id__in=ids).values_list("id", "clinic")
        context["repeats"] = listed(actor, (id for id, at in own if actor.can(Can.VIEW, at)))
        return context

    def show(self, form: Any, problem: Problem) -> None:
        """`save` has put each problem on its own row."""

    def save(self, form: Any) -> str:
        rows = [row for row in form if row.has_changed()]
        changes, seen = [row.change() for row in rows], set[int]()
        for row, change in zip(rows, changes, strict=True):
            if change.screening_id in seen and change.seen is None:
                row.add_error("identifier", gettext("An earlier row is for this patient too."))
            seen.add(change.screening_id)
        if any(row.errors for row in rows):
            raise Problem("")
        outcomes = submit(self.request.actor, changes)
        for row, outcome in zip(rows, outcomes, strict=True):
            if outcome.problem:
                row.add_error(
                    next(iter({*outcome.fields} & {*row.columns}), "identifier"), outcome.problem
                )
        if any(outcome.problem for outcome in outcomes):
            raise Problem("")
        messages.success(self.request, gettext("Samples saved: %(count)d.") % {"count": len(rows)})
        saved = Screening.objects.filter(id__in=seen).values_list("id", "step")
        repeats = [id for id, step in saved if step == "repeat_blood"]
        self.request.session["need_another_sample"] = repeats
        return reverse("lab_run")


@require_POST
@requires(Can.ENTER_RESULTS)
def whose_sample(request: Request) -> HttpResponse:
    """The name behind an ID in the grid, so that a slip of one digit is seen."""
    clinic = clinic_of_form(request, Can.ENTER_RESULTS)
    context: dict[str, Any] = {}
    try:
        typed = request.POST.get(request.headers.get("HX-Trigger-Name", ""), "")
        if identifier := FIELDS["specimen_id"].parse(typed):
            sample = Finder(request.actor, clinic, [identifier]).find(identifier, {})
            audit(request.actor.user_id, Action.LIST, [sample.patient.key])
            context["sample"] = sample
    except Problem as problem:
        context["problem"] = problem
    return render(request, "laboratory/whose_sample.html", context)

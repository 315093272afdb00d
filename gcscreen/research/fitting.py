"""Cai's method on the stored screenings."""

from collections.abc import Iterator

from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Can
from gcscreen.jobs.models import Job
from gcscreen.research.models import Fit
from gcscreen.screening import store
from gcscreen.screening.course import Course
from gcscreen.screening.profile import DIMENSIONS
from gcscreen.screening.selection import Selection
from scoring.development.progress import Progress
from scoring.fields import FIELDS, Record
from scoring.problems import Problem

CHUNK = 2000
# The rule applies to these. Anyone else is outside the study's population.
_WITHIN_RULE = ("refer_priority", "refer", "no_referral", "incomplete")
_UNSCOPED = ("not_scoped", "pending")
_SCOPED = tuple(set(DIMENSIONS["outcome"]) - {*_UNSCOPED, "known_cancer"})
_LEFT_OUT = {"screening_date", *(name for name, field in FIELDS.items() if field.identifying)}


def run_fit(job: Job, fit_id: int) -> None:
    # Imported here because they take seconds to load, and only a worker needs them.
    import pandas as pd

    from scoring.development.points.cohort import UNDETERMINED
    from scoring.development.points.fit import fit_points
    from scoring.development.points.preparation import Options

    def progress(step: str, done: int, total: int) -> None:
        job.progress(done, total, step)

    fit = Fit.objects.get(pk=fit_id)
    selection = Selection(job.actor.clinics(Can.ADMINISTER), fit.first, fit.last)
    selection = selection.narrowed(recommendation=_WITHIN_RULE)
    scoped = list(_scoped(selection, progress))
    if not scoped:
        raise Problem(_("No screening within the rule has a final finding in this period."))
    table = pd.DataFrame([*scoped, *_unscoped(selection)])
    table["tier"] = table["tier"].replace("", UNDETERMINED)
    options = Options(**fit.options | {"exclude": tuple(fit.options["exclude"])})
    output = fit_points(table, options, progress)
    fit.result, fit.model_file, fit.report = output.result, output.model_file or "", output.report
    with transaction.atomic():
        fit.save()
        job.finish()


def _scoped(selection: Selection, progress: Progress) -> Iterator[Record]:
    found = selection.narrowed(outcome=_SCOPED).screenings().order_by("id")
    rows = list(found.values_list("id", "patient_id"))
    for start in range(0, len(rows), CHUNK):
        progress(_("Reading screenings"), start, len(rows))
        chunk = dict(rows[start : start + CHUNK])
        for chart in store.load(set(chunk.values())):
            for case in (case for case in chart.cases if case.id in chunk):
                course = Course(case)
                inputs = {name: case.inputs[name] for name in case.inputs if name not in _LEFT_OUT}
                outcome = {"tier": case.assessment.tier, "finding": course.finding}
                yield inputs | course.cancer | outcome


def _unscoped(selection: Selection) -> Iterator[Record]:
    """They give each tier's share scoped, for which their tier is all that is needed."""
    unscoped = selection.narrowed(outcome=_UNSCOPED).screenings()
    for tier, count in unscoped.values_list("tier").annotate(Count("id")).order_by("tier"):
        yield from [{"tier": tier}] * count

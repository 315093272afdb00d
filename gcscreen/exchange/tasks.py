"""The work of a web import, which a worker does so that no tab need stay open."""

from collections.abc import Callable
from functools import partial

from django.db import transaction
from django.utils.translation import gettext as _

from gcscreen.exchange import batches, habits, undoing
from gcscreen.exchange.changes import Clinics
from gcscreen.exchange.importing import Import
from gcscreen.exchange.models import Batch, State, Upload
from gcscreen.jobs.models import Job
from gcscreen.jobs.queue import enqueue
from scoring.problems import Problem
from scoring.reading.flags import unread_input
from scoring.reading.questions import Ambiguous

MAX_NOTES = 20


def start(task: Callable[..., None], batch: Batch, user_id: int | None, state: State) -> None:
    Job.objects.filter(pk=batch.job_id or 0).delete()
    batch.state, batch.job = state, enqueue(task, user_id)
    batch.save()


def check(job: Job) -> None:
    batch = _batch_of(job)
    batch.counts, batch.columns, batch.remarks = {}, [], []
    batch.questions = {key: each for key, each in batch.questions.items() if key in batch.answers}
    try:
        work = _preview(job, batch)
        # With its headers and clinics known, the file may turn out to have been asked about.
        if habits.recall(batch) | habits.recall(batch, work.source.titles):
            _preview(job, batch)
    except Ambiguous as problem:
        batch.questions[problem.question.key] = ["", *problem.question[1:3]]
    finally:
        found = {name: getattr(batch, name) for name in ("questions", "columns", "counts")}
        Batch.objects.filter(job=job).update(state=State.PREVIEW, **found)


def _preview(job: Job, batch: Batch) -> Import:
    work = _import(job, batch)
    batch.columns = work.source.columns()
    with work.checked(partial(job.progress, step=_("Checking each row"))):
        rows = work.held_rows(with_samples=True)
    batch.columns = work.source.columns()
    batch.remarks = [*map(unread_input, work.source.unused_inputs), *work.source.notes[:MAX_NOTES]]
    for key, (title, question) in work.source.questions.items():
        batch.questions[key] = [title, question.text, question.options]
    with transaction.atomic():
        _batch_of(job, lock=True)
        batches.keep(batch, work.maker.clinic_ids, rows)
    return work


def store(job: Job) -> None:
    batch = _batch_of(job)
    previewed = batch.counts["refused"]
    work = _import(job, batch)

    def claim() -> None:
        _batch_of(job, lock=True)
        if batch.counts["refused"] > previewed:
            raise Problem(_("Records have changed since the preview, and more rows are refused."))
        habits.remember(batch, work.source.titles)
        job.finish()

    with work.checked(partial(job.progress, step=_("Importing"))):
        work.store(skip_refused=True, claim=claim)


def undo(job: Job) -> None:
    job.progress(0, 0, _("Undoing"))
    undoing.undo_batch(job.actor, _batch_of(job))


def _batch_of(job: Job, lock: bool = False) -> Batch:
    found = Batch.objects.select_for_update() if lock else Batch.objects.all()
    if batch := found.filter(job=job).first():
        return batch
    raise Problem(_("The upload was removed."))


def _import(job: Job, batch: Batch) -> Import:
    content = bytes(Upload.objects.get(batch=batch).content)
    return Import(job.actor, batch, content, Clinics(job.actor))

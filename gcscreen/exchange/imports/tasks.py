"""The work of a web import, which a worker does so that no tab need stay open."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import msgspec
from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.utils.translation import gettext as _

from gcscreen.clinics.access import Actor
from gcscreen.exchange.imports import preview, remembered, services
from gcscreen.exchange.imports.changes import Clinics
from gcscreen.exchange.imports.importer import Importer
from gcscreen.exchange.imports.undo import undo_import
from gcscreen.exchange.models import DRAFTS, Import, State, Upload
from gcscreen.jobs.models import Job
from gcscreen.jobs.queue import enqueue
from gcscreen.screening.domain.holds import NO_SCREENING
from gcscreen.screening.services.identity.marks import Marks
from scoring.problems import Problem
from scoring.reading.flags import unread_input
from scoring.reading.questions import Ambiguous, register_new

MAX_NOTES = 20


def start(task: Callable[..., None], import_: Import, user_id: int | None, state: State) -> None:
    Job.objects.filter(pk=import_.job_id or 0).delete()
    import_.state, import_.job = state, enqueue(task, user_id)
    import_.save()


def check(job: Job) -> None:
    import_ = _import_of(job)
    import_.counts, import_.columns, import_.remarks = {}, [], []
    import_.questions = {
        key: each for key, each in import_.questions.items() if key in import_.answers
    }
    import_.rows.all().delete()
    try:
        work = _preview(job, import_)
        # Its headers and clinics are now known, so earlier answers may apply to it.
        if remembered.recall(import_) | remembered.recall(import_, work.source.titles):
            _preview(job, import_)
    except Ambiguous as problem:
        import_.questions[problem.question.key] = ["", *problem.question[1:3]]
    finally:
        found = {
            name: getattr(import_, name) for name in ("questions", "columns", "counts", "remarks")
        }
        Import.objects.filter(job=job).update(state=State.PREVIEW, **found)


def _preview(job: Job, import_: Import) -> Importer:
    work = _import(job.actor, import_)
    import_.columns = work.columns()
    with work.checked(partial(job.progress, step=_("Checking each row"))):
        rows = work.held_rows()
        duplicates = work.likely_duplicates(MAX_NOTES)
    import_.columns = work.columns()
    import_.remarks = [
        *map(unread_input, work.source.unused_inputs),
        *work.source.notes[:MAX_NOTES],
        *duplicates,
    ]
    if work.left_out:
        message = _("Rows left out because the person's details were erased: %(count)d.")
        import_.remarks.insert(0, message % {"count": work.left_out})
    for key, (title, question) in work.source.questions.items():
        import_.questions[key] = [title, question.text, question.options]
    if any(outcome.hold in NO_SCREENING for outcome in work.set_aside):
        key, text, options, _flag = register_new()
        import_.questions[key] = ["", text, options]
    with transaction.atomic():
        _import_of(job, lock=True)
        services.keep(import_, work.maker.clinic_ids, rows)
    preview.keep_sound_rows(work)
    return work


def store(job: Job) -> None:
    import_ = _import_of(job)
    previewed = import_.counts["refused"]
    work = _import(job.actor, import_)

    def claim() -> None:
        _import_of(job, lock=True)
        if import_.counts["refused"] > previewed:
            raise Problem(_("Records have changed since the preview, and more rows are refused."))
        remembered.remember(import_, work.source.titles)
        job.finish()

    with work.checked(partial(job.progress, step=_("Importing"))):
        work.store(skip_refused=True, claim=claim)


def empty_upload(job: Job, import_id: int) -> None:
    """Delete a waiting file if it holds an erased person, or cannot be read to find out."""
    draft = Import.objects.filter(pk=import_id, state__in=DRAFTS)
    with suppress(Problem, ObjectDoesNotExist):
        if not _import(job.actor, draft.get()).holds_the_erased():
            return
    with transaction.atomic():
        import_ = draft.select_for_update().first()
        # One that is being imported leaves the person out, and then deletes the file.
        if import_ and not (import_.is_busy and import_.state == State.IMPORTING):
            Upload.objects.filter(for_import=import_).update(content=b"")
            start(check, import_, import_.user_id, State.CHECKING)


def undo(job: Job) -> None:
    undo_import(job.actor, _import_of(job), partial(job.progress, step=_("Undoing")))


def _import_of(job: Job, lock: bool = False) -> Import:
    found = Import.objects.select_for_update() if lock else Import.objects.all()
    if import_ := found.filter(job=job).first():
        return import_
    raise Problem(_("The upload was removed."))


def _import(actor: Actor, import_: Import) -> Importer:
    upload = Upload.objects.get(for_import=import_)
    if upload.erased and not upload.content:
        raise Problem(
            _("The file was deleted, because it may hold a person who was erased. Upload it again.")
        )
    erased = msgspec.convert(upload.erased, list[Marks])
    return Importer(actor, import_, bytes(upload.content), Clinics(actor), erased)

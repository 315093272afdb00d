"""The work on a list from the web, which a worker does so that no tab need stay open."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from gcscreen.clinics.access import Can
from gcscreen.exchange.imports.changes import Clinics
from gcscreen.exchange.imports.sources import EXAMPLE_LENGTH
from gcscreen.exchange.register import wording
from gcscreen.exchange.register.list_file import ListFile
from gcscreen.jobs.models import Job
from gcscreen.jobs.queue import enqueue
from gcscreen.register.models import RegisterList, Upload
from gcscreen.register.services import lists
from scoring.problems import Problem
from scoring.reading.questions import Ambiguous

MOST_SHOWN = 100


def start(task: Callable[[Job], Any], upload: Upload) -> None:
    Job.objects.filter(pk=upload.job_id or 0).delete()
    upload.job = enqueue(task, upload.user_id)
    upload.save(update_fields=["job", "answers"])


def check(job: Job) -> None:
    upload, preview = _upload_of(job), dict[str, Any]()
    try:
        file = _file(job, upload)
        preview["columns"] = _columns(file, file.reading.first_cells())
        file.check(partial(job.progress, step=_("Checking each row")))
        preview |= {
            "counts": file.foresee(),
            "bad_rows": file.bad_rows[:MOST_SHOWN],
            "warnings": list(file.warnings),
            "notes": file.reading.notes[:MOST_SHOWN],
            "questions": [each[:3] for _title, each in file.reading.questions.values()],
        }
        if preview["counts"]["erased"]:  # An example cell may be an erased person's.
            preview["columns"] = _columns(file, {})
    except Ambiguous as problem:
        preview["questions"] = [problem.question[:3]]
    finally:
        Upload.objects.filter(job=job).update(preview=preview)


def _columns(file: ListFile, examples: dict[str, str]) -> list[tuple[str, str, str]]:
    targets = file.reading.targets
    return [(title, targets[title], examples.get(title, "")[:EXAMPLE_LENGTH]) for title in targets]


def store(job: Job) -> dict[str, int]:
    upload = _upload_of(job)
    file = _file(job, upload)
    with lists.one_at_a_time():
        file.check(partial(job.progress, step=_("Checking each row")))
        if len(file.problems) > upload.preview.get("counts", {}).get("refused", 0):
            raise Problem(_("Records have changed since the preview, and more rows are refused."))
        stored = file.store(job.actor, upload.source, partial(job.progress, step=_("Importing")))
    left = {"stored": wording.summary(stored.counts), "warnings": list(file.warnings)}
    Upload.objects.filter(pk=upload.pk).update(content=b"", preview=left)
    return stored.counts


def remove(job: Job) -> str:
    in_list = RegisterList.objects.filter(job=job).first()
    if not in_list or not all(job.actor.can(Can.IMPORT, each.pk) for each in in_list.clinics.all()):
        return ""
    return wording.removal(lists.remove(in_list, partial(job.progress, step=_("Undoing"))))


def _upload_of(job: Job) -> Upload:
    if upload := Upload.objects.filter(job=job).exclude(content=b"").first():
        return upload
    raise Problem(_("The upload was removed."))


def _file(job: Job, upload: Upload) -> ListFile:
    clinics = Clinics(job.actor)
    chosen = clinics.named(upload.clinic.code) if upload.clinic else None
    return ListFile(bytes(upload.content), upload.answers, clinics, chosen)
